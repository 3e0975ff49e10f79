import { ABSENT, type Node } from '../../expr/nodes.js';
import { entryAt } from '../../expr/objects.js';
import type { FindingText, Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { FieldPath } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Analysis } from '../analysis.js';
import type { VariantModel } from '../model.js';
import { ANY_KIND, isOpen, WRITABLE_METADATA, withSchemaAt } from '../schema-paths.js';
import { errorAt } from '../sites.js';
import { TYPE_NAMES } from './operands.js';
import { namedField, valuesOf } from '../../../core/model/schema-paths.js';

/** Checks that each field exists in its kind and has its type, also where a spread or a cast hid it from TypeScript. */
export function checkFields(variant: VariantModel, analysis: Analysis): Finding[] {
  const findings: Finding[] = [];
  for (const { path, type, body } of variant.resources) {
    const schema = withSchemaAt(type.schema ?? ANY_KIND, ['metadata'], WRITABLE_METADATA);
    new FieldCheck(analysis, type.kind, [variant.path, path], findings).node(body, schema, []);
  }
  if (variant.status) {
    const check = new FieldCheck(analysis, "The contract's status", [variant.path], findings);
    check.node(variant.status, variant.contract.statusSchema, ['status']);
  }
  return findings;
}

class FieldCheck {
  constructor(
    private readonly analysis: Analysis,
    private readonly owner: string,
    private readonly where: readonly string[],
    private readonly findings: Finding[],
  ) {}

  /** `partial` is for one of the maps that `merge` or `deepMerge` puts together. */
  node(
    node: Node,
    target: OpenApiSchema | undefined,
    path: FieldPath,
    partial: false | 'shallow' | 'deep' = false,
  ): void {
    if (target === undefined) return;
    const branches = branchesOf(node);
    if (branches) {
      const merged = node.op === 'call' && (node.name === 'deepMerge' ? 'deep' : 'shallow');
      for (const branch of branches) this.node(branch, target, path, partial === 'deep' ? partial : merged || partial);
    } else if (node.op === 'object' && target.type === 'object') {
      for (const [key, value] of node.entries) {
        this.node(value, this.field(target, key, path), [...path, key], partial === 'deep' && partial);
      }
      if (!partial) this.required(target, node, path);
    } else if (node.op === 'list' && target.type === 'array') {
      node.items.forEach((item, at) => this.node(item, target.items, [...path, at]));
    } else if ((node.op === 'map' || node.op === 'collect') && target.type === 'array') {
      this.node(node.body, target.items, [...path, 0]);
    } else {
      this.schema(this.analysis.describe(node).schema, target, path);
    }
  }

  private schema(source: OpenApiSchema | undefined, target: OpenApiSchema | undefined, path: FieldPath): void {
    if (source?.type === undefined || target === undefined) return;
    const accepted = target['x-kubernetes-int-or-string']
      ? (['string', 'integer', 'number'] as const)
      : target.type && [target.type];
    // Providers declare whole numbers as "number", so only a written-out fraction is known not to fit.
    const fits = (type: string): boolean =>
      type === source.type ||
      (type === 'number' && source.type === 'integer') ||
      (type === 'integer' && source.type === 'number' && !source.enum);
    if (accepted && !accepted.some(fits)) {
      const expected = [...accepted].map((type) => TYPE_NAMES[type]).join(' or ');
      const fix =
        target.type === 'string'
          ? 'Turn the value into text with text`…`, inside token() where there is one.'
          : 'Pass a value of that type.';
      return this.report(path, {
        code: 'wrong-type',
        message: `${this.owner} takes ${expected} here.`,
        found: TYPE_NAMES[source.type],
        expected,
        fix,
      });
    }
    const refused =
      target.enum && source.enum?.find((value) => typeof value !== 'object' && !target.enum?.includes(value));
    if (refused !== undefined) {
      const hint =
        typeof refused === 'string'
          ? didYouMean(refused, target.enum?.filter((value) => typeof value === 'string') ?? [])
          : '';
      const expected = `one of ${target.enum?.map((value) => JSON.stringify(value)).join(', ')}`;
      const message = `${this.owner} does not take ${JSON.stringify(refused)} here.${hint}`;
      const fix = 'Use one of those, through match if need be.';
      this.report(path, { code: 'invalid-value', message, expected, fix });
    }
    if (source.type !== 'array' && source.type !== 'object') return;
    this.schema(source.items, target.items, [...path, 0]);
    this.schema(valuesOf(source), valuesOf(target), [...path, '*']);
    for (const [key, field] of Object.entries(source.properties ?? {})) {
      this.schema(field, this.field(target, key, path), [...path, key]);
    }
  }

  private field(target: OpenApiSchema, key: string, path: FieldPath): OpenApiSchema | undefined {
    const field = namedField(target, key);
    if (field === undefined && !isOpen(target)) {
      const hint = didYouMean(key, Object.keys(target.properties ?? {}));
      const message = `${this.owner} has no field ${JSON.stringify(key)}.${hint}`;
      this.report([...path, key], { code: 'unknown-field', message, fix: 'Correct the name or remove the field.' });
    }
    return field ?? valuesOf(target);
  }

  private required(target: OpenApiSchema, given: Node, path: FieldPath): void {
    for (const key of target.required ?? []) {
      if ((entryAt(given, [key]) ?? ABSENT).op !== 'absent' || namedField(target, key)?.default !== undefined) continue;
      const message = `${this.owner} requires the field ${JSON.stringify(key)}.`;
      this.report([...path, key], { code: 'missing-field', message, fix: 'Set it.' });
    }
  }

  private report(path: FieldPath, problem: FindingText): void {
    this.findings.push(errorAt({ where: this.where, path }, problem));
  }
}

/** The nodes whose value `node` passes on as its own. */
export function branchesOf(node: Node): readonly Node[] | undefined {
  if (node.op === 'when') return [node.value, node.otherwise];
  if (node.op === 'match') return node.cases.map((entry) => entry[1]);
  if (node.op === 'coalesce') return [node.value, node.fallback];
  if (node.op === 'required' || node.op === 'shared') return [node.value];
  if (node.op === 'lookup') return [node.body];
  return node.op === 'call' && ['merge', 'deepMerge', 'concat'].includes(node.name) ? node.args : undefined;
}

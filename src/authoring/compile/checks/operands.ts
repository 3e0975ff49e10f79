import { childrenOf, type Node, type NodeOf } from '../../expr/nodes.js';
import type { FindingText, Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { OpenApiSchema, SchemaType } from '../../../core/model/openapi.js';
import type { Analysis } from '../analysis.js';
import type { VariantModel } from '../model.js';
import { describePath } from '../schema-paths.js';
import { SIGNATURES } from '../signatures.js';
import { errorAt, type ExpressionSite } from '../sites.js';
import { NO_VALUE_SCHEMA } from '../unify.js';
import type { FieldPath } from '../../../core/model/json.js';

export const TYPE_NAMES: Readonly<Record<SchemaType, string>> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'a boolean',
  array: 'a list',
  object: 'an object',
};

/** Checks that functions get the types that they take, whether or not the type checker ran. */
export function checkOperands(variant: VariantModel, sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const expect = (user: string, operand: Node | undefined, types: readonly SchemaType[] | undefined): FindingText[] => {
    const type = operand && analysis.describe(operand).schema?.type;
    if (type === undefined || types === undefined || types.includes(type)) return [];
    const expected = types.map((each) => TYPE_NAMES[each]).join(' or ');
    const rounds = type === 'number' && types.includes('integer');
    const fix =
      user === 'text' ? 'Use join or toJson.' : rounds ? 'Round it with floor or ceil.' : 'Pass a value of that type.';
    return [{ code: 'wrong-type', message: `${user} cannot take ${TYPE_NAMES[type]}.`, expected, fix }];
  };
  const own = (node: Node): FindingText[] => {
    if (node.op === 'when') return expect('when', node.condition, ['boolean']);
    if (node.op === 'map') return expect('map', node.list, ['array']);
    if (node.op === 'filter')
      return [...expect('filter', node.list, ['array']), ...expect('filter', node.body, ['boolean'])];
    if (node.op === 'match')
      return [...expect('match', node.subject, ['string', 'integer', 'number']), ...unmatched(node, analysis)];
    if (node.op === 'field') return unknownField('This value', analysis.describe(node.of).schema, node.path);
    if (node.op === 'lookup') return expect('The key of a lookup', node.key, ['string', 'integer']);
    if (node.op !== 'call') return [];
    if (node.name === 'eq') return neverEqual(node, analysis);
    const { takes } = SIGNATURES[node.name];
    const wrong = node.args.flatMap((arg, at) => expect(node.name, arg, takes[Math.min(at, takes.length - 1)]));
    return wrong.length > 0 ? wrong : wrongItems(node, analysis);
  };
  const findings: Finding[] = [];
  const visit = (node: Node, site: ExpressionSite): void => {
    for (const problem of own(node)) findings.push(errorAt(site, problem));
    for (const child of childrenOf(node)) visit(child, site);
  };
  for (const site of sites) visit(site.node, site);
  const enclosures = new Set(variant.resources.flatMap((resource) => resource.enclosures));
  return [
    ...findings,
    ...[...enclosures].flatMap((each) =>
      (each.kind === 'when'
        ? expect('When', each.condition, ['boolean'])
        : [...expect('Each', each.list, ['array']), ...expect('The key of an Each', each.key, ['string', 'integer'])]
      ).map((problem) => errorAt({ where: [variant.path, each.path] }, problem)),
    ),
    ...expect('retainWhen', variant.retainWhen, ['boolean']).map((problem) =>
      errorAt({ where: [variant.path] }, problem),
    ),
  ];
}

/** The problem, if any, with a list or map that has the right type itself but does not suit the function. */
function wrongItems({ name, args }: NodeOf<'call'>, analysis: Analysis): FindingText[] {
  const [first, second] = args.map((arg) => analysis.describe(arg).schema);
  const items = first?.items;
  const unless = (fits: boolean, message: string): FindingText[] =>
    fits ? [] : [{ code: 'wrong-type', message, fix: 'Pass a value of that type.' }];
  if (items === NO_VALUE_SCHEMA && name !== 'at') return [];
  switch (name) {
    case 'at':
      return unless(
        first?.type === undefined ||
          second?.type === undefined ||
          (first.type === 'array') === (second.type === 'integer'),
        'at takes a whole number for a list, and text for a map.',
      );
    case 'sort':
      return unless(
        ['string', 'integer', 'number'].includes(items?.type ?? ''),
        'sort takes a list of texts or a list of numbers.',
      );
    case 'flatten':
      return unless((items?.type ?? 'array') === 'array', 'flatten takes a list of lists.');
    case 'fromEntries': {
      const key = describePath(items, ['key']);
      const fits =
        !key.unknown && (key.schema?.type ?? 'string') === 'string' && !describePath(items, ['value']).unknown;
      return unless(fits, 'fromEntries takes a list of { key, value } whose keys are text.');
    }
    default:
      return [];
  }
}

function unmatched({ subject, cases }: NodeOf<'match'>, analysis: Analysis): FindingText[] {
  const values = analysis
    .describe(subject)
    .schema?.enum?.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const missing = values?.filter((value) => !cases.some(([key]) => key === value)) ?? [];
  if (missing.length === 0) return [];
  const message = `match has no case for ${missing.map((value) => JSON.stringify(value)).join(', ')}.`;
  const expected = `a case for each of ${values?.join(', ')}`;
  return [{ code: 'missing-case', message, expected, fix: 'Add it to the table.' }];
}

/** The problem with a path that `schema` does not have, if any. `subject` is what the message calls the value. */
export function unknownField(subject: string, schema: OpenApiSchema | undefined, path: FieldPath): FindingText[] {
  const { unknown } = describePath(schema, path);
  if (unknown === undefined) return [];
  const step = String(unknown.step);
  const hint = didYouMean(step, Object.keys(unknown.parent.properties ?? {}));
  const fix = step === 'length' ? 'Use count(list).' : 'Correct the name.';
  return [{ code: 'unknown-field', message: `${subject} has no field ${JSON.stringify(step)}.${hint}`, fix }];
}

function neverEqual({ args }: NodeOf<'call'>, analysis: Analysis): FindingText[] {
  const [left, right] = args.map((arg) => analysis.describe(arg).schema);
  const family = (type: SchemaType): SchemaType => (type === 'integer' ? 'number' : type);
  if (left?.type === undefined || right?.type === undefined) return [];
  if (family(left.type) !== family(right.type)) {
    const message = `eq compares ${TYPE_NAMES[left.type]} with ${TYPE_NAMES[right.type]}, which are never equal.`;
    return [{ code: 'wrong-type', message, fix: 'Compare values of one type.' }];
  }
  const [subject, other] = args;
  if (subject?.op !== 'read' || other?.op !== 'literal' || (left.enum?.includes(other.value) ?? true)) return [];
  const hint = didYouMean(String(other.value), left.enum?.filter((value) => typeof value === 'string') ?? []);
  const message = `This value is never ${JSON.stringify(other.value)}.${hint}`;
  return [{ code: 'invalid-value', message, fix: 'Correct the value.' }];
}

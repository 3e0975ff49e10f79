// Prints the module of one variant.
import * as library from '../../../authoring/expr/index.js';
import { ENVIRONMENT_KEY } from '../../../core/model/crossplane.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt } from '../../../core/model/schema-paths.js';
import { call, data, flat, object, print, verbatim, type SourceCode } from '../../codegen/layout.js';
import { camelCase, Identifiers } from '../../codegen/names.js';
import { docComment, stringLiteral } from '../../codegen/source-text.js';
import type { Conversion } from '../conversion.js';
import type { ConvertedResource } from '../patches/evaluate.js';
import { partsOf, resourcesIn, type Value } from '../patches/value.js';
import type { KindClass } from './classes.js';
import { superCall } from './composition-props.js';
import { ExpressionPrinter } from './expressions.js';
import { prepare, type Prepared } from './prepare.js';
import { unreadFields } from './unread.js';

const INDENT = '    ';
const OWN_NAMES = 'product contract spec request composite environment item z current waitFor raw'.split(' ');
/** Where the module finds the others. */
export interface Specifiers {
  readonly contract: string;
  readonly imports: string;
}

export function printVariantModule(conversion: Conversion, specifiers: Specifiers): string {
  return new VariantModule(conversion).print(specifiers);
}

/** A construct's id cannot hold a slash, or be a name that every object has. Such a key is pinned. */
export function constructIdOf(key: string): string {
  return key in Object.prototype ? `${key}-resource` : key.replaceAll('/', '--');
}

class VariantModule {
  readonly #identifiers = new Identifiers([...Object.keys(library), ...OWN_NAMES]);
  readonly #variables = new Map<string, string>();
  /** The name under which each module of `imports/` is imported. */
  readonly #modules = new Map<string, string>();
  /** The same for the contracts of nested requests. */
  readonly #contracts = new Map<string, string>();
  readonly #builtIn = new Set<string>();
  readonly #prepared: Prepared;
  readonly #printer: ExpressionPrinter;

  constructor(private readonly conversion: Conversion) {
    const { composite, classOf, isNamespaced, spec } = conversion;
    this.#prepared = prepare(conversion);
    const { typing } = this.#prepared;
    for (const { key, kind } of this.#prepared.resources) {
      const file = classOf(key)?.request?.file;
      if (file !== undefined && !this.#contracts.has(file))
        this.#contracts.set(file, this.#identifiers.take(camelCase(`${kind}-contract`)));
      this.#reference(classOf(key));
    }
    const read = new Set(this.#prepared.values.flatMap(resourcesIn));
    for (const { key, createWhen, readyWhen, kind } of this.#prepared.resources) {
      if (!read.has(key) && !createWhen && !readyWhen && constructIdOf(key) === key) continue;
      const names = /^resource[ -]?\d+$/.test(key) ? [kind, key] : [key, `${key}-${kind}`];
      this.#variables.set(key, this.#identifiers.take(...names.map(camelCase)));
    }
    this.#printer = new ExpressionPrinter(this.#prepared.values, {
      identifiers: this.#identifiers,
      typing,
      variableOf: (key) => this.#variables.get(key) ?? '',
      isInContract: (field) => composite.properties?.spec?.properties?.[field] === spec.properties?.[field],
      isNamespaced,
    });
  }

  print(specifiers: Specifiers): string {
    const { className, composition } = this.conversion;
    const printer = this.#printer;
    const resources = this.#prepared.resources.map((resource) => [resource.key, this.#resource(resource)] as const);
    const outputs = [
      ...(partsOf(this.#prepared.status).length > 0
        ? [call('this.setStatus', printer.inline(this.#prepared.status, []))]
        : []),
      ...(partsOf(this.#prepared.connection).length > 0
        ? [call('this.setLegacyConnection', printer.inline(this.#prepared.connection, []))]
        : []),
    ];
    const ignored = this.#ignored();
    const declared = new Set<string>();
    let { constants } = printer;
    // A constant stands as early as the resources that it reads allow.
    const possible = (): string[] => {
      const ready = constants.filter(({ reads }) => reads.every((key) => declared.has(key)));
      constants = constants.filter((constant) => !ready.includes(constant));
      return ready.map(({ name, code }) => statement(code, `const ${name} = `));
    };
    const paragraphs = [
      [statement(superCall(this.conversion)), ...this.#roots()],
      possible(),
      ...resources.map(
        ([key, { creation, conditions }]) => (declared.add(key), [...creation, ...possible(), ...conditions]),
      ),
      outputs.map((code) => statement(code)),
      ...this.conversion.steps.map(({ name, props, why }) => [
        ...(why === undefined ? [] : [docComment(INDENT, [why]).trimEnd()]),
        statement(call('this.addStep', stringLiteral(name), verbatim(props))),
      ]),
      ignored,
      this.conversion.waivers.map((waiver) => statement(call('this.waive', data(waiver)))),
    ];
    return [
      `${this.#imports(specifiers).join('\n')}\n`,
      `${docComment('', [`The Composition ${composition.metadata.name}.`])}export class ${className} extends Variant<typeof contract> {`,
      '  constructor(product: Product<typeof contract>) {',
      paragraphs.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n'),
      '  }\n}\n',
    ].join('\n');
  }

  #imports({ contract, imports }: Specifiers): string[] {
    const { functions } = this.#printer;
    const isPlain = this.#prepared.resources.some(({ key }) => !this.conversion.classOf(key));
    const names = [
      ...functions,
      ...(isPlain ? ['PlainResource'] : []),
      ...(this.#contracts.size > 0 ? ['Request'] : []),
      'Variant',
    ].filter((name) => name !== 'z');
    const from = (items: readonly string[], module: string): string =>
      `import ${print({ kind: 'group', open: '{', items, close: `} from ${stringLiteral(module)}` }, '', 'import ;'.length)};`;
    return [
      from([...names.sort((a, b) => a.localeCompare(b, 'en')), 'type Product'], 'cdk8s-airframe'),
      ...(this.#builtIn.size > 0 ? [from([...this.#builtIn].sort(), 'cdk8s-airframe/kubernetes')] : []),
      ...(functions.has('z') ? [from(['z'], 'zod')] : []),
      ...[...this.#modules].map(
        ([module, name]) => `import * as ${name} from ${stringLiteral(`${imports}/${module}.js`)};`,
      ),
      ...[...this.#contracts].map(([file, name]) =>
        from([`contract as ${name}`], `../${file.replace(/\.ts$/, '.js')}`),
      ),
      `import type { contract } from ${stringLiteral(contract)};`,
    ];
  }

  #reference(kind: KindClass | undefined): string {
    if (kind?.request) return kind.name;
    if (kind?.module === undefined) return kind ? (this.#builtIn.add(kind.name), kind.name) : 'PlainResource';
    const [service = '', cloud = ''] = kind.module.split('.');
    if (!this.#modules.has(kind.module))
      this.#modules.set(kind.module, this.#identifiers.take(camelCase(service), camelCase(`${cloud}-${service}`)));
    return `${this.#modules.get(kind.module)}.${kind.name}`;
  }

  #roots(): string[] {
    const { roots, specFields } = this.#printer;
    const members = ['spec', 'request', 'composite'].filter((name) => roots.has(name));
    const fields = [...specFields].map(([field, name]) => (field === name ? field : `${field}: ${name}`));
    const type = this.#prepared.typing.declarationOf(({ from }) => from === 'environment', '?');
    return [
      ...(members.length > 0 ? [`${INDENT}const { ${members.join(', ')} } = this;`] : []),
      ...(fields.length > 0 ? [`${INDENT}const { ${fields.join(', ')} } = this.spec;`] : []),
      ...(type
        ? [`${INDENT}type Environment = ${print(type, INDENT, INDENT.length + 'type Environment = '.length)};`]
        : []),
      ...(type
        ? [statement(call('this.context<Environment>', stringLiteral(ENVIRONMENT_KEY)), 'const environment = ')]
        : []),
    ];
  }

  #resource({
    key,
    apiVersion,
    kind,
    body,
    createWhen,
    readyWhen,
  }: ConvertedResource): Record<'creation' | 'conditions', string[]> {
    const own = this.conversion.classOf(key);
    const variable = this.#variables.get(key);
    const type = own
      ? undefined
      : this.#prepared.typing.declarationOf((root) => root.from === 'resource' && root.key === key, '');
    const start = `${variable === undefined ? '' : `const ${variable} = `}new ${this.#reference(own)}`;
    const isShort = type !== undefined && flat(type).length + start.length + key.length < 100;
    const typeName = type && !isShort ? this.#identifiers.take(`Observed${kind.replace(/\W/g, '')}`) : undefined;
    const members = (body.op === 'object' ? body.entries : []).map(
      ([name, value]) => [name, this.#printer.print(value, [key, name])] as const,
    );
    const contract = own?.request ? [['contract', this.#contracts.get(own.request.file) ?? ''] as const] : [];
    const props = object(
      [
        ...(own
          ? contract
          : ([
              ['apiVersion', data(apiVersion)],
              ['kind', data(kind)],
            ] as const)),
        ...members,
      ],
      true,
    );
    const condition = (method: string, value: Value | undefined): string[] =>
      value ? [statement(call(`this.${method}`, variable ?? '', this.#printer.print(value, [key, method])))] : [];
    const creation = [
      ...(type && typeName ? [statement(type, `type ${typeName} = `)] : []),
      statement(
        call(`${start}${type ? `<${typeName ?? flat(type)}>` : ''}`, 'this', stringLiteral(constructIdOf(key)), props),
      ),
      ...(constructIdOf(key) !== key ? [statement(call('this.pinKey', variable ?? '', stringLiteral(key)))] : []),
    ];
    return { creation, conditions: [...condition('createWhen', createWhen), ...condition('readyWhen', readyWhen)] };
  }

  #ignored(): string[] {
    const { spec, composite, steps } = this.conversion;
    const isShared = steps.some(({ composes }) => composes);
    const reason = isShared ? 'Only another step may read it.' : 'No patch of the original read it.';
    return unreadFields(spec, this.#prepared.values).map((path) => {
      const schema = schemaAt(composite, path) as OpenApiSchema | undefined;
      const field: Value = { op: 'read', root: { from: 'composite' }, path, schema, optional: true };
      return statement(
        call('this.ignore', path.length === 1 ? 'this.spec' : this.#printer.inline(field, []), stringLiteral(reason)),
      );
    });
  }
}

function statement(code: SourceCode, start = ''): string {
  return `${INDENT}${start}${print(code, INDENT, INDENT.length + start.length)};`;
}

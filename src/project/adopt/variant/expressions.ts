// Prints values as TypeScript, with a constant for each that repeats.
import { call, data, flat, list, object, suffixed, verbatim, type SourceCode } from '../../codegen/layout.js';
import { camelCase, type Identifiers } from '../../codegen/names.js';
import { propertyKey, stringLiteral, templateText } from '../../codegen/source-text.js';
import { everyPart, identityOf, isCall, partsOf, resourcesIn, type Value, type ValueOf } from '../patches/value.js';
import { typeText, type Typing } from './types.js';

/** What `variant.request` has. */
const IN_REQUEST = ['name', 'labels', 'annotations'];
/** A shorter read or a shorter fixed value is clearer where it stands. */
const SHORTEST_NAMED = { read: 36, fixed: 60 };

export interface Constant {
  readonly name: string;
  readonly code: SourceCode;
  /** The keys of the resources that it reads. */
  readonly reads: readonly string[];
}

export interface Surroundings {
  readonly identifiers: Identifiers;
  readonly typing: Typing;
  /** The variable of a resource. */
  readonly variableOf: (key: string) => string;
  /** Whether a top field of `spec` is the contract's, and not Crossplane's. */
  readonly isInContract: (field: string) => boolean;
  readonly isNamespaced: boolean;
}

export class ExpressionPrinter {
  /** The library's functions that the code calls. */
  readonly functions = new Set<string>();
  /** Those of `spec`, `request`, `composite` and `environment` that it reads. */
  readonly roots = new Set<string>();
  /** The objects of the spec that have a variable, such as `parameters`. */
  readonly specFields = new Map<string, string>();
  /** Each comes after those that it uses. */
  readonly constants: Constant[] = [];
  readonly #uses = new Map<string, number>();
  readonly #names = new Map<string, string>();

  constructor(
    values: readonly Value[],
    private readonly around: Surroundings,
  ) {
    const count = (value: Value): void => {
      const uses = (this.#uses.get(identityOf(value)) ?? 0) + 1;
      this.#uses.set(identityOf(value), uses);
      if (uses === 1) partsOf(value).forEach(count);
    };
    values.flatMap((value) => (value.op === 'object' ? partsOf(value) : [value])).forEach(count);
    const reads = values.flatMap(everyPart).filter((part) => part.op === 'read');
    const fields = reads.flatMap(({ root, path }) =>
      root.from === 'composite' && path[0] === 'spec' && path.length > 2 ? [String(path[1])] : [],
    );
    for (const field of new Set(fields)) {
      const isFrequent = fields.filter((other) => other === field).length > 2 && around.isInContract(field);
      if (isFrequent && propertyKey(field) === field)
        this.specFields.set(field, around.identifiers.take(field, camelCase(`spec-${field}`)));
    }
  }

  /** `place` holds the names of the fields that lead to the value, after which a constant is named. */
  print(value: Value, place: readonly string[]): SourceCode {
    const identity = identityOf(value);
    const known = this.#names.get(identity);
    if (known !== undefined) return known;
    const code = this.inline(value, place);
    if ((this.#uses.get(identity) ?? 0) < 2 || !deservesName(value, flat(code))) return code;
    const name = this.around.identifiers.take(...this.#namesFor(value, place));
    this.#names.set(identity, name);
    const widens = (value.op === 'object' || value.op === 'list') && holdsLiteral(value);
    this.constants.push({ name, code: widens ? suffixed(code, ' as const') : code, reads: resourcesIn(value) });
    return name;
  }

  inline(value: Value, place: readonly string[]): SourceCode {
    const inner = (part: Value): SourceCode => this.print(part, place);
    switch (value.op) {
      case 'literal':
        return verbatim(value.value);
      case 'object':
        return object(value.entries.map(([key, member]) => [key, this.print(member, [...place, key])]));
      case 'list':
        return list(value.items.map(inner));
      case 'read':
        return this.#read(value);
      case 'method':
        return call(
          `${this.around.variableOf(value.key)}.${value.name}`,
          ...value.args.map((arg) => flat(this.inline(arg, place))),
        );
      case 'call':
        return this.#call(value, inner);
      default:
        return 'undefined';
    }
  }

  #use(name: string): string {
    this.functions.add(name);
    return name;
  }

  #call({ name, args, schema }: ValueOf<'call'>, inner: (part: Value) => SourceCode): SourceCode {
    const [first, second] = args as readonly [Value, Value];
    if (name === 'text') {
      const parts = args.map((arg) =>
        arg.op === 'literal' ? templateText(String(arg.value)) : `\${${flat(inner(arg))}}`,
      );
      return `${this.#use('text')}\`${parts.join('')}\``;
    }
    if (name === 'sprig') {
      const type = schema?.type === 'integer' ? 'int' : (schema?.type ?? 'unknown');
      this.#use('z');
      return `${this.#use('raw')}(z.${type}())\`${first.op === 'literal' ? String(first.value) : ''} \${${flat(inner(second))}}\``;
    }
    if (name === 'notIn') {
      const isNew = `(item) => ${this.#use('not')}(${this.#use('includes')}<unknown>(${flat(inner(second))}, item))`;
      return call(this.#use('filter'), inner(first), isNew);
    }
    return call(this.#use(name) + (name === 'unchecked' && schema ? `<${typeText(schema)}>` : ''), ...args.map(inner));
  }

  #read(read: ValueOf<'read'>): string {
    const { steps } = this.around.typing.typedPart(read);
    const [start, taken] = this.#start(read);
    return read.path.reduce<string>((outer, step, at) => {
      if (at < taken) return outer;
      const isFreeForm = at === steps.length && at > 0;
      const holder = isFreeForm
        ? `${this.#use('unchecked')}<${flat(this.around.typing.freeFormType(read))}>(${outer})`
        : outer;
      if (typeof step === 'number' || steps[at]) return `${this.#use('at')}(${holder}, ${flat(data(step))})`;
      return propertyKey(step) === step ? `${holder}.${step}` : `${holder}[${stringLiteral(step)}]`;
    }, start);
  }

  /** The code at which a read starts, and how many steps of its path that takes. */
  #start({ root, path }: ValueOf<'read'>): readonly [code: string, taken: number] {
    if (root.from === 'resource') {
      const variable = this.around.variableOf(root.key);
      if (root.waits && path[0] === 'status') return [variable, 0];
      return [`${this.#use(root.waits ? 'waitFor' : 'current')}(${variable})`, 0];
    }
    const [top, field] = [path[0], String(path[1])];
    const named = (name: string, taken: number): readonly [string, number] => (this.roots.add(name), [name, taken]);
    if (root.from === 'environment') return named('environment', 0);
    const variable = top === 'spec' ? this.specFields.get(field) : undefined;
    if (variable !== undefined) return [variable, 2];
    if (top === 'spec' && path.length > 1 && this.around.isInContract(field)) return named('spec', 1);
    const isInRequest = IN_REQUEST.includes(field) || (field === 'namespace' && this.around.isNamespaced);
    return top === 'metadata' && isInRequest ? named('request', 1) : named('composite', 0);
  }

  #namesFor(value: Value, place: readonly string[]): string[] {
    const words = value.op === 'read' ? value.path.filter((step) => typeof step === 'string') : place;
    const [last = 'value', before = 'shared'] = words.map((word) => word.slice(word.lastIndexOf('/') + 1)).toReversed();
    if (value.op === 'read' && value.root.from === 'resource')
      return [camelCase(`${this.around.variableOf(value.root.key)}-${last}`)];
    const [subject] = partsOf(value);
    if (subject && isCall(value, 'isPresent'))
      return this.#namesFor(subject, place).map((name) => camelCase(`has-${name}`));
    const names = [camelCase(last), camelCase(`${before}-${last}`)];
    return value.op === 'read' && (last === 'name' || last === 'namespace') ? names.toReversed() : names;
  }
}

function deservesName(value: Value, code: string): boolean {
  if (value.op === 'absent' || isCall(value, 'pending') || isCall(value, 'fail') || isCall(value, 'unchecked'))
    return false;
  const isFixed = everyPart(value).every(({ op }) => op === 'literal' || op === 'object' || op === 'list');
  return code.length >= (isFixed ? SHORTEST_NAMED.fixed : value.op === 'read' ? SHORTEST_NAMED.read : 0);
}

function holdsLiteral(value: Value): boolean {
  return value.op === 'literal' || value.op === 'list' || (value.op === 'object' && partsOf(value).some(holdsLiteral));
}

import { didYouMean } from '../../../core/findings/suggest.js';
import { evaluateCel, patternError } from '../../schema/index.js';
import { priceOf } from './call-cost.js';
import { OVERLOADS } from './signatures.js';
import { DYN, substitute, typeName, unifyTypes, type CelType } from './types.js';
import { CelError, sizeAtPath, sizeOfType, type Estimate } from './value.js';

const TAKES_NULL = new Set(['==', '!=', '?:', 'in', 'dyn', 'type', '.orValue']);
const KEY_TYPES = new Set<string | undefined>(['int', 'uint', 'bool', 'string', 'dyn']);

/** Types and prices an operator, a function, or a method (whose name starts with a dot). */
export function estimateCall(name: string, given: readonly Estimate[], self: CelType): Estimate {
  const overloads = overloadsOf(name, given);
  // The API server works out conversions and indexes of constants at once, and so sees through dyn().
  const isFolded = CONVERSIONS.has(name) || name.startsWith('[');
  const revealed = isFolded ? given.map((part) => part.disguised ?? part) : given;
  if (isFolded) overloadsOf(name, revealed);
  checkLiterals(name, revealed);
  const [only] = overloads;
  const isCertain = overloads.every(({ result }) => typeName(result) === typeName(only?.result ?? DYN));
  if (!isCertain && given.some(({ type }) => typeName(type).includes('nothing'))) {
    throw new CelError('The type of an empty list or map is not known here.', DYN);
  }
  const type = only && isCertain ? only.result : DYN;
  const [first, second, third] = given;
  if (name === '?:' && first && second && third) {
    const cost = first.cost + Math.max(second.cost, third.cost);
    return { type, cost, size: Math.max(second.size, third.size), entry: widerEntry(second, third) };
  }
  const prices = overloads.map(({ parameters }) => priceOf(name, parameters, given, self));
  const cost = given.reduce((sum, part) => sum + part.cost, Math.max(...prices.map((price) => price.cost)));
  if (name === '[]' && first && first.type.name !== 'optional') {
    const path = [...(first.path ?? []), only?.parameters[0]?.name === 'list' ? '@items' : '@values'];
    return { type, cost, path, size: first.entry?.value ?? sizeAtPath(self, path) ?? sizeOfType(type) };
  }
  const sizes = prices.flatMap((price) => price.size ?? []);
  const disguised = name === 'dyn' ? (first?.disguised ?? first) : undefined;
  const entry = name === '+' && first && second ? widerEntry(first, second) : undefined;
  return { type, cost, size: sizes.length > 0 ? Math.max(...sizes) : sizeOfType(type), entry, disguised };
}

function widerEntry({ entry: left }: Estimate, { entry: right }: Estimate): Estimate['entry'] {
  return left && right && { key: Math.max(left.key, right.key), value: Math.max(left.value, right.value) };
}

function overloadsOf(name: string, given: readonly Estimate[]): { parameters: readonly CelType[]; result: CelType }[] {
  const signatures = OVERLOADS.get(name);
  if (!signatures) {
    throw new CelError(`Kubernetes' CEL has no function ${JSON.stringify(name)}.${didYouMean(name, OVERLOADS.keys())}`);
  }
  const overloads = signatures.flatMap(({ parameters, result }) => {
    const bound = new Map<string, CelType>();
    const fits =
      parameters.length === given.length &&
      parameters.every((type, at) => unifyTypes(type, given[at]?.type ?? DYN, bound));
    return fits ? [{ parameters, result: substitute(result, bound) }] : [];
  });
  const misusesNull = !TAKES_NULL.has(name) && given.some(({ type }) => type.name === 'null');
  const hasOddKey = name.startsWith('[') && !KEY_TYPES.has(given[1]?.type.name);
  if (overloads.length > 0 && !misusesNull && !hasOddKey) return overloads;
  const types = given.map(({ type }) => typeName(type));
  const advice =
    types.includes('int') && types.includes('double')
      ? ' Write a double as 1.0, or convert with double().'
      : types.join() === 'object,object'
        ? ' Two fields never have the same object type: compare their fields.'
        : '';
  throw new CelError(
    `"${name.replace(/^\.|_$/, '')}" does not apply to (${types.join(', ')}).${advice}`,
    ...(misusesNull ? [DYN] : given.map(({ type }) => type)),
  );
}

const CONVERSIONS = new Set(['int', 'uint', 'double', 'bool', 'string', 'bytes', 'duration', 'timestamp']);
const PATTERN_USERS = new Set(['matches', '.matches', '.find', '.findAll']);

/** Checks literal patterns, formats and conversions, which the API server compiles together with the rule. */
function checkLiterals(name: string, [first, second]: readonly Estimate[]): void {
  if (PATTERN_USERS.has(name) && typeof second?.literal === 'string') {
    const error = patternError(second.literal);
    if (error !== undefined) throw new CelError(`The pattern ${JSON.stringify(second.literal)} is not RE2: ${error}`);
  }
  if (typeof first?.literal !== 'string') return;
  const call = `${name}(${JSON.stringify(first.literal)})`;
  if (CONVERSIONS.has(name) && 'error' in evaluateCel(`${call} == ${call}`, {}))
    throw new CelError(`${call} is not valid.`);
  if (name === '.format' && Array.isArray(second?.literal)) checkFormat(first.literal, second.literal as CelType[]);
}

const VERBS: Readonly<Record<string, RegExp>> = {
  s: /^(?!object|optional|[A-Z])/,
  d: /^(u?int|dyn)$/,
  o: /^(u?int|dyn)$/,
  b: /^(u?int|bool|dyn)$/,
  f: /^(double|string|dyn)$/,
  e: /^(double|string|dyn)$/,
  x: /^(u?int|string|bytes|dyn)$/,
  X: /^(u?int|string|bytes|dyn)$/,
};

function checkFormat(format: string, values: readonly CelType[]): void {
  const verbs = [...format.replaceAll('%%', '').matchAll(/%(?:\.\d+)?(.?)/g)].map(([, verb = '']) => VERBS[verb]);
  if (verbs.length === values.length && values.every((type, at) => verbs[at]?.test(type.name))) return;
  throw new CelError(`The format ${JSON.stringify(format)} does not fit (${values.map(typeName).join(', ')}).`);
}

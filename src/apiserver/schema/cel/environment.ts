import { type ASTNode, Environment } from '@marcbachmann/cel-js';
import { AMOUNTS, Quantity, Semver } from './amounts.js';
import type { CelLibrary } from './library.js';
import { LISTS } from './lists.js';
import { CIDR, IP, NETWORK, Url } from './network.js';
import { NamedFormat, STRINGS } from './strings.js';
import { celEqual, entriesOf, includes, joinLists, parseDuration, parseTimestamp } from './values.js';

/** cel-js lets no function be replaced, so ours have names of their own, and rules are rewritten to call those. */
export const PREFIX = 'k8s_';

const KUBERNETES: CelLibrary = {
  ...STRINGS,
  ...LISTS,
  ...NETWORK,
  ...AMOUNTS,
  'timestamp(string): google.protobuf.Timestamp': parseTimestamp,
  'timestamp(int): google.protobuf.Timestamp': (seconds: bigint) => new Date(Number(seconds) * 1000),
  'timestamp(google.protobuf.Timestamp): google.protobuf.Timestamp': (time: Date) => time,
  'duration(string): google.protobuf.Duration': parseDuration,
  'duration(google.protobuf.Duration): google.protobuf.Duration': (duration: unknown) => duration,
};

/** What rewritten rules need besides. */
const HELPERS: CelLibrary = {
  'pairs(dyn): list<list<dyn>>': (range: unknown[]) => entriesOf(range) ?? range.map((item, at) => [BigInt(at), item]),
  'merged(dyn, dyn): dyn': joinLists,
  'toMap(list): map': (pairs: [unknown, unknown][]) => new Map(pairs),
};

const NAME = /\w+(?=\()/;

/** The functions that rules must call by their prefixed name. */
export const OWN_FUNCTIONS: ReadonlySet<string> = new Set(
  Object.keys(KUBERNETES).map((signature) => NAME.exec(signature)?.[0] ?? ''),
);

/** Operators as macros, which skips cel-js's dispatch on the type of a collection's first item. */
const OPERATORS: Readonly<Record<string, (left: unknown, right: unknown) => boolean>> = {
  equal: celEqual,
  in(item, range) {
    if (Array.isArray(range)) return includes(range, item);
    if (range instanceof Map) return range.has(item);
    if (entriesOf(range)) return Object.hasOwn(range as object, item as string);
    throw new Error('no such overload: "in" needs a list or a map');
  },
};

interface MacroHost {
  check(node: ASTNode, context: unknown): unknown;
  run(node: ASTNode, context: unknown): unknown;
  getType(name: string): unknown;
}

function operatorMacro(operate: (left: unknown, right: unknown) => boolean) {
  return ({ args: [left, right] }: { args: [ASTNode, ASTNode] }) => ({
    async: false,
    typeCheck(host: MacroHost, _: unknown, context: unknown) {
      for (const operand of [left, right]) host.check(operand, context);
      return host.getType('bool');
    },
    evaluate: (host: MacroHost, _: unknown, context: unknown) =>
      operate(host.run(left, context), host.run(right, context)),
  });
}

let shared: Environment | undefined;

/** CEL with Kubernetes' libraries. Every variable is dynamic. */
export function environment(): Environment {
  if (shared) return shared;
  const cel = new Environment({
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  });
  for (const [name, type] of Object.entries({ IP, CIDR, Url, Quantity, Semver, NamedFormat }))
    cel.registerType(name, type);
  const register = (signature: string, handler: CelLibrary[string]): unknown =>
    cel.registerFunction(signature, { handler: handler as (...args: unknown[]) => unknown, async: false });
  for (const [signature, handler] of Object.entries({ ...KUBERNETES, ...HELPERS })) {
    register(signature.replace(NAME, `${PREFIX}$&`), handler);
  }
  for (const [name, operate] of Object.entries(OPERATORS))
    register(`${PREFIX}${name}(ast, ast): bool`, operatorMacro(operate));
  return (shared = cel);
}

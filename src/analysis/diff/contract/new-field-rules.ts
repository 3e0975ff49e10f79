import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { celFieldName, evaluateCel } from '../../../apiserver/schema/index.js';

const MOST_UNKNOWNS = 8;
/** Evaluates to an error, which `||` and `&&` pass over only where the other side decides. */
const UNKNOWN = 'dyn(1 / 0)';
const READS = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\bhas\(((?:self|oldSelf)(?:\.\w+)+)\)|(?<![\w.])(self|oldSelf)\b/g;

/**
 * Whether a rule holds for every value of `base`, because it only speaks about fields that `base` does not have:
 * `!has(self.added) || …`. It is evaluated for every way in which the other fields can be present.
 */
export function holdsWithoutNewFields(rule: string, base: OpenApiSchema): boolean {
  const tests = [...rule.matchAll(READS)].flatMap((match) => match[1] ?? []);
  const presence = new Map(tests.flatMap(prefixesOf).map((path) => [path, knownPresence(base, path)]));
  const unknowns = [...presence.keys()].filter((path) => presence.get(path) === undefined);
  if (![...presence.values()].includes(false) || unknowns.length > MOST_UNKNOWNS) return false;
  for (let choice = 0; choice < 2 ** unknowns.length; choice++) {
    const present = (path: string): boolean => presence.get(path) ?? ((choice >> unknowns.indexOf(path)) & 1) === 1;
    const expression = rule.replace(READS, (text, path?: string, variable?: string) => {
      if (path === undefined) return variable === undefined ? text : UNKNOWN;
      return prefixesOf(path).slice(0, -1).every(present) ? String(present(path)) : UNKNOWN;
    });
    const result = evaluateCel(expression, {});
    if (!('value' in result) || result.value !== true) return false;
  }
  return true;
}

/** `self.a` and `self.a.b`, for `self.a.b`. */
function prefixesOf(path: string): string[] {
  const steps = path.split('.');
  return steps.slice(1).map((_, at) => steps.slice(0, at + 2).join('.'));
}

function knownPresence(base: OpenApiSchema, path: string): boolean | undefined {
  let [schema, always] = [base, false];
  for (const step of path.split('.').slice(1)) {
    const open = schema.additionalProperties !== undefined || schema['x-kubernetes-preserve-unknown-fields'];
    const [name, field] =
      Object.entries(schema.properties ?? {}).find(([key]) => (celFieldName(key) ?? key) === step || key === step) ??
      [];
    if (name === undefined || !field) return open || isBuiltIn(step) ? undefined : false;
    always = !field.nullable && (field.default !== undefined || (schema.required?.includes(name) ?? false));
    schema = field;
  }
  return always || undefined;
}

/** Fields that Crossplane and Kubernetes add, which the compared schemas leave out. */
function isBuiltIn(name: string): boolean {
  return /^(crossplane|conditions|generateName|composition\w+|(claim|resource|environmentConfig)Refs?|\w+Connection\w+|connectionDetails|claimConditionTypes)$/.test(
    name,
  );
}

// Writes patches of mode Resources as the input of function-patch-and-transform, which fills in no defaults.
import { isJsonObject, type JsonObject } from '../../../core/model/json.js';
import type {
  ConnectionDetail,
  MergeOptions,
  Patch,
  ReadinessCheck,
  ResourceTemplate,
  Transform,
} from '../../../simulator/functions/patch-and-transform/model.js';

export function functionInputOf(
  resources: readonly ResourceTemplate[],
  environmentPatches: readonly Patch[],
): JsonObject {
  const listed = <T>(items: readonly T[], write: (item: T) => object): object[] | undefined =>
    items.length > 0 ? items.map(write) : undefined;
  const input = {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    environment: environmentPatches.length > 0 ? { patches: environmentPatches.map(patchOf) } : undefined,
    resources: resources.map(({ key, base, patches, connectionDetails, readinessChecks }) => ({
      name: key,
      base,
      patches: listed(patches, patchOf),
      connectionDetails: listed(connectionDetails, detailOf),
      readinessChecks: listed(readinessChecks, checkOf),
    })),
  };
  return JSON.parse(JSON.stringify(input)) as JsonObject;
}

/** The base of a resource in mode Resources, where only a patch can give it a name or a namespace. */
export function withoutNames(template: ResourceTemplate): ResourceTemplate {
  if (!isJsonObject(template.base?.metadata)) return template;
  const { name: _, namespace: __, generateName: ___, ...metadata } = template.base.metadata;
  return { ...template, base: { ...template.base, metadata } };
}

/** `%d` with its flags, or else `%%`. */
const INTEGER_VERB = /%%|%([-+ 0]*\d*)(\[\d+\])?d/g;

function withFloatVerbs(format: string): string {
  return format.replace(INTEGER_VERB, (verb, flags?: string, position?: string) =>
    verb === '%%' ? verb : `%${flags}.0${position ?? ''}f`,
  );
}

/** The function has a whole number as a float64, which `%d` does not print. */
function forFloats(patch: Patch): Patch {
  const { at, combine, from, transforms } = patch;
  if (from === 'environment') return patch;
  if (combine !== undefined) return { ...patch, combine: withFloatVerbs(combine) };
  const first = transforms.find(({ type }) => type !== 'math');
  if (first?.type !== 'string' || first.operation !== 'Format' || withFloatVerbs(first.fmt) === first.fmt) return patch;
  return { ...patch, transforms: [{ type: 'convert', toType: 'int64', format: 'none', at }, ...transforms] };
}

function patchOf(patch: Patch): object {
  const { type, sources, combine, toFieldPath, transforms, isRequired, merge } = forFloats(patch);
  const variables = sources.map(({ fieldPath }) => ({ fromFieldPath: fieldPath }));
  const policy = { fromFieldPath: isRequired ? 'Required' : undefined, toFieldPath: merge && policyOf(merge) };
  return {
    type,
    ...(combine === undefined
      ? variables[0]
      : { combine: { variables, strategy: 'string', string: { fmt: combine } } }),
    toFieldPath,
    transforms: transforms.length > 0 ? transforms.map(transformOf) : undefined,
    policy: isRequired || merge ? policy : undefined,
  };
}

function policyOf({ keepMapValues, appendSlice }: MergeOptions): string {
  return `${keepMapValues ? '' : 'Force'}MergeObjects${appendSlice ? 'AppendArrays' : ''}`;
}

function transformOf(transform: Transform): object {
  const { at: _, type, ...settings } = transform;
  switch (transform.type) {
    case 'map':
      return { type, map: transform.pairs };
    case 'match': {
      const patterns = transform.patterns.map(({ type: kind, text, result }) => ({ type: kind, [kind]: text, result }));
      return { type, match: { ...settings, patterns } };
    }
    case 'math': {
      const { operation, operand } = transform;
      return { type, math: { type: operation, [operation.replace(/^./, (first) => first.toLowerCase())]: operand } };
    }
    case 'string': {
      const { at: __, type: ___, operation, ...own } = transform;
      const nested = { Regexp: { regexp: own }, Join: { join: own }, Replace: { replace: own } };
      return {
        type,
        string: { type: operation, ...(operation in nested ? nested[operation as keyof typeof nested] : own) },
      };
    }
    default:
      return { type, [type]: settings };
  }
}

function detailOf({ name, type, source }: ConnectionDetail): object {
  const field = {
    FromValue: 'value',
    FromConnectionSecretKey: 'fromConnectionSecretKey',
    FromFieldPath: 'fromFieldPath',
  };
  return { name, type, [field[type]]: source };
}

function checkOf(check: ReadinessCheck): object {
  const { type } = check;
  if (type === 'MatchCondition') return { type, matchCondition: { type: check.condition, status: check.status } };
  const value = 'value' in check && { [type === 'MatchString' ? 'matchString' : 'matchInteger']: check.value };
  return { type, ...('fieldPath' in check && { fieldPath: check.fieldPath }), ...value };
}

// A derived request has the plainest value in every field, so two fields often hold the same one.
import { Leaf } from '../../../apiserver/cases/leaves.js';
import { schemaAt } from '../../../apiserver/schema/index.js';
import { valueAt, withValue, type FieldPath, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { CROSSPLANE_FIELD } from '../../../simulator/reconcile/crossplane-fields.js';
import type { RequestPair } from './requests.js';
import { defaulted } from './run.js';

const MOST_CANDIDATES = 120;
const MOST_REFUSALS = 6;
const LEAVES = new WeakMap<OpenApiSchema, Leaf>();

/** The same pair with a value of its own in each text and number, so that reading the wrong field shows. */
export function withDistinctValues(platform: LoadedPlatform, pair: RequestPair): RequestPair | undefined {
  if (!pair.base || !pair.head) return undefined;
  let { base, head } = pair;
  const root = platform.schemas.find(base.apiVersion, base.kind)?.schema;
  const stored = defaulted(platform, base);
  if (!root || !stored) return undefined;
  const fields = [...scalarsIn(stored.spec, ['spec'])].flatMap(([path, value]) => {
    const schema = schemaAt(root, path);
    return typeof schema === 'object' && !CROSSPLANE_FIELD.test(String(path[1])) ? [{ path, value, schema }] : [];
  });
  const seen = new Set(['name', 'namespace'].map((part) => valueAt(base, ['metadata', part])));
  const taken = new Set<Json | undefined>([...seen, ...fields.map(({ value }) => value)]);
  // An enum or a default is what the case is about, so it keeps its value.
  const isFixed = ({ path, schema }: (typeof fields)[number]): boolean =>
    !!schema.enum || valueAt(base, path) === undefined;
  for (const { value } of fields.filter(isFixed)) seen.add(value);
  for (const { path, value, schema } of fields.filter((field) => !isFixed(field))) {
    const isRepeat = seen.has(value);
    seen.add(value);
    if (!isRepeat) continue;
    const isValid = (other: Json): boolean => defaulted(platform, withValue<Manifest>(base, path, other)) !== undefined;
    const other = unusedValues(schema, taken).find(isValid);
    if (other === undefined) continue;
    taken.add(other);
    [base, head] = [withValue(base, path, other), withValue(head, path, other)];
  }
  return base === pair.base ? undefined : { ...pair, base, head };
}

function unusedValues(schema: OpenApiSchema, taken: ReadonlySet<Json | undefined>): Json[] {
  const leaf = LEAVES.get(schema) ?? new Leaf(schema, { texts: [], numbers: [] });
  LEAVES.set(schema, leaf);
  const values: Json[] = [];
  for (let at = 0; at < MOST_CANDIDATES && values.length < MOST_REFUSALS; at++) {
    const value = leaf.nth(at);
    if (value === undefined) break;
    if (!taken.has(value)) values.push(value);
  }
  return values;
}

/** The texts and numbers of a value. Two items of each list are enough to show which field is read. */
function* scalarsIn(value: Json | undefined, path: FieldPath): Generator<[FieldPath, string | number]> {
  if (typeof value === 'number' || (typeof value === 'string' && value !== '')) yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  const members = Array.isArray(value) ? [...value.slice(0, 2).entries()] : Object.entries(value);
  for (const [step, member] of members) yield* scalarsIn(member, [...path, step]);
}

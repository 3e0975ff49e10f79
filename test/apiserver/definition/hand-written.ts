const hosts = (bounds = {}, item = {}) => ({ type: 'array', items: { type: 'string', ...item }, ...bounds });
const ruled = (schema, rule, more = {}) => ({ ...schema, 'x-kubernetes-validations': [{ rule, ...more }] });
const spec = (field) => ({ type: 'object', properties: { field } });
const DISTINCT = 'self.all(a, self.exists_one(b, a == b))';
const INTEGER = { type: 'integer' };
const PAIR = { type: 'object', properties: { low: INTEGER, high: { ...INTEGER, default: 1 } } };

/** Words of the refusal, a `spec` that the API server refuses, and one like it that the server accepts. */
export const TWINS: [string, object, object][] = [
  ['times the cost', spec(ruled(hosts(), DISTINCT)), spec(ruled(hosts({ maxItems: 20 }, { maxLength: 63 }), DISTINCT))],
  ['no field "lo"', spec(ruled(PAIR, 'self.lo < 1')), spec(ruled(PAIR, 'self.low < 1', { message: null }))],
  ['does not apply', spec(ruled(INTEGER, "self == '1'")), ruled(spec(INTEGER), 'self == oldSelf')],
  ['not valid CEL', spec(ruled(INTEGER, 'self ==')), spec(ruled(INTEGER, 'self == 1'))],
  [
    'which old item',
    spec({ type: 'array', maxItems: 5, items: ruled(INTEGER, 'self == oldSelf') }),
    spec(ruled(hosts({ maxItems: 5 }, { maxLength: 5 }), 'self == oldSelf')),
  ],
  [
    'The default is not',
    spec({ ...INTEGER, minimum: 1, default: 0 }),
    spec(ruled({ ...PAIR, default: {} }, '!has(self.high)')),
  ],
  [
    'has no type',
    spec({}),
    spec({ type: 'object', required: ['a'], properties: { a: { ...INTEGER, nullable: true } }, default: { a: null } }),
  ],
];

/** The API server accepts these, and Airframe cannot tell. */
export const UNJUDGED = [spec(ruled(PAIR, '[?self.?low].size() < 2')), spec(ruled(INTEGER, '[].all(x, x > self)'))];

export const xrdWith = (spec) => ({
  apiVersion: 'apiextensions.crossplane.io/v2',
  kind: 'CompositeResourceDefinition',
  metadata: { name: 'racks.example.org' },
  spec: {
    group: 'example.org',
    names: { kind: 'Rack', plural: 'racks' },
    versions: [
      {
        name: 'v1',
        served: true,
        referenceable: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
      },
    ],
  },
});

// Compositions of patches, to adopt.
export const GROUP = 'sites.example.org';

const text = { type: 'string' };
const map = { type: 'object', additionalProperties: text };

export function xrd(kind: string, spec: object, status: object = {}, more: object = {}): any {
  const plural = `${kind.toLowerCase()}s`;
  const properties = { spec: { type: 'object', ...spec }, status: { type: 'object', properties: status } };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      names: { kind, plural },
      ...more,
      versions: [
        { name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { type: 'object', properties } } },
      ],
    },
  };
}

export type Mode = 'function' | 'resources';

export function composition(name: string, kind: string, mode: Mode, input: object, more: object = {}): any {
  const step = {
    step: 'patch',
    functionRef: { name: 'function-patch-and-transform' },
    input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', ...input },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name, labels: { mode } },
    spec: {
      compositeTypeRef: { apiVersion: `${GROUP}/v1`, kind },
      ...(mode === 'function' ? { mode: 'Pipeline', pipeline: [step] } : input),
      ...more,
    },
  };
}

export const part = (name: string, forProvider: object, patches: object[], more: object = {}) => ({
  name,
  base: { apiVersion: 'cloud.example.org/v1', kind: 'Part', spec: { forProvider } },
  patches,
  ...more,
});

export const from = (fromFieldPath: string, to: string, ...transforms: object[]) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath,
  toFieldPath: /^(metadata|spec)\./.test(to) ? to : `spec.forProvider.${to}`,
  ...(transforms.length > 0 && { transforms }),
});
export const report = (fromFieldPath: string, toFieldPath: string, ...transforms: object[]) => ({
  ...from(fromFieldPath, toFieldPath, ...transforms),
  type: 'ToCompositeFieldPath',
  toFieldPath,
});
export const required = (patch: object) => ({ ...patch, policy: { fromFieldPath: 'Required' } });
export const string = (type: string, settings: object) => ({ type: 'string', string: { type, ...settings } });
export const fmt = (format: string) => string('Format', { fmt: format });
const convert = (toType: string) => ({ type: 'convert', convert: { toType } });
const combine = (to: string, format: string, ...sources: string[]) => ({
  type: 'CombineFromComposite',
  toFieldPath: to,
  combine: {
    strategy: 'string',
    string: { fmt: format },
    variables: sources.map((fromFieldPath) => ({ fromFieldPath })),
  },
});

export const SITE = xrd(
  'Site',
  {
    required: ['size'],
    properties: {
      size: { type: 'string', enum: ['small', 'large'] },
      region: { type: 'string', default: 'eu-west-1' },
      disk: { type: 'integer', default: 20 },
      note: text,
      zones: { type: 'array', items: text },
      tags: map,
      extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
      unused: text,
    },
  },
  { networkId: text, account: text, subnetIds: { type: 'array', items: text } },
  { claimNames: { kind: 'SiteClaim', plural: 'siteclaims' }, connectionSecretKeys: ['password', 'port', 'host'] },
);

/** What platforms usually do. */
export function site(mode: Mode): any {
  const common = { type: 'PatchSet', patchSetName: 'common' };
  const subnet = (at: number) =>
    part(`subnet-${at}`, { zone: 'a' }, [
      common,
      from(`spec.zones[${at}]`, 'zone'),
      required(from('status.networkId', 'networkId')),
      report('status.atProvider.id', `status.subnetIds[${at}]`),
    ]);
  const server = part(
    'server',
    { disk: 10, rules: [{ port: 1 }, { port: 2 }] },
    [
      common,
      from('spec.size', 'class', { type: 'map', map: { small: 't.small', large: 't.large' } }),
      from('spec.disk', 'disk', { type: 'math', math: { type: 'Multiply', multiply: 2 } }),
      from('spec.note', 'notes.first'),
      from('status.subnetIds[1]', 'subnetId'),
      from('metadata.uid', 'spec.writeConnectionSecretToRef.name', fmt('%s-server')),
      from('spec.writeConnectionSecretToRef.namespace', 'spec.writeConnectionSecretToRef.namespace'),
      combine(
        'metadata.annotations[crossplane.io/external-name]',
        '%s-%s',
        'spec.claimRef.namespace',
        'spec.claimRef.name',
      ),
    ],
    {
      readinessChecks: [{ type: 'MatchString', fieldPath: 'status.atProvider.state', matchString: 'Running' }],
      connectionDetails: [
        { name: 'password', type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'attribute.password' },
        { name: 'host', type: 'FromFieldPath', fromFieldPath: 'status.atProvider.address' },
        { name: 'port', type: 'FromValue', value: '5432' },
      ],
    },
  );
  const network = part('network', {}, [
    common,
    from('spec.tags', 'tags'),
    from('metadata.name', 'tags.Name'),
    report('status.atProvider.id', 'status.networkId'),
    report('status.atProvider.arn', 'status.account', string('Regexp', { regexp: { match: '::(\\d+):', group: 1 } })),
  ]);
  const patchSets = [
    {
      name: 'common',
      patches: [from('spec.region', 'region'), from('spec.region', 'spec.providerConfigRef.name', fmt('aws-%s'))],
    },
  ];
  const input = { patchSets, resources: [server, subnet(0), subnet(1), network] };
  return composition(`site-${mode}`, 'Site', mode, input, { writeConnectionSecretsToNamespace: 'secrets' });
}

/** The other types of transform, policy and path. */
export function rarities(mode: Mode): any {
  const merging = (patch: object, keepMapValues: boolean, appendSlice: boolean) => ({
    ...patch,
    policy:
      mode === 'function'
        ? { toFieldPath: `${keepMapValues ? '' : 'Force'}MergeObjects${appendSlice ? 'AppendArrays' : ''}` }
        : { mergeOptions: { keepMapValues, appendSlice } },
  });
  const conversions = 'ToUpper ToLower ToJson ToBase64 ToSha1 ToSha256 ToSha512 ToAdler32'.split(' ');
  const literal = { type: 'literal', literal: 'example', result: { a: 1 } };
  const resources = [
    part('texts', {}, [
      ...conversions.map((name) => from('spec.note', name, string('Convert', { convert: name }))),
      from('spec.note', 'back', ...['ToBase64', 'FromBase64'].map((name) => string('Convert', { convert: name }))),
      from('spec.region', 'trimmed', string('TrimPrefix', { trim: 'eu-' }), string('TrimSuffix', { trim: '-1' })),
      from('spec.zones', 'joined', string('Join', { join: { separator: ',' } })),
      ...['%d', '%v', '%05.1f%%', 'none', '%s %s'].map((format, at) =>
        from('spec.disk', `formats[${at}]`, fmt(format)),
      ),
      from('spec.disk', 'gibibytes', convert('int64'), fmt('%dGi')),
      combine('spec.forProvider.twice', '%[2]s/%[1]s/%[2]s', 'spec.size', 'spec.region'),
    ]),
    part('numbers', {}, [
      from('spec.disk', 'least', { type: 'math', math: { type: 'ClampMin', clampMin: 10 } }),
      from('spec.disk', 'most', { type: 'math', math: { type: 'ClampMax', clampMax: 10 } }),
      from('spec.disk', 'again', convert('string'), convert('int64')),
      from('spec.size', 'flag', { type: 'map', map: { small: 'false', large: 'True' } }, convert('bool')),
    ]),
    part('choices', {}, [
      from('spec.note', 'literal', { type: 'match', match: { patterns: [literal], fallbackValue: 'other' } }),
      from('spec.region', 'pattern', {
        type: 'match',
        match: { patterns: [{ type: 'regexp', regexp: '^eu-', result: 'Europe' }], fallbackTo: 'Input' },
      }),
    ]),
    part(
      'merges',
      { kept: { a: 'base' }, forced: { a: 'base' }, zones: ['example'], rules: [{ at: '' }, { at: '' }], unset: null },
      [
        merging(from('spec.tags', 'kept'), true, false),
        merging(from('spec.tags', 'forced'), false, false),
        merging(from('spec.zones', 'zones'), false, true),
        from('spec.region', 'rules[*].at'),
        from('spec.note', 'unset'),
        from('spec.note', 'gaps[1].name'),
        from('spec.zones[0]', 'gaps[3].name'),
        from('spec.extra.deep[0].name', 'freeForm'),
        from('metadata.labels', 'metadata.labels'),
      ],
    ),
    part(
      'needs/note',
      {},
      [
        required(from('spec.note', 'note')),
        from('spec.note', 'metadata.name', string('Convert', { convert: 'ToSha1' })),
      ],
      {
        readinessChecks: [{ type: 'None' }],
      },
    ),
    part('own-status', {}, [report('status.atProvider.id', 'status.networkId'), from('status.networkId', 'self')], {
      readinessChecks: [{ type: 'MatchCondition', matchCondition: { type: 'Synced', status: 'True' } }],
    }),
  ];
  return composition(`rarities-${mode}`, 'Site', mode, { resources });
}

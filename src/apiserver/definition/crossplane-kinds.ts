// The schemas of Crossplane 2's own Composition and XRD, against which the API server checks what `dist/` holds.
import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import { formatPath, type JsonObject } from '../../core/model/json.js';
import { versionOf, type Composition, type Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { admit, kindSchemasOf, type KindSchema } from '../schema/index.js';
import { withoutMisspeltRequired } from '../schema/problem.js';

type Fields = Record<string, OpenApiSchema>;

const TEXT: OpenApiSchema = { type: 'string' };
const FLAG: OpenApiSchema = { type: 'boolean' };
const TEXTS: OpenApiSchema = { type: 'array', items: TEXT };
const TEXT_MAP: OpenApiSchema = { type: 'object', additionalProperties: TEXT };
const ANY_MAP: OpenApiSchema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

const choice = (...values: string[]): OpenApiSchema => ({ type: 'string', enum: values });
const list = (items: OpenApiSchema): OpenApiSchema => ({ type: 'array', items });

function object(required: Fields, optional: Fields = {}, ...rules: [rule: string, message: string][]): OpenApiSchema {
  return {
    type: 'object',
    required: Object.keys(required),
    properties: { ...required, ...optional },
    'x-kubernetes-validations': rules.map(([rule, message]) => ({ rule, message })),
  };
}

function keyedBy(key: string, items: OpenApiSchema): OpenApiSchema {
  return { ...list(items), 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': [key] };
}

const NAMED = object({ name: TEXT });
const TYPE = { apiVersion: TEXT, kind: TEXT };
const REQUIREMENT = { requirementName: TEXT, ...TYPE };

const STEP = object(
  { step: TEXT, functionRef: NAMED },
  {
    input: { ...object(TYPE), ...ANY_MAP },
    credentials: keyedBy(
      'name',
      object({ name: TEXT, source: choice('Secret'), secretRef: object({ name: TEXT, namespace: TEXT }) }),
    ),
    requirements: object(
      {},
      {
        requiredResources: keyedBy(
          'requirementName',
          object(REQUIREMENT, { name: TEXT, namespace: TEXT, matchLabels: TEXT_MAP }, [
            '!(has(self.name) && has(self.matchLabels))',
            'A required resource has either a name or matchLabels.',
          ]),
        ),
        requiredSchemas: keyedBy('requirementName', object(REQUIREMENT)),
      },
    ),
  },
);

const COMPOSITION = object(
  { compositeTypeRef: object(TYPE), pipeline: { ...keyedBy('step', STEP), minItems: 1, maxItems: 99 } },
  { mode: choice('Pipeline'), writeConnectionSecretsToNamespace: TEXT },
);

const NAMES = object(
  { kind: TEXT, plural: TEXT },
  { singular: TEXT, listKind: TEXT, shortNames: TEXTS, categories: TEXTS },
);

const VERSION = object(
  { name: TEXT, served: FLAG, referenceable: FLAG },
  {
    deprecated: FLAG,
    deprecationWarning: { ...TEXT, maxLength: 256 },
    schema: object({}, { openAPIV3Schema: ANY_MAP }),
    additionalPrinterColumns: list(
      object(
        {
          name: TEXT,
          type: choice('string', 'integer', 'number', 'boolean', 'date'),
          jsonPath: { ...TEXT, pattern: '^\\.' },
        },
        { description: TEXT, format: TEXT, priority: { type: 'integer' } },
      ),
    ),
    subresources: object(
      {},
      { scale: object({ specReplicasPath: TEXT, statusReplicasPath: TEXT }, { labelSelectorPath: TEXT }) },
    ),
  },
);

const XRD_SETTINGS: Fields = {
  conversion: object({ strategy: choice('Webhook'), webhook: ANY_MAP }),
  defaultCompositeDeletePolicy: choice('Background', 'Foreground'),
  defaultCompositionRef: NAMED,
  defaultCompositionRevisionSelector: object(
    {},
    { matchLabels: TEXT_MAP, matchExpressions: list(object({ key: TEXT, operator: TEXT }, { values: TEXTS })) },
  ),
  defaultCompositionUpdatePolicy: choice('Automatic', 'Manual'),
  enforcedCompositionRef: NAMED,
  metadata: object({}, { labels: TEXT_MAP, annotations: TEXT_MAP }),
  claimNames: NAMES,
  connectionSecretKeys: TEXTS,
};

function xrdSpec(...scopes: string[]): OpenApiSchema {
  return object({ group: TEXT, names: NAMES, versions: list(VERSION) }, { ...XRD_SETTINGS, scope: choice(...scopes) });
}

function kindsOf(kind: string, specs: Fields): KindSchema[] {
  const versions = Object.entries(specs).map(([name, spec]) => {
    const openAPIV3Schema = object({ spec }, { ...TYPE, metadata: { type: 'object' }, status: ANY_MAP });
    return { name, served: true, storage: false, schema: { openAPIV3Schema } };
  });
  const [group, plural] = ['apiextensions.crossplane.io', `${kind.toLowerCase()}s`];
  return kindSchemasOf({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, names: { kind, plural }, scope: 'Cluster', versions },
  });
}

const KINDS = [
  ...kindsOf('Composition', { v1: COMPOSITION }),
  ...kindsOf('CompositeResourceDefinition', {
    v1: xrdSpec('LegacyCluster', 'Namespaced', 'Cluster'),
    v2: xrdSpec('Namespaced', 'Cluster'),
  }),
];

/** Why the API server would refuse a Composition or an XRD itself. Its name has a check of its own. */
export function objectRefusals(document: Located<Xrd | Composition>, where: readonly string[]): Finding[] {
  const { apiVersion, kind } = document.value;
  const code = kind === 'Composition' ? 'invalid-composition' : 'invalid-xrd';
  const verdict = `The API server would refuse this ${kind === 'Composition' ? kind : 'XRD'}.`;
  const served = KINDS.filter((each) => each.kind === kind);
  const schema = served.find((each) => each.apiVersion === apiVersion);
  const unserved = {
    path: ['apiVersion'],
    message: `Crossplane 2 does not serve it as ${versionOf(apiVersion)}.`,
    expected: served.map((each) => each.apiVersion).join(' or '),
    found: undefined,
    fix: undefined,
  };
  const problems = schema
    ? withoutMisspeltRequired(admit(schema, document.value as unknown as JsonObject).problems)
    : [unserved];
  return problems
    .filter(({ path }) => formatPath(path) !== 'metadata.name')
    .map(({ path, message, found, expected, fix }) => ({
      code,
      severity: 'error',
      ...document.locate(path),
      where,
      field: formatPath(path),
      message: `${verdict} ${message}`,
      found,
      expected,
      fix,
    }));
}

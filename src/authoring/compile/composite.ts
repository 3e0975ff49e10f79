import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { AnyContract } from '../contract/index.js';
import { objectSchema, STRING, STRING_MAP } from './schema-paths.js';

const texts = (...names: readonly string[]): OpenApiSchema =>
  objectSchema(Object.fromEntries(names.map((name) => [name, STRING])));

const SELECTION = {
  compositionRef: texts('name'),
  compositionRevisionRef: texts('name'),
  compositionSelector: objectSchema({ matchLabels: STRING_MAP }),
  compositionRevisionSelector: objectSchema({ matchLabels: STRING_MAP }),
  compositionUpdatePolicy: STRING,
};

const LEGACY = {
  ...SELECTION,
  claimRef: texts('apiVersion', 'kind', 'name', 'namespace'),
  writeConnectionSecretToRef: texts('name', 'namespace'),
};

/** The schema of `variant.composite`: the contract's fields, and those of Kubernetes and Crossplane that can be read. */
export function compositeSchema({
  scope,
  specSchema,
  statusSchema,
}: Pick<AnyContract, 'scope' | 'specSchema' | 'statusSchema'>): OpenApiSchema {
  const own = scope === 'LegacyCluster' ? LEGACY : { crossplane: objectSchema(SELECTION, []) };
  const always = texts('name', 'uid', 'creationTimestamp').properties;
  const sometimes = { namespace: STRING, generateName: STRING, labels: STRING_MAP, annotations: STRING_MAP };
  const properties = {
    apiVersion: STRING,
    kind: STRING,
    metadata: objectSchema({ ...always, ...sometimes }, Object.keys(always ?? {})),
    spec: { ...specSchema, properties: { ...specSchema.properties, ...own } },
    status: statusSchema,
  };
  return objectSchema(properties, ['apiVersion', 'kind', 'metadata', 'spec']);
}

import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { formatPath, isJsonObject, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { Crd } from '../../core/model/objects.js';
import { DNS_1035_LABEL, DNS_SUBDOMAIN } from '../../core/model/names.js';

export const CRD_API_VERSION = 'apiextensions.k8s.io/v1';

/** The API server refuses a CRD in a `k8s.io` group without it. */
const APPROVAL = 'api-approved.kubernetes.io';
const KIND = { test: (kind: string) => /^[\w-]+$/.test(kind) && DNS_1035_LABEL.test(kind.toLowerCase()) };
const GROUP = { test: (group: string) => group === '' || DNS_SUBDOMAIN.test(group) };
/** Every type below a field repeats the field's path in its name. */
const LONGEST_PATH = 2000;
const TYPES: readonly Json[] = ['object', 'array', 'string', 'integer', 'number', 'boolean'];

export type Locate = (path: FieldPath) => Pick<Finding, 'file' | 'line' | 'column'>;
type Refuse = (path: FieldPath, found: Json | undefined, expected: string) => never;

interface Reporter {
  readonly refuse: Refuse;
  readonly warn: (path: FieldPath, found: Json, expected: string) => void;
}

/** The keywords that a schema can do without, by the values that they take. */
const LESSER_KEYWORDS: readonly (readonly [expected: string, test: (value: Json) => boolean, keywords: string])[] = [
  ['a number', (value) => typeof value === 'number', 'maximum minimum multipleOf'],
  ['a whole number', Number.isInteger, 'maxLength minLength maxItems minItems maxProperties minProperties'],
  [
    'a string',
    (value) => typeof value === 'string',
    'pattern format title x-kubernetes-list-type x-kubernetes-map-type',
  ],
  [
    'true or false',
    (value) => typeof value === 'boolean',
    'nullable exclusiveMaximum exclusiveMinimum uniqueItems x-kubernetes-int-or-string ' +
      'x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource',
  ],
  [
    'a list of field names',
    (value) => Array.isArray(value) && value.every((name) => typeof name === 'string'),
    'x-kubernetes-list-map-keys',
  ],
];
const VALUES_OF = new Map(
  LESSER_KEYWORDS.flatMap(([expected, test, keywords]) =>
    keywords.split(' ').map((name) => [name, { expected, test }]),
  ),
);

/** `<plural>.<group>`, which also names the kind's files. */
function crdName(plural: string, group: string): string {
  return group === '' ? plural : `${plural}.${group}`;
}

export function groupOfCrd(name: string): string {
  return name.replace(/^[^.]*\.?/, '');
}

/**
 * A CRD without what a cluster or a tool added to it. Its names become file names and its schema becomes code, so
 * whatever they rest on is checked here. It adds to `warnings`.
 */
export function checkedCrd(value: Json, locate: Locate, warnings: Finding[] = []): Crd {
  const refuse: Refuse = (path, found, expected) => {
    throw new InputError({
      code: 'invalid-crd',
      ...locate(path),
      field: formatPath(path),
      message: 'This CustomResourceDefinition cannot be imported.',
      found: found === undefined ? 'nothing' : JSON.stringify(found).slice(0, 80),
      expected,
      fix: 'Correct the file, or import the CRD as a cluster serves it: kubectl get crd NAME -o yaml | airframe import -',
    });
  };
  const warn: Reporter['warn'] = (path, found, expected) => {
    warnings.push({
      code: 'invalid-keyword',
      severity: 'warning',
      ...locate(path),
      field: formatPath(path),
      message: 'This keyword has a value of the wrong type. It is left out, so Airframe does not check what it states.',
      found: JSON.stringify(found).slice(0, 80),
      expected,
      fix: 'Correct the file and import it again. An API server refuses the CRD as it is.',
    });
  };
  const text = (path: FieldPath, format: Pick<RegExp, 'test'>, expected: string): string => {
    const found = valueAt(value, path);
    return typeof found === 'string' && format.test(found) ? found : refuse(path, found, expected);
  };

  text(['apiVersion'], /^apiextensions\.k8s\.io\/v1$/, `${CRD_API_VERSION}; Kubernetes 1.22 removed v1beta1`);
  const group = text(['spec', 'group'], GROUP, 'a domain name in lower case');
  const plural = text(['spec', 'names', 'plural'], DNS_1035_LABEL, 'lower-case letters, digits and hyphens');
  text(['spec', 'names', 'kind'], KIND, 'letters, digits and hyphens, with a letter first');
  text(['spec', 'scope'], /^(Namespaced|Cluster)$/, 'Namespaced or Cluster');

  const versions = valueAt(value, ['spec', 'versions']);
  if (!Array.isArray(versions) || versions.length === 0) return refuse(['spec', 'versions'], versions, 'a version');
  const seen = new Set<string>();
  for (const at of versions.keys()) {
    const path = ['spec', 'versions', at];
    const name = text([...path, 'name'], DNS_1035_LABEL, 'a name such as v1beta1');
    if (seen.has(name)) refuse([...path, 'name'], name, 'each version once');
    seen.add(name);
    const served = valueAt(value, [...path, 'served']);
    if (typeof served !== 'boolean') refuse([...path, 'served'], served, 'true or false');
    const columns = valueAt(value, [...path, 'additionalPrinterColumns']) ?? [];
    if (!Array.isArray(columns) || !columns.every(isJsonObject)) {
      refuse([...path, 'additionalPrinterColumns'], columns, 'a list of columns');
    }
    const schemaPath = [...path, 'schema', 'openAPIV3Schema'];
    checkSchema(valueAt(value, schemaPath), schemaPath, { refuse, warn });
  }

  const approval = valueAt(value, ['metadata', 'annotations', APPROVAL]);
  return {
    apiVersion: CRD_API_VERSION,
    kind: 'CustomResourceDefinition',
    metadata: {
      name: crdName(plural, group),
      ...(typeof approval === 'string' && { annotations: { [APPROVAL]: approval } }),
    },
    spec: valueAt(value, ['spec']) as unknown as Crd['spec'],
  };
}

function checkSchema(schema: Json | undefined, path: FieldPath, reporter: Reporter): void {
  const { refuse } = reporter;
  if (!isJsonObject(schema)) return refuse(path, schema, 'a schema');
  if (path.join('.').length > LONGEST_PATH) {
    return refuse(path.slice(0, 5), `…${path.join('.').slice(-70)}`, `paths of at most ${LONGEST_PATH} characters`);
  }
  for (const [keyword, value] of Object.entries(schema)) {
    const values = VALUES_OF.get(keyword);
    // The API server reads a keyword with no value as absent.
    if (value === null) delete schema[keyword];
    else if (values && !values.test(value)) {
      reporter.warn([...path, keyword], value, values.expected);
      delete schema[keyword];
    } else checkKeyword(keyword, value, [...path, keyword], reporter);
  }
}

function checkKeyword(keyword: string, value: Json, path: FieldPath, reporter: Reporter): void {
  const { refuse } = reporter;
  switch (keyword) {
    case '$ref':
      return refuse(path, value, 'the schema written out, because a CRD cannot hold references');
    case 'type':
      return TYPES.includes(value) ? undefined : refuse(path, value, `one of ${JSON.stringify(TYPES)}`);
    case 'description':
      return typeof value === 'string' ? undefined : refuse(path, value, 'a string');
    case 'enum':
      return Array.isArray(value) ? undefined : refuse(path, value, 'a list');
    case 'required':
      if (Array.isArray(value) && value.every((name) => typeof name === 'string')) return;
      return refuse(path, value, 'a list of field names');
    case 'x-kubernetes-validations':
      if (Array.isArray(value) && value.every((rule) => typeof valueAt(rule, ['rule']) === 'string')) return;
      return refuse(path, value, 'a list of rules');
    case 'properties':
      if (!isJsonObject(value)) return refuse(path, value, 'a map of schemas');
      return Object.entries(value).forEach(([name, child]) => checkSchema(child, [...path, name], reporter));
    case 'allOf':
    case 'anyOf':
    case 'oneOf':
      if (!Array.isArray(value)) return refuse(path, value, 'a list of schemas');
      return value.forEach((child, at) => checkSchema(child, [...path, at], reporter));
    case 'additionalProperties':
      return typeof value === 'boolean' ? undefined : checkSchema(value, path, reporter);
    case 'items':
    case 'not':
      return checkSchema(value, path, reporter);
  }
}

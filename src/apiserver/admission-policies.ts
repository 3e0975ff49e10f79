// What the ValidatingAdmissionPolicies of a cluster say about one write.
import { listOf, mapOf, textOf, valueAt, type Json, type JsonObject } from '../core/model/json.js';
import { groupOf, labelsOf, nameOf, namespaceOf, versionOf, type Manifest } from '../core/model/objects.js';
import { evaluateCel } from './schema/index.js';

/** A creation has only `object`, and a deletion only `oldObject`. */
export interface Write {
  readonly object?: Manifest;
  readonly oldObject?: Manifest;
  readonly plural: string;
  readonly username: string;
  /** The Namespace that the object is in, if it is known. */
  readonly namespace?: Manifest;
}

/** A policy that refuses a write, or one of which Airframe cannot tell whether it does. */
export interface Objection {
  readonly policy: string;
  readonly isCertain: boolean;
  readonly message: string;
}

/** The policies among `objects` that are bound to deny, each as a function that judges a write. */
export function denyingPolicies(objects: readonly Manifest[]): ((write: Write) => Objection | undefined)[] {
  const ofKind = (kind: string): Manifest[] => objects.filter((object) => object.kind === kind);
  const policies = ofKind('ValidatingAdmissionPolicy');
  return ofKind('ValidatingAdmissionPolicyBinding').flatMap((binding) => {
    const { policyName, validationActions, matchResources } = mapOf(binding.spec);
    const policy = policies.find((it) => nameOf(it) === policyName);
    if (!policy || !listOf(validationActions).includes('Deny')) return [];
    return (write: Write): Objection | undefined => {
      const spec = mapOf(policy.spec);
      const matched = [spec.matchConstraints, matchResources].map((match) => matches(mapOf(match), write));
      if (matched.includes(false)) return undefined;
      const objection = spec.paramKind === undefined ? validate(spec, write) : unknown('It reads parameters.');
      const isSure = !matched.includes(undefined);
      return objection && { policy: nameOf(policy), ...(isSure ? objection : unknown(UNKNOWN_LABELS)) };
    };
  });
}

const UNKNOWN_LABELS = 'It depends on the labels of a namespace that is not in dist/.';
const unknown = (message: string): Omit<Objection, 'policy'> => ({ isCertain: false, message });

function operationOf({ object, oldObject }: Write): string {
  return object && oldObject ? 'UPDATE' : object ? 'CREATE' : 'DELETE';
}

/** Undefined if that depends on a namespace that is not known. */
function matches(match: JsonObject, write: Write): boolean | undefined {
  const states = [write.object ?? [], write.oldObject ?? []].flat();
  const subject = states[0] as Manifest;
  const isNamespaced = namespaceOf(subject) !== '';
  const fits = (rule: Json, anyVersion: boolean): boolean => {
    const { apiGroups, apiVersions, operations, resources, resourceNames, scope = '*' } = mapOf(rule);
    const has = (list: Json | undefined, value: string): boolean =>
      listOf(list).some((it) => it === value || it === '*' || it === '*/*');
    return (
      has(apiGroups, groupOf(subject.apiVersion)) &&
      (anyVersion || has(apiVersions, versionOf(subject.apiVersion))) &&
      has(operations, operationOf(write)) &&
      has(resources, write.plural) &&
      (listOf(resourceNames).length === 0 || has(resourceNames, nameOf(subject))) &&
      (scope === '*' || (scope === 'Namespaced') === isNamespaced)
    );
  };
  const some = (rules: Json | undefined): boolean =>
    listOf(rules).some((it) => fits(it, match.matchPolicy !== 'Exact'));
  if (some(match.excludeResourceRules) || (listOf(match.resourceRules).length > 0 && !some(match.resourceRules)))
    return false;
  if (!states.some((state) => selects(match.objectSelector, labelsOf(state)))) return false;
  if (!isNamespaced || Object.keys(mapOf(match.namespaceSelector)).length === 0) return true;
  const name = { 'kubernetes.io/metadata.name': namespaceOf(subject) };
  return write.namespace && selects(match.namespaceSelector, { ...labelsOf(write.namespace), ...name });
}

function selects(selector: Json | undefined, labels: JsonObject): boolean {
  const { matchLabels, matchExpressions } = mapOf(selector);
  return (
    Object.entries(mapOf(matchLabels)).every(([key, value]) => valueAt(labels, [key]) === value) &&
    listOf(matchExpressions).every((expression) => {
      const { key, operator, values } = mapOf(expression);
      const value = valueAt(labels, [textOf(key)]);
      const isIn = value !== undefined && listOf(values).includes(value);
      if (operator === 'In' || operator === 'NotIn') return isIn === (operator === 'In');
      return (value !== undefined) === (operator === 'Exists');
    })
  );
}

function validate(spec: JsonObject, write: Write): Omit<Objection, 'policy'> | undefined {
  const { object = null, oldObject = null, namespace = null, plural, username } = write;
  const subject = (object ?? oldObject) as Manifest;
  const type = { group: groupOf(subject.apiVersion), version: versionOf(subject.apiVersion) };
  const request = {
    operation: operationOf(write),
    name: nameOf(subject),
    namespace: namespaceOf(subject),
    kind: { ...type, kind: subject.kind },
    resource: { ...type, resource: plural },
    userInfo: { username, groups: ['system:serviceaccounts', 'system:authenticated'] },
    dryRun: false,
  };
  const variables: Record<string, Json> = {};
  const evaluate = (entry: Json): { value?: Json; error?: string } =>
    evaluateCel(textOf(mapOf(entry).expression), { object, oldObject, namespaceObject: namespace, request, variables });
  const conditions = listOf(spec.matchConditions).map(evaluate);
  if (conditions.some(({ value }) => value === false)) return undefined;
  // The server computes a variable only when it is read, so one that fails matters only to what reads it.
  for (const variable of listOf(spec.variables)) {
    const { value } = evaluate(variable);
    if (value !== undefined) variables[textOf(mapOf(variable).name)] = value;
  }
  const results = listOf(spec.validations).map((validation) => ({ ...evaluate(validation), ...mapOf(validation) }));
  const errorIn = (some: readonly { error?: string }[]): string | undefined => some.find((it) => it.error)?.error;
  const failed = errorIn(conditions) === undefined ? results.find(({ value }) => value === false) : undefined;
  if (failed) {
    const { message, expression } = mapOf(failed);
    return { isCertain: true, message: textOf(message) || `This does not hold: ${textOf(expression)}` };
  }
  const error = errorIn([...conditions, ...results]);
  return error === undefined ? undefined : unknown(`An expression ended in an error: ${error}`);
}

import type { Json, JsonObject } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { rulesFor, type GroupResource } from '../products.js';
import type { Settings } from '../settings.js';
import { syncAnnotations, WAVE } from '../sync.js';

export interface AdmissionPolicy {
  readonly name: string;
  readonly resources: readonly GroupResource[];
  readonly operations: readonly ('CREATE' | 'UPDATE' | 'DELETE')[];
  readonly namespaceSelector?: JsonObject;
  /** CEL: a call for which one of these holds is let through unchecked. */
  readonly exempt?: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
  readonly validations: readonly {
    readonly expression: string;
    readonly message: string;
    readonly messageExpression?: string;
  }[];
  /** The validations run once for each object of this kind in the call's namespace, as `params`. */
  readonly forEach?: { readonly apiVersion: string; readonly kind: string };
  readonly syncOptions?: readonly string[];
}

// A controller manager without accounts for its controllers acts under its own name.
const CONTROLLER_MANAGER = 'system:kube-controller-manager';
export const GARBAGE_COLLECTOR = ['system:serviceaccount:kube-system:generic-garbage-collector', CONTROLLER_MANAGER];
export const NAMESPACE_CONTROLLER = 'system:serviceaccount:kube-system:namespace-controller';

export function crossplaneUser({ crossplaneNamespace }: Settings): string {
  return `system:serviceaccount:${crossplaneNamespace}:crossplane`;
}

/** JSON's strings, numbers and lists are CEL's too. */
export function literal(value: Json | readonly Json[]): string {
  return JSON.stringify(value);
}

export function userIn(users: readonly string[]): string {
  return `request.userInfo.username in ${literal(users)}`;
}

export function breakGlass({ policies }: Settings): string[] {
  const groups = policies?.breakGlass ?? [];
  return groups.length > 0 ? [`request.userInfo.?groups.orValue([]).exists(group, group in ${literal(groups)})`] : [];
}

/** An optional: the value at `path` under the `spec` of `root`. Indexing reaches keys that are no CEL names. */
export function specField(root: string, path: readonly string[]): string {
  return `dyn(${root}).?spec${path.map((key) => `[?${literal(key)}]`).join('')}`;
}

/** A policy and its binding. Atomic fields are written in full, since a default in one would show as drift. */
export function admissionManifests(policy: AdmissionPolicy): Manifest[] {
  const { resources, operations, namespaceSelector = {}, exempt = [], variables = {}, forEach } = policy;
  const name = `airframe-${policy.name}`;
  // A policy whose parameter kind is not served yet refuses everything that it matches.
  const annotations = syncAnnotations(forEach ? WAVE.compositions : WAVE.groundwork, policy.syncOptions);
  const object = (kind: string, spec: JsonObject): Manifest => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name, annotations },
    spec,
  });
  const named = Object.entries(variables).map(([variable, expression]) => ({ name: variable, expression }));
  return [
    object('ValidatingAdmissionPolicy', {
      failurePolicy: 'Fail',
      ...(forEach && { paramKind: { ...forEach } }),
      matchConstraints: {
        matchPolicy: 'Equivalent',
        namespaceSelector,
        objectSelector: {},
        resourceRules: rulesFor(resources, { apiVersions: ['*'], operations: [...operations], scope: '*' }),
      },
      ...(exempt.length > 0 && { matchConditions: [{ name: 'not-exempt', expression: `!(${exempt.join(' ||\n')})` }] }),
      ...(named.length > 0 && { variables: named }),
      validations: policy.validations.map((validation) => ({ ...validation })),
    }),
    object('ValidatingAdmissionPolicyBinding', {
      policyName: name,
      ...(forEach && { paramRef: { selector: {}, parameterNotFoundAction: 'Allow' } }),
      validationActions: ['Deny'],
    }),
  ];
}

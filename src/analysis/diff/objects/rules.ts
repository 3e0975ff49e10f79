import { isPartial } from '../../../core/manifests/index.js';
import { mapOf } from '../../../core/model/json.js';
import { groupOf, hasLabels, nameOf, type Manifest } from '../../../core/model/objects.js';
import { APPLICATION_RULES, PROJECT_RULES } from './argo.js';
import { always, type FieldRule, type KindRules } from './change.js';
import { judgeSelectedLabel } from './compositions.js';
import { OTHER_GUARD_RULES, POLICY_BINDING_RULES, POLICY_RULES } from './guards.js';
import { textAt } from './lists.js';
import {
  ACTIVATION_RULES,
  IMAGE_CONFIG_RULES,
  PACKAGE_RULES,
  PROVIDER_CONFIG_RULES,
  RUNTIME_CONFIG_RULES,
  SECRET_RULES,
} from './packages.js';
import { NAMESPACE_RULES, ROLE_BINDING_RULES, ROLE_RULES } from './roles.js';

const SIMULATED = always('simulated', 'The contracts and the effects show what it does.');

/** A default that no Composition fits leaves every new request without a revision. */
const judgeDefaultRevision: FieldRule = ({ to }, { head }, { head: xrd }) => {
  const fits = (composition: Manifest): boolean =>
    textAt(composition, 'spec', 'compositeTypeRef', 'kind') === textAt(xrd, 'spec', 'names', 'kind') &&
    hasLabels(composition, mapOf(to));
  return to === undefined || head.ofKind('Composition').some(fits)
    ? SIMULATED()
    : { grade: 'undecided', message: 'No Composition has these labels, so a new request may find no revision to run.' };
};

const PRODUCT_RULES: KindRules = {
  added: SIMULATED,
  removed: SIMULATED,
  fields: {
    spec: SIMULATED,
    'spec.defaultCompositionRevisionSelector.matchLabels': judgeDefaultRevision,
    'spec.writeConnectionSecretsToNamespace': always(
      'not-judged',
      'Live requests keep their connection Secret where it is. New ones write it elsewhere, or write none.',
    ),
    'spec.publishConnectionDetailsWithStoreConfigRef': always(
      'not-judged',
      'Airframe does not simulate a secret store.',
    ),
  },
  label: ({ path: [, , key] }, all, object) =>
    (object.head.kind === 'Composition' && !String(key).startsWith('airframe/')
      ? judgeSelectedLabel(String(key), all, object)
      : undefined) ?? SIMULATED(),
};

const ENVIRONMENT_RULES: KindRules = {
  added: SIMULATED,
  removed: (config, { head }) =>
    head.pipelinesMention(JSON.stringify(nameOf(config)))
      ? { grade: 'in-use', message: 'A Composition reads it.' }
      : SIMULATED(),
  label: SIMULATED,
  rest: SIMULATED,
};

/** By API group and kind. `*` stands for any. */
const RULES = new Map<string, KindRules>([
  ['apiextensions.crossplane.io/CompositeResourceDefinition', PRODUCT_RULES],
  ['apiextensions.crossplane.io/Composition', PRODUCT_RULES],
  ['apiextensions.crossplane.io/EnvironmentConfig', ENVIRONMENT_RULES],
  ['apiextensions.crossplane.io/ManagedResourceActivationPolicy', ACTIVATION_RULES],
  ['pkg.crossplane.io/Provider', PACKAGE_RULES],
  ['pkg.crossplane.io/Function', PACKAGE_RULES],
  ['pkg.crossplane.io/Configuration', PACKAGE_RULES],
  ['pkg.crossplane.io/DeploymentRuntimeConfig', RUNTIME_CONFIG_RULES],
  ['pkg.crossplane.io/ImageConfig', IMAGE_CONFIG_RULES],
  ['*/ProviderConfig', PROVIDER_CONFIG_RULES],
  ['*/ClusterProviderConfig', PROVIDER_CONFIG_RULES],
  ['/Secret', SECRET_RULES],
  ['/Namespace', NAMESPACE_RULES],
  ['argoproj.io/Application', APPLICATION_RULES],
  ['argoproj.io/AppProject', PROJECT_RULES],
  ['rbac.authorization.k8s.io/Role', ROLE_RULES],
  ['rbac.authorization.k8s.io/ClusterRole', ROLE_RULES],
  ['rbac.authorization.k8s.io/RoleBinding', ROLE_BINDING_RULES],
  ['rbac.authorization.k8s.io/ClusterRoleBinding', ROLE_BINDING_RULES],
  ['admissionregistration.k8s.io/ValidatingAdmissionPolicy', POLICY_RULES],
  ['admissionregistration.k8s.io/ValidatingAdmissionPolicyBinding', POLICY_BINDING_RULES],
  ...[
    'admissionregistration.k8s.io/*',
    'protection.crossplane.io/*',
    'kyverno.io/*',
    'policies.kyverno.io/*',
    'constraints.gatekeeper.sh/*',
    'templates.gatekeeper.sh/*',
    'apiextensions.crossplane.io/Usage',
    'networking.k8s.io/NetworkPolicy',
    '/ResourceQuota',
    '/LimitRange',
  ].map((kind): [string, KindRules] => [kind, OTHER_GUARD_RULES]),
]);

export function rulesOf(object: Manifest): KindRules {
  const [group, kind] = [groupOf(object.apiVersion), object.kind];
  const rules = RULES.get(`${group}/${kind}`) ?? RULES.get(`${group}/*`) ?? RULES.get(`*/${kind}`) ?? {};
  // A patch of a kustomization is not simulated.
  return rules === PRODUCT_RULES && isPartial(object) ? {} : rules;
}

/** Whether it is an XRD or a Composition. */
export function isProductObject(object: Manifest): boolean {
  return rulesOf(object) === PRODUCT_RULES;
}

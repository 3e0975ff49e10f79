import { ALLOW_DELETION_ANNOTATION, protectedWhen } from '../../../core/model/protection.js';
import type { Finding } from '../../../core/findings/finding.js';
import { PROTECTED_WHEN_ANNOTATION } from '../../../core/model/conventions.js';
import { groupOf, referenceableVersion } from '../../../core/model/objects.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { isNamespaced, requestResource } from '../products.js';
import type { Settings } from '../settings.js';
import { KEEP } from '../sync.js';
import { crossplaneUser, GARBAGE_COLLECTOR, literal, specField, userIn, type AdmissionPolicy } from './admission.js';
import { TEAM_LABEL } from './roles.js';

const lifted = (root: string): string =>
  `${root}.metadata.?annotations[?${literal(ALLOW_DELETION_ANNOTATION)}].orValue("") == "true"`;
const owners = (root: string): string => `${root}.metadata.?ownerReferences.orValue([])`;
const LIFT = `First set the annotation ${ALLOW_DELETION_ANNOTATION}: "true" on it, in a reviewed change.`;

export function protection(product: CompiledProduct, settings: Settings): AdmissionPolicy[] {
  const { metadata, spec } = product.xrd;
  const { kind } = spec.names;
  const conditions = protectedWhen(product.xrd);
  if (conditions.length === 0) return [];
  const matches = (root: string): string =>
    conditions
      .map(({ field, values }) => `${specField(root, [field])}.orValue(dyn(null)) in ${literal(values)}`)
      .join(' || ');
  const reason = conditions.map(({ field, values }) => `spec.${field} is ${values.map(literal).join(' or ')}`);
  const why = `This ${kind} is protected, as ${reason.join(', or ')}.`;

  const request: AdmissionPolicy = {
    name: `protect.${metadata.name}`,
    resources: [requestResource(product)],
    operations: ['UPDATE', 'DELETE'],
    exempt: [
      // A nested request follows its parent. Crossplane deletes any other only when the XRD goes, and is refused then.
      `(${userIn([crossplaneUser(settings), ...GARBAGE_COLLECTOR])} && size(${owners('oldObject')}) > 0)`,
      'has(oldObject.metadata.deletionTimestamp)',
    ],
    variables: {
      guarded: `(${matches('oldObject')}) && !(${lifted('oldObject')})`,
      stays: `variables.guarded && object != null && !(${lifted('object')})`,
    },
    validations: [
      { expression: '!variables.guarded || object != null', message: `${why} It cannot be deleted. ${LIFT}` },
      {
        expression: `!variables.stays || ${matches('object')}`,
        message: `${why} This change would end the protection. ${LIFT}`,
      },
      {
        // An owner that does not exist would have the garbage collector delete it.
        expression: `!variables.stays || ${owners('object')} == ${owners('oldObject')}`,
        message: `${why} Its ownerReferences cannot change. ${LIFT}`,
      },
    ],
    // A product that leaves Git stays in the cluster, and so must its protection.
    syncOptions: KEEP,
  };
  if (!isNamespaced(product)) return [request];

  // Refusing the namespace controller comes too late: by then it is deleting what the request composed.
  const version = referenceableVersion(product.xrd)?.name ?? '';
  const holds = `This namespace holds a protected ${kind}`;
  const namespace: AdmissionPolicy = {
    name: `protect-namespace.${metadata.name}`,
    resources: [{ group: '', plural: 'namespaces' }],
    operations: ['DELETE'],
    namespaceSelector: { matchExpressions: [{ key: TEAM_LABEL, operator: 'Exists' }] },
    forEach: { apiVersion: `${spec.group}/${version}`, kind },
    validations: [
      {
        expression: `!(${matches('params')}) || ${lifted('params')} ||\nhas(params.metadata.deletionTimestamp) || size(${owners('params')}) > 0`,
        message: `${holds}. ${LIFT}`,
        messageExpression: `${literal(`${holds}, `)} + params.metadata.name + ${literal(`. ${LIFT}`)}`,
      },
    ],
  };
  return [request, namespace];
}

/** A nested request follows its parent, so only the parent's own protection keeps it. */
export function unprotectedParents(products: readonly CompiledProduct[]): Finding[] {
  const guarded = products.map(({ xrd }) => xrd).filter((xrd) => protectedWhen(xrd).length > 0);
  return products.flatMap(({ name, xrd, variants }): Finding[] => {
    const kinds = variants.flatMap((variant) => variant.kinds);
    const nested = guarded.find(({ spec }) =>
      kinds.some(({ apiVersion, kind }) => groupOf(apiVersion) === spec.group && kind === spec.names.kind),
    );
    if (!nested || xrd.metadata.annotations?.[PROTECTED_WHEN_ANNOTATION] !== undefined) return [];
    return [
      {
        code: 'unprotected-parent',
        severity: 'warning',
        where: [name],
        message: `Deleting a ${xrd.spec.names.kind} deletes its ${nested.spec.names.kind}, even a protected one.`,
        fix: 'Give this product a protectWhen of its own, or protectWhen: {} if it needs none.',
      },
    ];
  });
}

import type { CompiledProduct } from '../../compile/compiled-product.js';
import type { Settings } from '../settings.js';
import {
  breakGlass,
  crossplaneUser,
  GARBAGE_COLLECTOR,
  NAMESPACE_CONTROLLER,
  userIn,
  type AdmissionPolicy,
} from './admission.js';

export function gitOnly(products: readonly CompiledProduct[], settings: Settings): AdmissionPolicy {
  const argoCd = `system:serviceaccount:${settings.argoCdNamespace}:argocd-application-controller`;
  return {
    name: 'git-only',
    resources: products
      // A v1 claim is a request too: Crossplane would write the composite resource for it.
      .flatMap(({ xrd: { spec } }) =>
        [spec.names, spec.claimNames ?? []].flat().map(({ plural }) => ({ group: spec.group, plural })),
      )
      .flatMap(({ group, plural }) => ['', '/scale', '/status'].map((part) => ({ group, plural: plural + part }))),
    operations: ['CREATE', 'UPDATE', 'DELETE'],
    exempt: [userIn([crossplaneUser(settings), ...GARBAGE_COLLECTOR, NAMESPACE_CONTROLLER]), ...breakGlass(settings)],
    validations: [
      {
        expression: userIn(settings.policies?.gitWriters ?? [argoCd]),
        message: 'Only Argo CD writes requests. Make this change in Git.',
      },
    ],
  };
}

import type { IConstruct } from 'constructs';
import { refusal } from '../../core/findings/errors.js';
import { waiverProblem, type Waiver } from '../../core/findings/waivers.js';
import { keyPattern, type ResourceModel } from '../compile/model.js';
import { ownResource } from './argument-checks.js';
import { resourceId } from './declarations.js';

/** A waiver of a finding about a variant. */
export interface VariantWaiver extends Omit<Waiver, 'resource'> {
  /**
   * The construct that the finding is about, or its key.
   * @default the finding is about no resource
   */
  readonly resource?: IConstruct | string;
}

export function checkedWaiver(owner: IConstruct, waiver: Waiver): Waiver {
  const message = waiverProblem(waiver);
  if (message === undefined) return waiver;
  throw refusal([owner.node.path], { code: 'invalid-waiver', message, fix: 'Correct or remove this call of waive.' });
}

/** The waiver as the Composition carries it. A key is known only once all resources are. */
export function withKey(variant: IConstruct, waiver: VariantWaiver, resources: readonly ResourceModel[]): Waiver {
  const { resource } = waiver;
  if (typeof resource !== 'object') return checkedWaiver(variant, { ...waiver, resource });
  const id = resourceId(ownResource(variant, resource));
  return checkedWaiver(variant, { ...waiver, resource: resources.filter((it) => it.id === id).map(keyPattern)[0] });
}

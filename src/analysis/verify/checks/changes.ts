import { changeOutcome } from '../../../core/kinds/index.js';
import { show } from '../../../apiserver/schema/problem.js';
import { isUsage, orphansOnDelete, type Member, type Reconcile } from '../../../simulator/index.js';
import { isFunctionSecret } from '../patched-resources.js';
import type { Trial } from '../trial.js';
import { groupKindOf, nameOf } from '../../../core/model/objects.js';

const UPDATE_FIX =
  'Forbid this update in the contract (`immutable`, `growOnly` or a rule with oldSelf), or keep the field the same.';
const LATE_FIX = 'Leave the resource out until the final value is known.';

/** Reports the updates of this reconcile that a provider refuses, or makes by replacing the resource. */
export function checkChanges(trial: Trial, member: Member, reconcile: Reconcile): void {
  const isUpdate = trial.step?.update !== undefined;
  const subject = isUpdate ? 'The contract allows this update, but' : 'The template changes a live resource, but';
  for (const key of reconcile.updated) {
    const [before, after] = [reconcile.observed.get(key)?.desired, reconcile.desired.get(key)?.manifest];
    if (!before || !after) continue;
    const facts = trial.subject.platform.factsOf(after.apiVersion, after.kind);
    const { outcome, causes } = changeOutcome(facts, before, after);
    for (const { path, from, to, reason } of causes) {
      const blocks = outcome === 'refused' ? ' The change is refused, and blocks every other update of it.' : '';
      const symptom = {
        code: outcome === 'refused' ? 'change-refused' : 'change-replaces',
        message: `${subject} this field of the ${after.kind} ${reason}.${blocks}`,
        found: [from, to].map((value) => (value === undefined ? 'unset' : show(value))).join(' → '),
        fix: trial.step?.fix ?? (isUpdate ? UPDATE_FIX : LATE_FIX),
      };
      trial.report({ ...symptom, key, path }, member);
    }
  }
  for (const [key, { manifest, stated }] of isUpdate ? reconcile.desired : []) {
    if (stated.name === '' || stated.name === nameOf(manifest) || reconcile.abandoned.includes(key)) continue;
    const symptom = {
      code: 'change-ignored',
      severity: 'warning',
      message: `${subject} Crossplane never renames a live resource, so whatever uses the new name finds nothing.`,
      found: `${show(nameOf(manifest))} → ${show(stated.name)}`,
      fix: trial.step?.fix ?? UPDATE_FIX,
    } as const;
    trial.report({ ...symptom, key, path: ['metadata', 'name'] }, member);
  }
  for (const key of reconcile.abandoned) {
    const [before, after] = [reconcile.observed.get(key)?.desired, reconcile.desired.get(key)?.manifest];
    const isRenamed = before && after && groupKindOf(before) === groupKindOf(after);
    const message = `${subject} "${key}" ${isRenamed ? 'gets another name' : 'becomes another kind'}. The old object lives on, unmanaged.`;
    const fix = isRenamed ? (isUpdate ? UPDATE_FIX : LATE_FIX) : 'Give each kind its own key.';
    trial.report({ code: 'change-replaces', key, message, fix }, member);
  }
}

/** Reports an update that deletes a resource with data, and creates an empty one of its kind under another key. */
export function checkSwaps(trial: Trial, member: Member, { deleted, created, observed, desired }: Reconcile): void {
  for (const key of deleted) {
    const old = observed.get(key)?.stored;
    if (!old || trial.subject.platform.factsOf(old.apiVersion, old.kind).holdsData !== true) continue;
    const successor = created.find((other) => desired.get(other)?.manifest.kind === old.kind);
    // An edited list item is the requester's own removal and addition.
    if (successor === undefined || trial.pattern(key).includes('…')) continue;
    const fate = orphansOnDelete(old) ? 'is left behind' : 'is deleted';
    const message = `The contract allows this update, but the ${old.kind} ${fate} with its data, and "${successor}" starts empty.`;
    const fix = 'Keep one key for it whatever the request says, or forbid this update in the contract.';
    trial.report({ code: 'change-replaces', key, message, fix, cause: `swap ${old.kind}` }, member);
  }
}

/** Reports resources that are deleted although the request has not changed. */
export function checkNothingDropped(trial: Trial, member: Member, { deleted, observed }: Reconcile): void {
  const dropped = deleted.filter((key) => {
    const object = observed.get(key)?.desired;
    // A Usage holds nothing, and may follow its ends.
    return object !== undefined && !isUsage(object) && !isFunctionSecret(key, object);
  });
  const [key, ...others] = dropped;
  // One `if` around several resources is one cause.
  if (key === undefined) return;
  const rest =
    others.length === 0 ? '' : ` So are ${others.slice(0, 8).join(', ')}${others.length > 8 ? ' and more' : ''}.`;
  const symptom = {
    code: 'resource-dropped',
    message: `The template leaves out this live resource, and so it is deleted at once.${rest}`,
    fix: 'A template may delay creating a resource, but must keep one that exists, with its observed values.',
  };
  trial.report({ ...symptom, key }, member);
}

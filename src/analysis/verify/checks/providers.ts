// What a provider would do with a composed resource: pin a field, disagree with the cloud for good, or lose an object.
import { show } from '../../../apiserver/schema/problem.js';
import { hasFacts, isManaged } from '../../../core/kinds/index.js';
import { formatPath, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Live, Member, Reconcile } from '../../../simulator/index.js';
import { findSplitFields } from '../../../simulator/providers/init-provider.js';
import { findRestoredFields, findStalePins, FOR_PROVIDER } from '../../../simulator/providers/late-initialization.js';
import { noKindFacts } from '../../shared/kind-facts.js';
import type { Trial } from '../trial.js';

const shown = (value: Json | undefined): string => (value === undefined ? 'nothing' : show(value));

/** Checks what a reconcile applies. It needs no answer of a provider, so one reconcile of an update is enough. */
export function checkApplied(trial: Trial, member: Member, { created, updated, observed, desired }: Reconcile): void {
  for (const key of [...created, ...updated]) {
    const manifest = desired.get(key)?.manifest;
    if (!manifest || !isManaged(manifest)) continue;
    const live = observed.get(key);
    if (!live) checkFactsKnown(trial, member, key, manifest);
    else if (trial.step?.update) checkPins(trial, member, key, live, manifest);
    checkSplitObjects(trial, member, key, manifest);
  }
}

function checkFactsKnown(trial: Trial, member: Member, key: string, object: Manifest): void {
  const { platform } = trial.subject;
  // A kind without a schema is an error already.
  if (!platform.schemas.find(object.apiVersion, object.kind)) return;
  if (hasFacts(platform.factsOf(object.apiVersion, object.kind))) return;
  const consequence = 'its name, its updates and what its provider adds were not checked';
  const cause = `${object.apiVersion} ${object.kind}`;
  trial.report({ ...noKindFacts(object, consequence), severity: 'warning', key, cause }, member);
}

function checkPins(trial: Trial, member: Member, key: string, live: Live, after: Manifest): void {
  const { platform } = trial.subject;
  const facts = platform.factsOf(after.apiVersion, after.kind);
  for (const { path, from, to, reason } of findStalePins(facts, live.report?.lateInitialized, after)) {
    const symptom = {
      code: 'change-defeated',
      message: `The contract allows this update, but this field of the ${after.kind} ${reason}. Every later update fails.`,
      found: shown(from),
      expected: shown(to),
      fix: 'State the field, so that it changes with the update.',
    };
    trial.report({ ...symptom, key, path }, member);
  }
  for (const name of findRestoredFields(platform, live, after)) {
    const symptom = {
      code: 'change-defeated',
      severity: 'warning',
      message: `This update leaves out a field of the ${after.kind}, but late initialisation puts its old value back.`,
      fix: 'State the value that turns it off, or remove LateInitialize from the management policies.',
    } as const;
    trial.report({ ...symptom, key, path: [...FOR_PROVIDER, name] }, member);
  }
}

function checkSplitObjects(trial: Trial, member: Member, key: string, object: Manifest): void {
  const { platform } = trial.subject;
  for (const path of findSplitFields(platform, object)) {
    // Newer versions of upjet handle it, and only of a checked kind is the version known.
    const isCertain = platform.factsOf(object.apiVersion, object.kind).checkedAgainst !== undefined;
    const symptom = {
      code: 'init-provider-split',
      severity: isCertain ? 'error' : 'warning',
      message: `${formatPath(path.slice(0, -1))} is split between initProvider and forProvider. The provider then enforces this field after creation too, and cannot add the object to a live resource.`,
      fix: 'State the whole object in one of the two. A field in forProvider can follow the cloud through the observed status.',
    } as const;
    trial.report({ ...symptom, key, path: ['spec', 'initProvider', ...path] }, member);
  }
}

/**
 * Reports the fields of a stable request in which a provider and its cloud disagree for good. A refused update is
 * reported as a change, so a refusal counts only `afterEvent`, when the cloud has moved a value by itself.
 */
export function checkSettled(trial: Trial, member: Member, afterEvent = false): void {
  for (const [key, { stored, report }] of member.simulation.resources) {
    for (const { outcome, path, reason, inCloud, inSpec } of report?.disagreements ?? []) {
      if (outcome === 'refused' && !afterEvent) continue;
      const isPinned = report?.lateInitialized?.[String(path[FOR_PROVIDER.length])] !== undefined;
      const source = isPinned ? 'late initialisation has pinned' : 'the spec still holds';
      const symptom =
        outcome === 'endless'
          ? {
              message: `This field of the ${stored.kind} ${reason}. The provider repeats the update without end.`,
              fix: 'State it in forProvider, whole and as the cloud reports it.',
            }
          : {
              message: `The cloud has changed this field of the ${stored.kind}, but ${source} the old value, and it ${reason}. Every update fails from then on.`,
              fix: isPinned
                ? 'Remove LateInitialize from the management policies, or state the value that the status reports.'
                : 'State the value that the status reports, in forProvider.',
            };
      const found = `${shown(inSpec)} in the spec, and ${shown(inCloud)} in the cloud`;
      trial.report(
        {
          code: 'never-settles',
          ...symptom,
          found,
          key,
          path,
          cause: `${outcome} ${trial.pattern(`${key} ${formatPath(path)}`)}`,
        },
        member,
      );
    }
  }
}

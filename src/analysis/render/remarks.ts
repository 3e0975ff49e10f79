// Warnings about a request that rendered without an error.
import type { Finding } from '../../core/findings/finding.js';
import { formatPath, listOf, mapOf } from '../../core/model/json.js';
import { requestTree, type Reconcile, type Simulation } from '../../simulator/index.js';
import { nameOf } from '../../core/model/objects.js';
import { holesIn } from '../../core/model/differences.js';

export function notReadyWarning({ ready, last }: Simulation, outcome: readonly Finding[]): Finding[] {
  if (ready || outcome.length > 0) return [];
  const reasons = (last?.conditions ?? []).flatMap(({ status, message }) =>
    status !== 'True' && message ? [message] : [],
  );
  return [
    {
      code: 'never-ready',
      severity: 'warning',
      message: ['The output is stable, but the request is not Ready.', ...reasons].join(' '),
    },
  ];
}

/** A claim's Secret is a copy of its composite resource's, so it never comes if that has none. */
export function claimSecretWarning({ stated, request, last }: Simulation): Finding[] {
  const field = 'writeConnectionSecretToRef';
  if (last?.fatal || stated.kind === request.kind || !mapOf(stated.spec)[field] || mapOf(request.spec)[field])
    return [];
  return [
    {
      code: 'write-ignored',
      severity: 'warning',
      field: `spec.${field}`,
      message:
        'The claim names a connection Secret, but its composite resource writes none that Crossplane could copy.',
      fix: 'Give the Composition a writeConnectionSecretsToNamespace.',
    },
  ];
}

export function observedWarnings({ observed, deleted }: Reconcile, file: string): Finding[] {
  if (observed.size === 0) {
    const message = 'There is no composed resource here, so this is a first reconcile.';
    return [{ code: 'nothing-observed', severity: 'warning', file, message }];
  }
  const unquoted = unquotedConditions(observed, file);
  if (deleted.length === 0) return unquoted;
  const message = `This reconcile deletes ${deleted.map((key) => `"${key}"`).join(', ')}: observed, but no longer emitted.`;
  return [...unquoted, { code: 'resource-deleted', severity: 'warning', message }];
}

/** Warns of a hand-written `status: True`. It is a boolean, which no template takes for "True". */
function unquotedConditions(observed: Reconcile['observed'], file: string): Finding[] {
  return [...observed].flatMap(([key, { object }]) =>
    listOf(mapOf(object.status).conditions).flatMap((condition, at): Finding[] => {
      if (typeof mapOf(condition).status !== 'boolean') return [];
      const field = `status.conditions[${at}].status`;
      const message = 'The status of a condition is the text "True" or "False", and this is a boolean.';
      return [
        { code: 'wrong-type', severity: 'warning', file, where: [key], field, message, fix: 'Put it in quotes.' },
      ];
    }),
  );
}

/** Warns of fields that contain `<no value>`. It is a valid text, so no schema objects to it. */
export function missingValueWarnings(root: Simulation): Finding[] {
  return requestTree(root).flatMap(({ keys, simulation }) =>
    [...simulation.resources].flatMap(([key, { desired }]) =>
      holesIn(desired).map((path): Finding => ({
        code: 'no-value',
        severity: 'warning',
        where: [nameOf(root.stated), ...keys, key],
        field: formatPath(path),
        message: 'This field holds the text that Go prints for a missing value.',
        fix: 'Check the spelling of what the template reads, or leave the field out until the value exists.',
      })),
    ),
  );
}

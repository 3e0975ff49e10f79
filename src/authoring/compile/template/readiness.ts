import { PROGRESS_CONDITION } from '../../../core/model/conventions.js';
import type { ResourceModel } from '../model.js';

// Each of these takes a resource's state, a dict with "request" and "key", and adds what the cluster says.
// "id" is stored state: a change to its formula renames resources. At 52 characters it fits a CronJob too.
export const OBSERVE = String.raw`
{{- define "observe" }}
  {{- $observed := index .request.observed .key }}
  {{- $resource := or $observed.resource dict }}
  {{- $conditions := dict }}
  {{- range ($resource.status).conditions }}{{ $_ := set $conditions .type . }}{{ end }}
  {{- $name := or ($resource.metadata).name .name }}
  {{- if or .identify (not $name) }}
    {{- $slug := regexReplaceAll "^[^a-z]+|[^a-z0-9]+" (printf "%s-%s" .request.name .key | lower) "-" | trimPrefix "-" }}
    {{- $hash := printf "%s/%s" .request.id .key | sha256sum | trunc 12 }}
    {{- $_ := set . "id" (printf "%s-%s" (or ($slug | trunc 39 | trimSuffix "-") "x") $hash) }}
  {{- end }}
  {{- $_ := set . "name" (or $name .id) }}
  {{- $_ := set . "resource" $resource }}
  {{- $_ := set . "connection" (or $observed.connectionDetails dict) }}
  {{- $_ := set . "conditions" $conditions }}
  {{- $synced := $conditions.Synced }}
  {{- if eq $synced.status "False" }}{{ $_ := set . "error" (or $synced.message $synced.reason "not synced") }}{{ end }}
  {{- $stale := and $synced.observedGeneration (lt (float64 $synced.observedGeneration) (float64 ($resource.metadata).generation)) }}
  {{- $_ := set . "settled" (not (or (not $resource) $stale ($resource.metadata).deletionTimestamp)) }}
{{- end }}`;

function rule(
  name: string,
  ready: string,
  ...failures: readonly (readonly [test: string, condition: string])[]
): string {
  const errors = failures.map(
    ([test, type]) => `
  {{- with .conditions.${type} }}{{ if ${test} }}{{ $_ := set $ "error" (or $.error .message .reason "failed") }}{{ end }}{{ end }}`,
  );
  return `
{{- define "${name}" }}
  {{- template "observe" . }}${errors.join('')}
  {{- $_ := set . "ready" (and .settled (not .error)${ready}) }}
{{- end }}`;
}

const isTrue = (type: string): string => ` (eq .conditions.${type}.status "True")`;

const rolledOut = (wanted: string, ...counts: readonly string[]): string => `
    (ge (float64 (.resource.status).observedGeneration) (float64 .resource.metadata.generation))
    (ne (.resource.status).observedGeneration nil)${counts
      .map((field) => `\n    (eq (int64 (.resource.status).${field}) (int64 ${wanted}))`)
      .join('')}`;

/** An Object's readiness query can only say "not yet", so that the remote resource has given up is read from its manifest. */
const REMOTE = `
{{- define "remote" }}
  {{- template "observe" . }}
  {{- range ((((.resource.status).atProvider).manifest).status).conditions }}
    {{- if or (eq .reason "ProgressDeadlineExceeded") (and (eq .status "True") (has .type (list "Failed" "ReplicaFailure"))) }}
      {{- $_ := set $ "error" (or $.error .message .reason "failed") }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "ready" (and .settled (not .error)${isTrue('Ready')}) }}
{{- end }}`;

export const READINESS: Readonly<Record<ResourceModel['readiness'], string>> = {
  exists: rule('exists', ''),
  'ready-condition': rule('ready-condition', isTrue('Ready')),
  request: rule('request', isTrue('Ready'), [
    `eq .reason "${PROGRESS_CONDITION.reasons.failed}"`,
    PROGRESS_CONDITION.type,
  ]),
  remote: REMOTE,
  'job-completion': rule('job-completion', isTrue('Complete'), ['eq .status "True"', 'Failed']),
  'deployment-rollout': rule(
    'deployment-rollout',
    rolledOut('(dig "spec" "replicas" 1 .resource)', 'replicas', 'updatedReplicas', 'availableReplicas'),
    ['eq .status "True"', 'ReplicaFailure'],
    ['eq .reason "ProgressDeadlineExceeded"', 'Progressing'],
  ),
  'daemonset-rollout': rule(
    'daemonset-rollout',
    rolledOut('(.resource.status).desiredNumberScheduled', 'updatedNumberScheduled', 'numberAvailable'),
  ),
};

import { PROGRESS_CONDITION } from '../../../core/model/conventions.js';
import { GO_TEMPLATING, USAGE_API_VERSION } from '../../../core/model/crossplane.js';

const { type, reasons } = PROGRESS_CONDITION;
const USAGE_FINALIZER = 'usage.apiextensions.crossplane.io';
const USAGE_DETAILS = 'crossplane.io/usage-details';
export const USAGE_METADATA = `dict "finalizers" (list "${USAGE_FINALIZER}") "annotations" (dict "${USAGE_DETAILS}" $reason)`;

export const OMIT_ABSENT = `
{{- define "omitAbsent" }}
  {{- range $key, $value := . }}{{ if eq $value nil }}{{ $_ := unset $ $key }}{{ end }}{{ end }}
{{- end }}`;

/**
 * Prints one step of the plan. A resource is withheld only until it first exists, because Crossplane deletes what
 * is left out. provider-opentofu ends its errors with all of stderr, encoded, which may hold secrets.
 */
export const EMIT = String.raw`
{{- define "emit" }}
  {{- $self := .self }}
  {{- $request := $self.request }}
  {{- if hasKey $request.keys $self.key }}{{ fail (printf "Two resources have the key %q." $self.key) }}{{ end }}
  {{- $_ := set $request.keys $self.key true }}
  {{- if .retired }}
  {{- else if $self.error }}
    {{- $error := splitList ". To see the full error" $self.error | first | trunc 600 }}
    {{- $_ := set $request "failing" (append $request.failing (printf "%s: %s" $self.key $error)) }}
  {{- else if .waitsFor }}
    {{- $_ := set $request "waiting" (append $request.waiting (printf "%s (needs %s)" $self.key (uniq .waitsFor | join ", "))) }}
  {{- else if and .isUsage (not $self.ready) }}
    {{- $_ := set $request "awaitsUsages" true }}
  {{- else if not $self.ready }}
    {{- $_ := set $request "waiting" (append $request.waiting $self.key) }}
  {{- end }}
  {{- if or $self.resource (not .waitsFor) }}
    {{- $metadata := or .desired.metadata dict }}
    {{- $annotations := dict }}
    {{- range $key, $value := $metadata.annotations }}{{ $_ := set $annotations $key $value }}{{ end }}
    {{- $_ := set $annotations "${GO_TEMPLATING.keyAnnotation}" $self.key }}
    {{- $_ := set $annotations "${GO_TEMPLATING.readyAnnotation}" (ternary "True" "False" (or (eq .retired true) $self.ready)) }}
    {{- $_ := set .desired "metadata" (set (set $metadata "name" $self.name) "annotations" $annotations) }}
    {{- $_ := set $self "desired" .desired }}
    {{- mustToJson .desired }}{{ "\n" }}
  {{- end }}
{{- end }}`;

/** Whether the resources that Usages tie together have a namespace. */
export type UsageScope = 'namespaced' | 'cluster' | 'either';

/**
 * The template that emits a Usage once both resources exist, and keeps it for as long as both are desired. Every write
 * of a Usage counts against the request's circuit breaker, so it starts with the finalizer and the annotation that
 * Crossplane would add one at a time. Crossplane copies that annotation from `reason`, so the two never disagree.
 */
export function usageTemplate(scope: UsageScope): string {
  const inCluster = `
    {{- with .by.desired.metadata.namespace }}
      {{- $_ := set $desired.metadata "namespace" . }}
      {{- $_ := set $desired.spec.of.resourceRef "namespace" $.of.desired.metadata.namespace }}
    {{- else }}{{ $_ := set $desired "kind" "ClusterUsage" }}{{ end }}`;
  const end = (name: string): string =>
    `"${name}" (dict "apiVersion" .${name}.desired.apiVersion "kind" .${name}.desired.kind "resourceRef" (dict "name" .${name}.name))`;
  return `
{{- define "usage" }}
  {{- $key := printf "usage:%s:%s" .by.key .of.key }}
  {{- if and .by.desired .of.desired (or (hasKey .by.request.observed $key) (and .by.resource .of.resource)) }}
    {{- $self := dict "request" .by.request "key" $key }}
    {{- template "ready-condition" $self }}
    {{- $reason := printf "%s uses %s" .by.key .of.key }}
    {{- $metadata := ${USAGE_METADATA} }}
    {{- $desired := dict "apiVersion" "${USAGE_API_VERSION}" "kind" "${scope === 'cluster' ? 'ClusterUsage' : 'Usage'}" "metadata" $metadata "spec" (dict
      ${end('by')}
      ${end('of')}
      "reason" $reason "replayDeletion" true) }}${scope === 'either' ? inCluster : ''}
    {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
  {{- end }}
{{- end }}`;
}

/**
 * Crossplane knows nothing of a withheld resource, so the template sets the request's readiness itself. Each new message
 * is a write of the request, so Usages are not listed one by one.
 */
export const REPORT = String.raw`
{{- define "report" }}
  {{- $waiting := .request.waiting }}
  {{- if and .waitsFor (not $waiting) }}{{ $waiting = list (printf "the status of %s" (uniq .waitsFor | join ", ")) }}{{ end }}
  {{- if and .request.awaitsUsages (not $waiting) }}{{ $waiting = list "the Usages that order deletion" }}{{ end }}
  {{- $condition := dict "type" "${type}" "status" "True" "reason" "${reasons.ready}" "message" "All resources are ready." }}
  {{- if .request.failing }}
    {{- $condition = dict "type" "${type}" "status" "False" "reason" "${reasons.failed}" "message" (join "; " .request.failing | trunc 2000) }}
  {{- else if $waiting }}
    {{- $message := printf "Waiting for %s." (join ", " $waiting | trunc 2000) }}
    {{- $condition = dict "type" "${type}" "status" "False" "reason" "${reasons.waiting}" "message" $message }}
  {{- end }}
  {{- $own := dict "apiVersion" .xr.apiVersion "kind" .xr.kind
    "metadata" (dict "annotations" (dict "${GO_TEMPLATING.readyAnnotation}" $condition.status)) }}
  {{- with .status }}{{ $_ := set $own "status" . }}{{ end }}
  {{- mustToJson $own }}{{ "\n" }}
  {{- mustToJson (dict "apiVersion" "${GO_TEMPLATING.metaApiVersion}" "kind" "ClaimConditions" "conditions" (list $condition)) }}{{ "\n" }}
{{- end }}`;

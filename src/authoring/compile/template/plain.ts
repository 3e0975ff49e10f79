// The shared definitions of a variant with Crossplane's conventions. They make up no name and no condition.
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';

const { keyAnnotation, readyAnnotation } = GO_TEMPLATING;

export const PLAIN_OBSERVE = `
{{- define "ready-condition" }}
  {{- $observed := index .request.observed .key }}
  {{- $resource := or $observed.resource dict }}
  {{- $conditions := dict }}
  {{- range ($resource.status).conditions }}{{ $_ := set $conditions .type . }}{{ end }}
  {{- $_ := set . "name" (or ($resource.metadata).name .name "") }}
  {{- $_ := set . "resource" $resource }}
  {{- $_ := set . "connection" (or $observed.connectionDetails dict) }}
  {{- $_ := set . "settled" (not (empty $resource)) }}
  {{- $_ := set . "ready" (eq $conditions.Ready.status "True") }}
{{- end }}`;

/**
 * Prints one step of the plan. A resource that is not ready is left to the judgement of a later step. Only the items of
 * an `Each` can share a key, as `synth` has checked the others.
 */
export function plainEmit(hasLoops: boolean): string {
  const uniqueKey = `
  {{- if hasKey $self.request.keys $self.key }}{{ fail (printf "Two resources have the key %q." $self.key) }}{{ end }}
  {{- $_ := set $self.request.keys $self.key true }}`;
  return String.raw`
{{- define "emit" }}
  {{- $self := .self }}${hasLoops ? uniqueKey : ''}
  {{- $isComposed := not (and (empty $self.resource) .waitsFor) }}
  {{- $_ := set $self.request "withholds" (or $self.request.withholds (not $isComposed)) }}
  {{- if $isComposed }}
    {{- $metadata := or .desired.metadata dict }}
    {{- $annotations := deepCopy (or $metadata.annotations dict) }}
    {{- $_ := set $annotations "${keyAnnotation}" $self.key }}
    {{- $_ := set $annotations "${readyAnnotation}" (ternary "True" "Unspecified" (or (eq .retired true) $self.ready)) }}
    {{- with $self.name }}{{ $_ := set $metadata "name" . }}{{ end }}
    {{- $_ := set .desired "metadata" (set $metadata "annotations" $annotations) }}
    {{- $_ := set $self "desired" .desired }}
    {{- mustToJson .desired }}{{ "\n" }}
  {{- end }}
{{- end }}`;
}

/** Crossplane knows nothing of a withheld resource, so only then does the template say that the request is not ready. */
export const plainReport = (canWithhold: boolean): string => String.raw`
{{- define "report" }}
  {{- $annotations := dict "${readyAnnotation}" ${canWithhold ? '(ternary "False" .request.ready (eq .request.withholds true))' : '.request.ready'} }}
  {{- $own := dict "apiVersion" .xr.apiVersion "kind" .xr.kind "metadata" (dict "annotations" $annotations) }}
  {{- mustToJson (set $own "status" .status) }}{{ "\n" }}
{{- end }}`;

export const PLAIN_OMIT_ABSENT = `
{{- define "omitAbsent" }}
  {{- range $key, $value := . }}{{ $_ := or (ne $value nil) (unset $ $key) }}{{ end }}
{{- end }}`;

/** function-go-templating forgets what an earlier step has said of the request's readiness. */
export const EARLIER_READINESS =
  '(or (($.desired).composite).ready "Unspecified" | trimPrefix "READY_" | lower | title)';

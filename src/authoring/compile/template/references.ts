import { GO_TEMPLATING, USAGE_API_VERSION } from '../../../core/model/crossplane.js';
import { REFERENCE_PREFIX } from '../../../core/model/references.js';
import type { Analysis } from '../analysis.js';
import { usedBy } from '../edges.js';
import type { ResourceModel } from '../model.js';
import { quote, type Code } from './code.js';
import type { TemplateContext } from './context.js';
import { USAGE_METADATA } from './output.js';
import type { Writer } from './writer.js';

/** Looks up the object of a reference that has its name by now. From here on its state is like a composed resource's. */
export function writeLookUp(resource: ResourceModel, state: Code, writer: Writer, context: TemplateContext): void {
  const { reference, type } = resource;
  if (!reference) return;
  const stated = reference.namespace && context.printValue(reference.namespace, writer, context);
  const own = type.namespaced ? '$xr.metadata.namespace' : '""';
  const namespace = stated ? `(or ${stated} ${own})` : own;
  const kind = `"apiVersion" ${quote(type.apiVersion)} "kind" ${quote(type.kind)}`;
  writer.action(
    `template "reference" dict "self" ${state} ${kind} "namespace" ${namespace}\n  "xr" $xr "required" (or $.requiredResources dict)`,
  );
  if (reference.protect && !hasUser(resource, context.analysis)) {
    writer.action(`$_ := set $request "ownUses" (append $request.ownUses ${state})`);
  }
}

function hasUser(reference: ResourceModel, analysis: Analysis): boolean {
  return analysis.variant.resources.some((resource) => usedBy(resource, analysis).includes(reference));
}

export function startReferences(writer: Writer): void {
  writer.action('$_ := set (set $request "requirements" dict) "ownUses" list');
}

/** Prints the Usages of what is read, and asks Crossplane for it. Crossplane then runs the template again. */
export function finishReferences(writer: Writer): void {
  writer
    .loop('$step', '$plan')
    .loop('$used', '$step.uses')
    .action('template "referenceUsage" dict "by" $step.self "of" $used "waitsFor" $step.waitsFor');
  writer.loop('$used', '$request.ownUses').action('template "referenceUsage" dict "by" dict "of" $used');
  writer.action('template "require" $request.requirements');
}

/**
 * An empty name would select every object of the kind, so it fails. The key becomes what a message calls the object.
 *
 * A Usage stays on the earlier object for as long as its resource may still hold that object's values. One that only the
 * request's status needs has no `by`: it would wait for the request, which a foreground deletion keeps until it is gone.
 */
export const REFERENCES = String.raw`
{{- define "reference" }}
  {{- $self := .self }}
  {{- if not $self.name }}{{ fail (printf "The name of the %s to read is empty." .kind) }}{{ end }}
  {{- $home := or .xr.metadata.namespace "" }}
  {{- $namespace := or .namespace "" }}
  {{- $id := printf "${REFERENCE_PREFIX}%s/%s/%s/%s" .apiVersion .kind $namespace $self.name }}
  {{- $target := dict "apiVersion" .apiVersion "kind" .kind "namespace" $namespace "matchName" $self.name }}
  {{- $_ := set $self.request.requirements $id $target }}
  {{- $found := or (first (or (index .required $id).items list)) dict }}
  {{- $label := printf "%s %s" .kind $self.name }}
  {{- if and $namespace (ne $namespace $home) }}{{ $label = printf "%s %s/%s" .kind $namespace $self.name }}{{ end }}
  {{- if not $found }}{{ $label = printf "%s, which does not exist" $label }}
  {{- else if $found.resource.metadata.deletionTimestamp }}
    {{- $label = printf "%s, which is being deleted" $label }}{{ $found = dict }}
  {{- end }}
  {{- $_ := set $self "read" (dict "target" $target "key" $self.key "request" $self.request "home" $home) }}
  {{- $_ := set (set $self "key" $label) "request" (dict "observed" (dict $label $found)) }}
{{- end }}
{{- define "referenceUsage" }}
  {{- with $read := .of.read }}
    {{- $key := printf "usage:%s:%s" (or $.by.key "") $read.key }}
    {{- $live := (index $read.request.observed $key).resource }}
    {{- $target := $read.target }}
    {{- $namespace := or $read.home (($.by.desired).metadata).namespace (and (not $.by) $target.namespace) "" }}
    {{- $isPossible := or $.by.desired (and (not $.by) (eq $namespace $target.namespace)) }}
    {{- if and $isPossible (or $live (and $.of.resource (or $.by.resource (not $.by)))) }}
      {{- $self := dict "request" $read.request "key" $key }}
      {{- template "ready-condition" $self }}
      {{- $reason := printf "%s uses %s" (or $.by.key "The status") $read.key | printf "%s: %s" $read.request.id }}
      {{- $of := dict "apiVersion" $target.apiVersion "kind" $target.kind "resourceRef" (dict "name" $target.matchName) }}
      {{- if ne $namespace $target.namespace }}{{ $_ := set $of.resourceRef "namespace" $target.namespace }}{{ end }}
      {{- if and $live (or $.waitsFor (not $.of.resource)) }}{{ $of = $live.spec.of }}{{ end }}
      {{- $metadata := ${USAGE_METADATA} }}
      {{- if and $namespace (not $read.home) }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
      {{- $spec := dict "of" $of "reason" $reason "replayDeletion" true }}
      {{- with $.by.desired }}
        {{- $_ := set $spec "by" (dict "apiVersion" .apiVersion "kind" .kind "resourceRef" (dict "name" $.by.name)) }}
      {{- end }}
      {{- $kind := ternary "ClusterUsage" "Usage" (not $namespace) }}
      {{- $desired := dict "apiVersion" "${USAGE_API_VERSION}" "kind" $kind "metadata" $metadata "spec" $spec }}
      {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
    {{- end }}
  {{- end }}
{{- end }}
{{- define "require" }}
  {{- with . }}
    {{- mustToJson (dict "apiVersion" "${GO_TEMPLATING.metaApiVersion}" "kind" "ExtraResources" "requirements" .) }}{{ "\n" }}
  {{- end }}
{{- end }}`;

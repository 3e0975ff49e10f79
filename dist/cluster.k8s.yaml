apiVersion: apiextensions.crossplane.io/v2 # Airframe writes cluster: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: clusters.platform.example.org
  annotations:
    airframe/connection-keys: endpoint,kubeconfig
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Cluster
    plural: clusters
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - name: SIZE
          type: string
          jsonPath: .spec.size
        - name: AVAILABILITY
          type: string
          jsonPath: .spec.availability
      schema:
        openAPIV3Schema:
          type: object
          description: A private Kubernetes cluster, which Workloads in the same namespace can target.
          properties:
            spec:
              type: object
              properties:
                size:
                  type: string
                  enum:
                    - small
                    - medium
                    - large
                  description: |-
                    - small: 3 nodes.
                    - medium: 6 nodes.
                    - large: 12 nodes.
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  default: standard
                  description: |-
                    - development: Nodes in one zone. Deleted with the request.
                    - standard: Nodes in two zones. Deleted with the request.
                    - production: Nodes in three zones. Protected, and kept when the request goes.
                spareNodes:
                  type: integer
                  minimum: 0
                  maximum: 10
                  description: Idle nodes that take new pods at once.
                  default: 1
                gitOps:
                  type: boolean
                  description: Installs Argo CD.
                  default: true
                namespaces:
                  type: array
                  items:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                  maxItems: 20
                  description: Namespaces to create in the cluster. A Workload needs none of them.
                  default:
                    - apps
                moduleCommit:
                  type: string
                  maxLength: 40
                  pattern: ^[0-9a-f]{40}$
                  description: The full SHA of the platform's modules that build this cluster. Change it to upgrade.
                  default: 5f1c9d0e7b3a4c68a2d14e9f0b7c3d5e8a6f2b41
              required:
                - size
            status:
              type: object
              properties:
                endpoint:
                  type: string
                  description: The URL of the API server.
  defaultCompositionRef:
    name: opentofu.clusters.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: opentofu.clusters.platform.example.org
  labels:
    airframe/variant: opentofu
    airframe/channel: stable
  annotations:
    airframe/environments: '{"modules":{"type":"object","properties":{"cluster":{"type":"string","minLength":1,"description":"Goes into every cloud name, so that clusters cannot collide. It must never change."},"existing":{"type":"object","additionalProperties":{"type":"object","properties":{"name":{"type":"string","minLength":1},"ids":{"type":"object","additionalProperties":{"type":"string","minLength":1}}},"required":["name"]},"description":"What to adopt, by \"Kind/namespace/request\": its name in the cloud, and by key the ids that the cloud assigned."},"region":{"type":"string","minLength":1,"description":"Where the OpenTofu modules build."}},"required":["cluster","region"]}}'
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Cluster
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-go-templating
      requirements:
        requiredResources:
          - requirementName: modules
            apiVersion: apiextensions.crossplane.io/v1beta1
            kind: EnvironmentConfig
            name: modules
      input:
        apiVersion: gotemplating.fn.crossplane.io/v1beta1
        kind: GoTemplate
        source: Inline
        options:
          - missingkey=default
        inline:
          template: |
            {{- $xr := $.observed.composite.resource }}
            {{- $spec := $xr.spec }}
            {{- $absent := (dict).absent }}
            {{- $blank := list nil "" }}
            {{- $plan := list }}
            {{- $waitsFor := list }}
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Cluster" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.gitOps nil }}{{ fail "The request has no spec.gitOps." }}{{ end }}
            {{- if eq $spec.moduleCommit nil }}{{ fail "The request has no spec.moduleCommit." }}{{ end }}
            {{- if eq $spec.namespaces nil }}{{ fail "The request has no spec.namespaces." }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}
            {{- if eq $spec.spareNodes nil }}{{ fail "The request has no spec.spareNodes." }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $modules := (first (or ((or $.requiredResources dict).modules).items list)).resource }}
            {{- if not $modules }}{{ fail "The EnvironmentConfig modules does not exist." }}{{ end }}
            {{- $modules = $modules.data }}
            {{- template "requireText" list $modules.cluster "EnvironmentConfig modules: data.cluster" }}
            {{- if ne $modules.existing nil }}
              {{- if not (kindIs "map" $modules.existing) }}{{ fail "EnvironmentConfig modules: data.existing must be a map." }}{{ end }}
              {{- range $modules_item := $modules.existing }}
                {{- if not (kindIs "map" $modules_item) }}{{ fail "EnvironmentConfig modules: data.existing[*] must be a map." }}{{ end }}
                {{- template "requireText" list $modules_item.name "EnvironmentConfig modules: data.existing[*].name" }}
                {{- if ne $modules_item.ids nil }}
                  {{- if not (kindIs "map" $modules_item.ids) }}{{ fail "EnvironmentConfig modules: data.existing[*].ids must be a map." }}{{ end }}
                  {{- range $modules_item2 := $modules_item.ids }}
                    {{- template "requireText" list $modules_item2 "EnvironmentConfig modules: data.existing[*].ids[*]" }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- template "requireText" list $modules.region "EnvironmentConfig modules: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $stack := dict "request" $request "key" "stack" "identify" true }}
            {{- template "ready-condition" $stack }}
            {{- $bootstrap := dict "request" $request "key" "bootstrap" }}
            {{- template "ready-condition" $bootstrap }}
            {{- $target := dict "request" $request "key" "target" }}
            {{- $_ := set $target "name" (printf "%s-cluster" ($xr.metadata).name) }}
            {{- template "exists" $target }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-cluster-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* stack */}}
            {{- $waitsFor = list }}
            {{- $stack_externalName := index (or ($stack.resource.metadata).annotations dict) "crossplane.io/external-name" }}
            {{- $stack_externalName3 := $absent }}
            {{- if ne $stack_externalName nil }}
              {{- $stack_externalName3 = $stack_externalName }}
            {{- else }}
              {{- $existing := $absent }}
              {{- if ne $modules.existing nil }}{{ $existing = index $modules.existing (printf "Cluster/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
              {{- $stack_externalName2 := ($existing.ids).stack }}
              {{- $stack_externalName3 = ternary $stack_externalName2 (regexReplaceAll "[.-]*[.][.-]*" (print
                (regexReplaceAll "[^a-z0-9.]+" (lower (printf "%s.%s.%s" ($xr.metadata).namespace ($xr.metadata).name $stack.key)) "-" | trunc 50)
                "."
                (list $modules.cluster "platform.example.org/Cluster" ($xr.metadata).namespace ($xr.metadata).name $stack.key | mustToJson | sha256sum | trunc 12)) ".") (ne $stack_externalName2 nil) }}
            {{- end }}
            {{- $existing2 := $absent }}
            {{- if ne $modules.existing nil }}{{ $existing2 = index $modules.existing (printf "Cluster/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing2.name nil }}
              {{- $name = $existing2.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 27 | trimSuffix "-")
                "-"
                (list $modules.cluster "platform.example.org/Cluster" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "cluster"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "opentofu.m.upbound.io/v1beta1"
              "kind" "Workspace"
              "metadata" (dict
                "annotations" (dict
                  "crossplane.io/external-name" (ternary $stack_externalName3 (mustToJson $stack_externalName3) (kindIs "string" $stack_externalName3))))
              "spec" (dict
                "forProvider" (dict
                  "entrypoint" "cluster-stack"
                  "module" (printf "git::https://git.example.org/platform/modules.git?ref=%s" $spec.moduleCommit)
                  "source" "Remote"
                  "varmap" (dict
                    "name" $name
                    "region" $modules.region
                    "nodes" (index (dict
                      "small" 3
                      "medium" 6
                      "large" 12) $spec.size)
                    "spare_nodes" $spec.spareNodes
                    "zones" (index (dict
                      "development" 1
                      "standard" 2
                      "production" 3) $spec.availability)
                    "public_endpoint" false
                    "tags" $tags))
                "writeConnectionSecretToRef" (dict "name" (printf "%s-outputs" $stack.id))
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $stack "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* bootstrap */}}
            {{- $waitsFor = list }}
            {{- $bootstrap_externalName := index (or ($bootstrap.resource.metadata).annotations dict) "crossplane.io/external-name" }}
            {{- $bootstrap_externalName3 := $absent }}
            {{- if ne $bootstrap_externalName nil }}
              {{- $bootstrap_externalName3 = $bootstrap_externalName }}
            {{- else }}
              {{- $bootstrap_externalName2 := ($existing2.ids).bootstrap }}
              {{- $bootstrap_externalName3 = ternary $bootstrap_externalName2 (regexReplaceAll "[.-]*[.][.-]*" (print
                (regexReplaceAll "[^a-z0-9.]+" (lower (printf "%s.%s.%s" ($xr.metadata).namespace ($xr.metadata).name $bootstrap.key)) "-" | trunc 50)
                "."
                (list $modules.cluster "platform.example.org/Cluster" ($xr.metadata).namespace ($xr.metadata).name $bootstrap.key | mustToJson | sha256sum | trunc 12)) ".") (ne $bootstrap_externalName2 nil) }}
            {{- end }}
            {{- $bootstrap_env := $absent }}
            {{- $bootstrap_name_read := $stack.connection.kubeconfig }}
            {{- if not (has $bootstrap_name_read $blank) }}
              {{- $bootstrap_name_waits := len $waitsFor }}
              {{- $bootstrap_name := $absent }}
              {{- if ne $bootstrap_name_read nil }}
                {{- $bootstrap_name_read2 := (($stack.resource.spec).writeConnectionSecretToRef).name }}
                {{- if not (has $bootstrap_name_read2 $blank) }}
                  {{- $bootstrap_name = $bootstrap_name_read2 }}
                {{- else }}
                  {{- $waitsFor = append $waitsFor $stack.key }}
                {{- end }}
              {{- end }}
              {{- if eq (len $waitsFor) $bootstrap_name_waits }}
                {{- $bootstrap_env2 := dict
                  "name" "TF_VAR_kubeconfig"
                  "secretKeyRef" (dict
                    "key" "kubeconfig"
                    "name" $bootstrap_name) }}
                {{- template "omitAbsent" $bootstrap_env2.secretKeyRef }}
                {{- $bootstrap_env = list $bootstrap_env2 }}
              {{- else }}
                {{- $bootstrap_env = (($bootstrap.resource.spec).forProvider).env }}
              {{- end }}
            {{- else }}
              {{- $bootstrap_env = (($bootstrap.resource.spec).forProvider).env }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $bootstrap_endpoint := $absent }}
            {{- $bootstrap_endpoint_read := ((($stack.resource.status).atProvider).outputs).endpoint }}
            {{- if not (has $bootstrap_endpoint_read $blank) }}
              {{- $bootstrap_endpoint = $bootstrap_endpoint_read }}
            {{- else }}
              {{- $bootstrap_endpoint = ((($bootstrap.resource.spec).forProvider).varmap).endpoint }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "opentofu.m.upbound.io/v1beta1"
              "kind" "Workspace"
              "metadata" (dict
                "annotations" (dict
                  "crossplane.io/external-name" (ternary $bootstrap_externalName3 (mustToJson $bootstrap_externalName3) (kindIs "string" $bootstrap_externalName3))))
              "spec" (dict
                "forProvider" (dict
                  "entrypoint" "cluster-bootstrap"
                  "env" $bootstrap_env
                  "module" (printf "git::https://git.example.org/platform/modules.git?ref=%s" $spec.moduleCommit)
                  "source" "Remote"
                  "varmap" (dict
                    "name" $name
                    "endpoint" $bootstrap_endpoint
                    "argo_cd" $spec.gitOps
                    "namespaces" $spec.namespaces))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- template "omitAbsent" $desired.spec.forProvider.varmap }}
            {{- $plan = append $plan (dict "self" $bootstrap "desired" $desired "waitsFor" $waitsFor "uses" (list $stack)) }}

            {{- /* target */}}
            {{- $waitsFor = list }}
            {{- if not $bootstrap.ready }}{{ $waitsFor = append $waitsFor $bootstrap.key }}{{ end }}
            {{- $target_name := $absent }}
            {{- $target_name_read := $stack.connection.kubeconfig }}
            {{- if not (has $target_name_read $blank) }}
              {{- $target_name_waits := len $waitsFor }}
              {{- $target_name2 := $absent }}
              {{- if ne $target_name_read nil }}
                {{- $target_name_read2 := (($stack.resource.spec).writeConnectionSecretToRef).name }}
                {{- if not (has $target_name_read2 $blank) }}
                  {{- $target_name2 = $target_name_read2 }}
                {{- else }}
                  {{- $waitsFor = append $waitsFor $stack.key }}
                {{- end }}
              {{- end }}
              {{- if eq (len $waitsFor) $target_name_waits }}
                {{- $target_name = $target_name2 }}
              {{- else }}
                {{- $target_name = ((($target.resource.spec).credentials).secretRef).name }}
              {{- end }}
            {{- else }}
              {{- $target_name = ((($target.resource.spec).credentials).secretRef).name }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "kubernetes.m.crossplane.io/v1alpha1"
              "kind" "ProviderConfig"
              "spec" (dict
                "credentials" (dict
                  "secretRef" (dict
                    "key" "kubeconfig"
                    "name" $target_name
                    "namespace" ($xr.metadata).namespace)
                  "source" "Secret")) }}
            {{- template "omitAbsent" $desired.spec.credentials.secretRef }}
            {{- $plan = append $plan (dict "self" $target "desired" $desired "waitsFor" $waitsFor "uses" (list $stack $bootstrap)) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_endpoint := $absent }}
            {{- $connection_endpoint_read := ((($stack.resource.status).atProvider).outputs).endpoint }}
            {{- if not (has $connection_endpoint_read $blank) }}
              {{- $connection_endpoint = b64enc $connection_endpoint_read }}
            {{- else }}
              {{- $connection_endpoint = ($connection.resource.data).endpoint }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $connection_kubeconfig := $absent }}
            {{- $connection_kubeconfig_read := $stack.connection.kubeconfig }}
            {{- if not (has $connection_kubeconfig_read $blank) }}
              {{- $connection_kubeconfig = $connection_kubeconfig_read }}
            {{- else }}
              {{- $connection_kubeconfig = ($connection.resource.data).kubeconfig }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $connection_data := dict
              "endpoint" $connection_endpoint
              "kubeconfig" $connection_kubeconfig }}
            {{- template "omitAbsent" $connection_data }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (or $connection_data $absent) }}
            {{- template "omitAbsent" $desired }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_endpoint := $absent }}
            {{- $status_endpoint_read := ((($stack.resource.status).atProvider).outputs).endpoint }}
            {{- if ne $status_endpoint_read nil }}
              {{- $status_endpoint = $status_endpoint_read }}
            {{- else }}
              {{- $status_endpoint = ($xr.status).endpoint }}
              {{- $waitsFor = append $waitsFor $stack.key }}
            {{- end }}
            {{- $status := dict "endpoint" $status_endpoint }}
            {{- template "omitAbsent" $status }}

            {{- /* The output: JSON objects and nothing else */}}
            {{- range $step := $plan }}
              {{- template "emit" $step }}
            {{- end }}
            {{- range $step := $plan }}
              {{- range $used := $step.uses }}
                {{- template "usage" dict "by" $step.self "of" $used }}
              {{- end }}
            {{- end }}
            {{- template "report" dict "xr" $xr "request" $request "status" $status "waitsFor" $waitsFor }}

            {{- /* The rest is the same in every Composition */}}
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
            {{- end }}
            {{- define "exists" }}
              {{- template "observe" . }}
              {{- $_ := set . "ready" (and .settled (not .error)) }}
            {{- end }}
            {{- define "ready-condition" }}
              {{- template "observe" . }}
              {{- $_ := set . "ready" (and .settled (not .error) (eq .conditions.Ready.status "True")) }}
            {{- end }}
            {{- define "omitAbsent" }}
              {{- range $key, $value := . }}{{ if eq $value nil }}{{ $_ := unset $ $key }}{{ end }}{{ end }}
            {{- end }}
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
                {{- $_ := set $annotations "gotemplating.fn.crossplane.io/composition-resource-name" $self.key }}
                {{- $_ := set $annotations "gotemplating.fn.crossplane.io/ready" (ternary "True" "False" (or (eq .retired true) $self.ready)) }}
                {{- $_ := set .desired "metadata" (set (set $metadata "name" $self.name) "annotations" $annotations) }}
                {{- $_ := set $self "desired" .desired }}
                {{- mustToJson .desired }}{{ "\n" }}
              {{- end }}
            {{- end }}
            {{- define "requireText" }}
              {{- if not (and (kindIs "string" (first .)) (first .)) }}{{ fail (printf "%s must be text, and not empty." (last .)) }}{{ end }}
            {{- end }}
            {{- define "usage" }}
              {{- $key := printf "usage:%s:%s" .by.key .of.key }}
              {{- if and .by.desired .of.desired (or (hasKey .by.request.observed $key) (and .by.resource .of.resource)) }}
                {{- $self := dict "request" .by.request "key" $key }}
                {{- template "ready-condition" $self }}
                {{- $reason := printf "%s uses %s" .by.key .of.key }}
                {{- $metadata := dict "finalizers" (list "usage.apiextensions.crossplane.io") "annotations" (dict "crossplane.io/usage-details" $reason) }}
                {{- $desired := dict "apiVersion" "protection.crossplane.io/v1beta1" "kind" "Usage" "metadata" $metadata "spec" (dict
                  "by" (dict "apiVersion" .by.desired.apiVersion "kind" .by.desired.kind "resourceRef" (dict "name" .by.name))
                  "of" (dict "apiVersion" .of.desired.apiVersion "kind" .of.desired.kind "resourceRef" (dict "name" .of.name))
                  "reason" $reason "replayDeletion" true) }}
                {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
              {{- end }}
            {{- end }}
            {{- define "report" }}
              {{- $waiting := .request.waiting }}
              {{- if and .waitsFor (not $waiting) }}{{ $waiting = list (printf "the status of %s" (uniq .waitsFor | join ", ")) }}{{ end }}
              {{- if and .request.awaitsUsages (not $waiting) }}{{ $waiting = list "the Usages that order deletion" }}{{ end }}
              {{- $condition := dict "type" "ResourcesReady" "status" "True" "reason" "Available" "message" "All resources are ready." }}
              {{- if .request.failing }}
                {{- $condition = dict "type" "ResourcesReady" "status" "False" "reason" "Failed" "message" (join "; " .request.failing | trunc 2000) }}
              {{- else if $waiting }}
                {{- $message := printf "Waiting for %s." (join ", " $waiting | trunc 2000) }}
                {{- $condition = dict "type" "ResourcesReady" "status" "False" "reason" "Waiting" "message" $message }}
              {{- end }}
              {{- $own := dict "apiVersion" .xr.apiVersion "kind" .xr.kind
                "metadata" (dict "annotations" (dict "gotemplating.fn.crossplane.io/ready" $condition.status)) }}
              {{- with .status }}{{ $_ := set $own "status" . }}{{ end }}
              {{- mustToJson $own }}{{ "\n" }}
              {{- mustToJson (dict "apiVersion" "meta.gotemplating.fn.crossplane.io/v1alpha1" "kind" "ClaimConditions" "conditions" (list $condition)) }}{{ "\n" }}
            {{- end -}}

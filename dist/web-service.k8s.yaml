apiVersion: apiextensions.crossplane.io/v2 # Airframe writes web-service: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: webservices.platform.example.org
  annotations:
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: WebService
    plural: webservices
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - name: AVAILABILITY
          type: string
          jsonPath: .spec.availability
        - name: AVAILABLE
          type: integer
          jsonPath: .status.availableReplicas
      schema:
        openAPIV3Schema:
          type: object
          description: A container behind a Service in this namespace, with a Database of its own in PGHOST, PGPORT, PGDATABASE, PGUSER, PGPASSWORD, PGSSLMODE.
          properties:
            spec:
              type: object
              properties:
                image:
                  type: string
                  maxLength: 512
                  pattern: ^[a-zA-Z0-9][a-zA-Z0-9._:/@-]*$
                  description: It must run as a numeric user other than root, and can write only to /tmp.
                port:
                  type: integer
                  minimum: 1
                  maximum: 65535
                  description: The TCP port of the container and of its Service.
                  default: 8080
                size:
                  type: string
                  enum:
                    - small
                    - medium
                    - large
                  x-kubernetes-validations:
                    - rule: '{"small": 0, "medium": 1, "large": 2}[self] >= {"small": 0, "medium": 1, "large": 2}[oldSelf]'
                      message: "size can only grow: small < medium < large"
                  description: |-
                    Also the size of the Database, which cannot shrink.

                    - small: 0.25 CPU and 256 MiB of memory for each replica.
                    - medium: 1 CPU and 1 GiB of memory for each replica.
                    - large: 2 CPUs and 4 GiB of memory for each replica.
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  description: |-
                    Only the Database can be kept: the pods always go with the request.

                    - development: One replica and a development Database. Deleted with the request.
                    - standard: Two replicas and a standard Database. Deleted with the request.
                    - production: Three replicas and a production Database. Protected, and kept when the request goes.
                  default: standard
                env:
                  type: object
                  additionalProperties:
                    type: string
                    maxLength: 4096
                  x-kubernetes-validations:
                    - rule: self.all(name, name.matches('^[A-Za-z_][A-Za-z0-9_]*$'))
                      message: names hold letters, digits and underscores, and start with no digit
                    - rule: "!['PGHOST', 'PGPORT', 'PGDATABASE', 'PGUSER', 'PGPASSWORD', 'PGSSLMODE'].exists(name, name in self)"
                      message: PGHOST, PGPORT, PGDATABASE, PGUSER, PGPASSWORD, PGSSLMODE come from the Database
                  maxProperties: 64
                  description: Environment variables. Not for secrets. Kubernetes expands $(NAME), and reads $$ as $.
              required:
                - image
                - size
            status:
              type: object
              properties:
                host:
                  type: string
                  description: The name of the Service.
                databaseHost:
                  type: string
                availableReplicas:
                  type: integer
  defaultCompositionRef:
    name: kubernetes.webservices.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: kubernetes.webservices.platform.example.org
  labels:
    airframe/variant: kubernetes
    airframe/channel: stable
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: WebService
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-go-templating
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/WebService" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.image nil }}{{ fail "The request has no spec.image." }}{{ end }}
            {{- if eq $spec.port nil }}{{ fail "The request has no spec.port." }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

            {{- /* What the cluster holds */}}
            {{- $database := dict "request" $request "key" "database" }}
            {{- template "request" $database }}
            {{- $deployment := dict "request" $request "key" "deployment" "identify" true }}
            {{- template "deployment-rollout" $deployment }}
            {{- $service := dict "request" $request "key" "service" }}
            {{- template "exists" $service }}

            {{- /* database */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "platform.example.org/v1alpha1"
              "kind" "Database"
              "spec" (dict
                "size" $spec.size
                "availability" $spec.availability) }}
            {{- $plan = append $plan (dict "self" $database "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* deployment */}}
            {{- $waitsFor = list }}
            {{- if not $database.ready }}{{ $waitsFor = append $waitsFor $database.key }}{{ end }}
            {{- $deployment_databaseHost := $absent }}
            {{- $deployment_databaseHost_read := ($database.resource.status).host }}
            {{- if not (has $deployment_databaseHost_read $blank) }}
              {{- $deployment_databaseHost = $deployment_databaseHost_read }}
            {{- else }}
              {{- $deployment_databaseHost = index (or ((($deployment.resource.spec).template).metadata).annotations dict) "platform.example.org/database-host" }}
              {{- $waitsFor = append $waitsFor $database.key }}
            {{- end }}
            {{- $deployment_annotations := dict "platform.example.org/database-host" $deployment_databaseHost }}
            {{- template "omitAbsent" $deployment_annotations }}
            {{- $deployment_env := $absent }}
            {{- if ne $spec.env nil }}
              {{- $deployment_env2 := list }}
              {{- range $deployment_env_key, $deployment_env_value := $spec.env }}
                {{- $deployment_env2 = append $deployment_env2 (dict "key" $deployment_env_key "value" $deployment_env_value) }}
              {{- end }}
              {{- $deployment_env = $deployment_env2 }}
            {{- end }}
            {{- $deployment_env3 := $absent }}
            {{- if ne $deployment_env nil }}
              {{- $deployment_env4 := list }}
              {{- range $deployment_env_item := $deployment_env }}
                {{- $deployment_env4 = append $deployment_env4 (dict
                  "name" $deployment_env_item.key
                  "value" $deployment_env_item.value) }}
              {{- end }}
              {{- $deployment_env3 = $deployment_env4 }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "apps/v1"
              "kind" "Deployment"
              "spec" (dict
                "minReadySeconds" 0
                "progressDeadlineSeconds" 600
                "replicas" (index (dict
                  "development" 1
                  "standard" 2
                  "production" 3) $spec.availability)
                "selector" (dict "matchLabels" (dict "cdk8s.io/metadata.addr" $deployment.id))
                "strategy" (dict
                  "rollingUpdate" (dict
                    "maxSurge" "25%"
                    "maxUnavailable" "25%")
                  "type" "RollingUpdate")
                "template" (dict
                  "metadata" (dict
                    "annotations" (or $deployment_annotations $absent)
                    "labels" (dict "cdk8s.io/metadata.addr" $deployment.id))
                  "spec" (dict
                    "automountServiceAccountToken" false
                    "containers" (list
                      (dict
                        "image" $spec.image
                        "imagePullPolicy" "Always"
                        "name" "main"
                        "ports" (list (dict "containerPort" $spec.port))
                        "readinessProbe" (dict
                          "failureThreshold" 3
                          "tcpSocket" (dict "port" $spec.port))
                        "resources" (dict
                          "limits" (dict
                            "memory" (printf "%sMi" (mustToJson (index (dict
                              "small" 256
                              "medium" 1024
                              "large" 4096) $spec.size))))
                          "requests" (dict
                            "cpu" (printf "%sm" (mustToJson (index (dict
                              "small" 250
                              "medium" 1000
                              "large" 2000) $spec.size)))
                            "memory" (printf "%sMi" (mustToJson (index (dict
                              "small" 256
                              "medium" 1024
                              "large" 4096) $spec.size)))))
                        "securityContext" (dict
                          "allowPrivilegeEscalation" false
                          "capabilities" (dict "drop" (list "ALL"))
                          "privileged" false
                          "readOnlyRootFilesystem" true
                          "runAsNonRoot" true
                          "seccompProfile" (dict "type" "RuntimeDefault"))
                        "startupProbe" (dict
                          "failureThreshold" 30
                          "tcpSocket" (dict "port" $spec.port))
                        "volumeMounts" (list
                          (dict
                            "mountPath" "/tmp"
                            "name" "tmp"))
                        "env" (or (concat (list
                          (dict
                            "name" "PGHOST"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "host")))
                          (dict
                            "name" "PGPORT"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "port")))
                          (dict
                            "name" "PGDATABASE"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "database")))
                          (dict
                            "name" "PGUSER"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "username")))
                          (dict
                            "name" "PGPASSWORD"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "password")))
                          (dict
                            "name" "PGSSLMODE"
                            "valueFrom" (dict
                              "secretKeyRef" (dict
                                "name" (printf "%s-database-connection" $database.name)
                                "key" "sslmode")))) (or $deployment_env3 list)) list)))
                    "dnsPolicy" "ClusterFirst"
                    "hostNetwork" false
                    "restartPolicy" "Always"
                    "securityContext" (dict
                      "fsGroupChangePolicy" "Always"
                      "runAsNonRoot" true)
                    "setHostnameAsFQDN" false
                    "shareProcessNamespace" false
                    "terminationGracePeriodSeconds" 30
                    "volumes" (list
                      (dict
                        "emptyDir" dict
                        "name" "tmp"))
                    "topologySpreadConstraints" (list
                      (dict
                        "topologyKey" "topology.kubernetes.io/zone"
                        "maxSkew" 1
                        "whenUnsatisfiable" "ScheduleAnyway"
                        "labelSelector" (dict "matchLabels" (dict "cdk8s.io/metadata.addr" $deployment.id))))))) }}
            {{- template "omitAbsent" $desired.spec.template.metadata }}
            {{- $plan = append $plan (dict "self" $deployment "desired" $desired "waitsFor" $waitsFor "uses" (list $database)) }}

            {{- /* service */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Service"
              "spec" (dict
                "externalIPs" list
                "ports" (list
                  (dict
                    "port" $spec.port
                    "targetPort" $spec.port))
                "selector" (dict "cdk8s.io/metadata.addr" $deployment.id)
                "type" "ClusterIP") }}
            {{- $plan = append $plan (dict "self" $service "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_availableReplicas := $absent }}
            {{- $status_availableReplicas_read := $deployment.resource.status }}
            {{- if not (has $status_availableReplicas_read $blank) }}
              {{- $status_availableReplicas = ternary $status_availableReplicas_read.availableReplicas 0 (ne $status_availableReplicas_read.availableReplicas nil) }}
            {{- else }}
              {{- $status_availableReplicas = ($xr.status).availableReplicas }}
              {{- $waitsFor = append $waitsFor $deployment.key }}
            {{- end }}
            {{- $status_databaseHost := $absent }}
            {{- $status_databaseHost_read := ($database.resource.status).host }}
            {{- if ne $status_databaseHost_read nil }}
              {{- $status_databaseHost = $status_databaseHost_read }}
            {{- else }}
              {{- $status_databaseHost = ($xr.status).databaseHost }}
              {{- $waitsFor = append $waitsFor $database.key }}
            {{- end }}
            {{- $status := dict
              "host" (printf "%s.%s.svc" $service.name ($xr.metadata).namespace)
              "availableReplicas" $status_availableReplicas
              "databaseHost" $status_databaseHost }}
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
            {{- define "deployment-rollout" }}
              {{- template "observe" . }}
              {{- with .conditions.ReplicaFailure }}{{ if eq .status "True" }}{{ $_ := set $ "error" (or $.error .message .reason "failed") }}{{ end }}{{ end }}
              {{- with .conditions.Progressing }}{{ if eq .reason "ProgressDeadlineExceeded" }}{{ $_ := set $ "error" (or $.error .message .reason "failed") }}{{ end }}{{ end }}
              {{- $_ := set . "ready" (and .settled (not .error)
                (ge (float64 (.resource.status).observedGeneration) (float64 .resource.metadata.generation))
                (ne (.resource.status).observedGeneration nil)
                (eq (int64 (.resource.status).replicas) (int64 (dig "spec" "replicas" 1 .resource)))
                (eq (int64 (.resource.status).updatedReplicas) (int64 (dig "spec" "replicas" 1 .resource)))
                (eq (int64 (.resource.status).availableReplicas) (int64 (dig "spec" "replicas" 1 .resource)))) }}
            {{- end }}
            {{- define "exists" }}
              {{- template "observe" . }}
              {{- $_ := set . "ready" (and .settled (not .error)) }}
            {{- end }}
            {{- define "ready-condition" }}
              {{- template "observe" . }}
              {{- $_ := set . "ready" (and .settled (not .error) (eq .conditions.Ready.status "True")) }}
            {{- end }}
            {{- define "request" }}
              {{- template "observe" . }}
              {{- with .conditions.ResourcesReady }}{{ if eq .reason "Failed" }}{{ $_ := set $ "error" (or $.error .message .reason "failed") }}{{ end }}{{ end }}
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

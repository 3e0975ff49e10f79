apiVersion: apiextensions.crossplane.io/v2 # Airframe writes queue: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: queues.platform.example.org
  annotations:
    airframe/connection-keys: endpoint,sendTo,receiveFrom,deadLetters
    airframe/optional-status: identity
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Queue
    plural: queues
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - name: AVAILABILITY
          type: string
          jsonPath: .spec.availability
        - name: IDENTITY
          type: string
          jsonPath: .status.identity
      schema:
        openAPIV3Schema:
          type: object
          description: An encrypted message queue for the workloads of the request's namespace. A message that fails five times moves to a dead-letter queue, and raises an alarm.
          properties:
            spec:
              type: object
              properties:
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  default: standard
                  description: |-
                    - development: A message waits for up to a day. Deleted with the request.
                    - standard: A message waits for up to 4 days. Deleted with the request.
                    - production: A message waits for up to 14 days. Protected, and kept when the request goes.
            status:
              type: object
              properties:
                id:
                  type: string
                  description: What the cloud calls the queue.
                identity:
                  type: string
                  description: Who may send and receive. Absent until the platform team has given the namespace an identity.
  defaultCompositionRef:
    name: aws.queues.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.queues.platform.example.org
  labels:
    airframe/variant: aws
    airframe/channel: stable
  annotations:
    airframe/environments: "{\"aws\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"region\":{\"type\":\"string\",\"minLength\":1},\"vpcId\":{\"type\":\"string\",\"minLength\":1},\"subnetIds\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":2,\"description\":\"Private subnets in two or more zones.\"},\"clientSecurityGroupId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The security group of the workloads that may connect.\"},\"availabilityZones\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":1,\"description\":\"The zones of a Network, in an order that never changes. Without it, a, b and c of the region.\"},\"alarmTopicArn\":{\"type\":\"string\",\"minLength\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the ARN of the IAM role that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"region\",\"vpcId\",\"subnetIds\",\"clientSecurityGroupId\",\"alarmTopicArn\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Queue
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-go-templating
      requirements:
        requiredResources:
          - requirementName: aws
            apiVersion: apiextensions.crossplane.io/v1beta1
            kind: EnvironmentConfig
            name: aws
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Queue" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $aws := (first (or ((or $.requiredResources dict).aws).items list)).resource }}
            {{- if not $aws }}{{ fail "The EnvironmentConfig aws does not exist." }}{{ end }}
            {{- $aws = $aws.data }}
            {{- template "requireText" list $aws.alarmTopicArn "EnvironmentConfig aws: data.alarmTopicArn" }}
            {{- template "requireText" list $aws.cluster "EnvironmentConfig aws: data.cluster" }}
            {{- if ne $aws.existing nil }}
              {{- if not (kindIs "map" $aws.existing) }}{{ fail "EnvironmentConfig aws: data.existing must be a map." }}{{ end }}
              {{- range $aws_item := $aws.existing }}
                {{- if not (kindIs "map" $aws_item) }}{{ fail "EnvironmentConfig aws: data.existing[*] must be a map." }}{{ end }}
                {{- template "requireText" list $aws_item.name "EnvironmentConfig aws: data.existing[*].name" }}
                {{- if ne $aws_item.ids nil }}
                  {{- if not (kindIs "map" $aws_item.ids) }}{{ fail "EnvironmentConfig aws: data.existing[*].ids must be a map." }}{{ end }}
                  {{- range $aws_item2 := $aws_item.ids }}
                    {{- template "requireText" list $aws_item2 "EnvironmentConfig aws: data.existing[*].ids[*]" }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- if ne $aws.identities nil }}
              {{- if not (kindIs "map" $aws.identities) }}{{ fail "EnvironmentConfig aws: data.identities must be a map." }}{{ end }}
              {{- range $aws_item3 := $aws.identities }}
                {{- template "requireText" list $aws_item3 "EnvironmentConfig aws: data.identities[*]" }}
              {{- end }}
            {{- end }}
            {{- template "requireText" list $aws.region "EnvironmentConfig aws: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $deadLetters := dict "request" $request "key" "dead-letters" }}
            {{- template "ready-condition" $deadLetters }}
            {{- $queue := dict "request" $request "key" "queue" }}
            {{- template "ready-condition" $queue }}
            {{- $grantedQueue := dict "request" $request "key" "granted/queue" }}
            {{- template "ready-condition" $grantedQueue }}
            {{- $grantedDeadLetters := dict "request" $request "key" "granted/dead-letters" }}
            {{- template "ready-condition" $grantedDeadLetters }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-queue-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* deadLetters */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $aws.existing nil }}{{ $existing = index $aws.existing (printf "Queue/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $deadLetters_externalName := index (or $existing.ids dict) "dead-letters" }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 62 | trimSuffix "-")
                "-"
                (list $aws.cluster "platform.example.org/Queue" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "queue"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "sqs.aws.m.upbound.io/v1beta1"
              "kind" "Queue"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $deadLetters_externalName))
              "spec" (dict
                "forProvider" (dict
                  "messageRetentionSeconds" 1209600
                  "name" (printf "%s-dead" $name)
                  "region" $aws.region
                  "sqsManagedSseEnabled" true
                  "tags" $tags
                  "visibilityTimeoutSeconds" 60)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $deadLetters "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* queue */}}
            {{- $waitsFor = list }}
            {{- $queue_externalName := ($existing.ids).queue }}
            {{- $queue_redrivePolicy := $absent }}
            {{- $queue_deadLetterTargetArn_read := (($deadLetters.resource.status).atProvider).arn }}
            {{- if not (has $queue_deadLetterTargetArn_read $blank) }}
              {{- $queue_redrivePolicy = mustToJson (dict
                "deadLetterTargetArn" $queue_deadLetterTargetArn_read
                "maxReceiveCount" 5) }}
            {{- else }}
              {{- $queue_redrivePolicy = (($queue.resource.spec).forProvider).redrivePolicy }}
              {{- $waitsFor = append $waitsFor $deadLetters.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "sqs.aws.m.upbound.io/v1beta1"
              "kind" "Queue"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $queue_externalName))
              "spec" (dict
                "forProvider" (dict
                  "messageRetentionSeconds" (mul (index (dict
                    "development" 1
                    "standard" 4
                    "production" 14) $spec.availability) 86400)
                  "name" $name
                  "redrivePolicy" $queue_redrivePolicy
                  "region" $aws.region
                  "sqsManagedSseEnabled" true
                  "tags" $tags
                  "visibilityTimeoutSeconds" 60)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $queue "desired" $desired "waitsFor" $waitsFor "uses" (list $deadLetters)) }}

            {{- /* grantedQueue */}}
            {{- $v := $absent }}
            {{- if ne $aws.identities nil }}{{ $v = index $aws.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v nil }}
              {{- $waitsFor = list }}
              {{- $grantedQueue_policy := $absent }}
              {{- $grantedQueue_AWS := $absent }}
              {{- if ne $aws.identities nil }}{{ $grantedQueue_AWS = index $aws.identities ($xr.metadata).namespace }}{{ end }}
              {{- $grantedQueue_Resource_read := (($queue.resource.status).atProvider).arn }}
              {{- if not (has $grantedQueue_Resource_read $blank) }}
                {{- $grantedQueue_Statement := dict
                  "Sid" "Workloads"
                  "Effect" "Allow"
                  "Principal" (dict "AWS" $grantedQueue_AWS)
                  "Action" (list
                    "sqs:ChangeMessageVisibility"
                    "sqs:DeleteMessage"
                    "sqs:GetQueueAttributes"
                    "sqs:GetQueueUrl"
                    "sqs:ReceiveMessage"
                    "sqs:SendMessage")
                  "Resource" $grantedQueue_Resource_read }}
                {{- template "omitAbsent" $grantedQueue_Statement.Principal }}
                {{- $grantedQueue_policy = mustToJson (dict
                  "Version" "2012-10-17"
                  "Statement" (list $grantedQueue_Statement)) }}
              {{- else }}
                {{- $grantedQueue_policy = (($grantedQueue.resource.spec).forProvider).policy }}
                {{- $waitsFor = append $waitsFor $queue.key }}
              {{- end }}
              {{- $grantedQueue_queueUrl := $absent }}
              {{- $grantedQueue_queueUrl_read := (($queue.resource.status).atProvider).url }}
              {{- if not (has $grantedQueue_queueUrl_read $blank) }}
                {{- $grantedQueue_queueUrl = $grantedQueue_queueUrl_read }}
              {{- else }}
                {{- $grantedQueue_queueUrl = (($grantedQueue.resource.spec).forProvider).queueUrl }}
                {{- $waitsFor = append $waitsFor $queue.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "sqs.aws.m.upbound.io/v1beta1"
                "kind" "QueuePolicy"
                "spec" (dict
                  "forProvider" (dict
                    "policy" $grantedQueue_policy
                    "queueUrl" $grantedQueue_queueUrl
                    "region" $aws.region)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedQueue "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}
            {{- end }}

            {{- /* grantedDeadLetters */}}
            {{- $v2 := $absent }}
            {{- if ne $aws.identities nil }}{{ $v2 = index $aws.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v2 nil }}
              {{- $waitsFor = list }}
              {{- $grantedDeadLetters_policy := $absent }}
              {{- $grantedDeadLetters_AWS := $absent }}
              {{- if ne $aws.identities nil }}{{ $grantedDeadLetters_AWS = index $aws.identities ($xr.metadata).namespace }}{{ end }}
              {{- $grantedDeadLetters_Resource_read := (($deadLetters.resource.status).atProvider).arn }}
              {{- if not (has $grantedDeadLetters_Resource_read $blank) }}
                {{- $grantedDeadLetters_Statement := dict
                  "Sid" "Workloads"
                  "Effect" "Allow"
                  "Principal" (dict "AWS" $grantedDeadLetters_AWS)
                  "Action" (list
                    "sqs:ChangeMessageVisibility"
                    "sqs:DeleteMessage"
                    "sqs:GetQueueAttributes"
                    "sqs:GetQueueUrl"
                    "sqs:ReceiveMessage")
                  "Resource" $grantedDeadLetters_Resource_read }}
                {{- template "omitAbsent" $grantedDeadLetters_Statement.Principal }}
                {{- $grantedDeadLetters_policy = mustToJson (dict
                  "Version" "2012-10-17"
                  "Statement" (list $grantedDeadLetters_Statement)) }}
              {{- else }}
                {{- $grantedDeadLetters_policy = (($grantedDeadLetters.resource.spec).forProvider).policy }}
                {{- $waitsFor = append $waitsFor $deadLetters.key }}
              {{- end }}
              {{- $grantedDeadLetters_queueUrl := $absent }}
              {{- $grantedDeadLetters_queueUrl_read := (($deadLetters.resource.status).atProvider).url }}
              {{- if not (has $grantedDeadLetters_queueUrl_read $blank) }}
                {{- $grantedDeadLetters_queueUrl = $grantedDeadLetters_queueUrl_read }}
              {{- else }}
                {{- $grantedDeadLetters_queueUrl = (($grantedDeadLetters.resource.spec).forProvider).queueUrl }}
                {{- $waitsFor = append $waitsFor $deadLetters.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "sqs.aws.m.upbound.io/v1beta1"
                "kind" "QueuePolicy"
                "spec" (dict
                  "forProvider" (dict
                    "policy" $grantedDeadLetters_policy
                    "queueUrl" $grantedDeadLetters_queueUrl
                    "region" $aws.region)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedDeadLetters "desired" $desired "waitsFor" $waitsFor "uses" (list $deadLetters)) }}
            {{- end }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "cloudwatch.aws.m.upbound.io/v1beta1"
              "kind" "MetricAlarm"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "alarmActions" (list $aws.alarmTopicArn)
                  "alarmDescription" "The dead-letter queue holds messages"
                  "comparisonOperator" "GreaterThanThreshold"
                  "dimensions" (dict "QueueName" (printf "%s-dead" $name))
                  "evaluationPeriods" 3
                  "metricName" "ApproximateNumberOfMessagesVisible"
                  "namespace" "AWS/SQS"
                  "period" 300
                  "region" $aws.region
                  "statistic" "Average"
                  "tags" $tags
                  "threshold" 0)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_sendTo := $absent }}
            {{- $connection_sendTo_read := (($queue.resource.status).atProvider).url }}
            {{- if not (has $connection_sendTo_read $blank) }}
              {{- $connection_sendTo = b64enc $connection_sendTo_read }}
            {{- else }}
              {{- $connection_sendTo = ($connection.resource.data).sendTo }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $connection_receiveFrom := $absent }}
            {{- $connection_receiveFrom_read := (($queue.resource.status).atProvider).url }}
            {{- if not (has $connection_receiveFrom_read $blank) }}
              {{- $connection_receiveFrom = b64enc $connection_receiveFrom_read }}
            {{- else }}
              {{- $connection_receiveFrom = ($connection.resource.data).receiveFrom }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $connection_deadLetters := $absent }}
            {{- $connection_deadLetters_read := (($deadLetters.resource.status).atProvider).url }}
            {{- if not (has $connection_deadLetters_read $blank) }}
              {{- $connection_deadLetters = b64enc $connection_deadLetters_read }}
            {{- else }}
              {{- $connection_deadLetters = ($connection.resource.data).deadLetters }}
              {{- $waitsFor = append $waitsFor $deadLetters.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "endpoint" (b64enc (printf "sqs.%s.amazonaws.com" $aws.region))
                "sendTo" $connection_sendTo
                "receiveFrom" $connection_receiveFrom
                "deadLetters" $connection_deadLetters) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($queue.resource.status).atProvider).arn }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $aws.identities nil }}{{ $status_identity = index $aws.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "id" $status_id
              "identity" $status_identity }}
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
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure.queues.platform.example.org
  labels:
    airframe/variant: azure
    airframe/channel: stable
  annotations:
    airframe/environments: "{\"azure\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"subscriptionId\":{\"type\":\"string\",\"minLength\":1},\"resourceGroup\":{\"type\":\"string\",\"minLength\":1},\"location\":{\"type\":\"string\",\"minLength\":1,\"description\":\"A region with availability zones.\"},\"zone\":{\"type\":\"string\",\"minLength\":1},\"standbyZone\":{\"type\":\"string\",\"minLength\":1},\"postgresSubnetId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Delegated to Microsoft.DBforPostgreSQL/flexibleServers. Its security group is the firewall.\"},\"postgresDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"A linked private zone whose name ends in .postgres.database.azure.com.\"},\"endpointSubnetId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"For private endpoints. Its security group is their firewall.\"},\"blobDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The linked private zone privatelink.blob.core.windows.net.\"},\"redisDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The linked private zone privatelink.redis.azure.net.\"},\"actionGroupId\":{\"type\":\"string\",\"minLength\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the object id of the managed identity or group that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"subscriptionId\",\"resourceGroup\",\"location\",\"zone\",\"standbyZone\",\"postgresSubnetId\",\"postgresDnsZoneId\",\"endpointSubnetId\",\"blobDnsZoneId\",\"redisDnsZoneId\",\"actionGroupId\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Queue
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-go-templating
      requirements:
        requiredResources:
          - requirementName: azure
            apiVersion: apiextensions.crossplane.io/v1beta1
            kind: EnvironmentConfig
            name: azure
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Queue" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $azure := (first (or ((or $.requiredResources dict).azure).items list)).resource }}
            {{- if not $azure }}{{ fail "The EnvironmentConfig azure does not exist." }}{{ end }}
            {{- $azure = $azure.data }}
            {{- template "requireText" list $azure.actionGroupId "EnvironmentConfig azure: data.actionGroupId" }}
            {{- template "requireText" list $azure.cluster "EnvironmentConfig azure: data.cluster" }}
            {{- if ne $azure.existing nil }}
              {{- if not (kindIs "map" $azure.existing) }}{{ fail "EnvironmentConfig azure: data.existing must be a map." }}{{ end }}
              {{- range $azure_item := $azure.existing }}
                {{- if not (kindIs "map" $azure_item) }}{{ fail "EnvironmentConfig azure: data.existing[*] must be a map." }}{{ end }}
                {{- template "requireText" list $azure_item.name "EnvironmentConfig azure: data.existing[*].name" }}
                {{- if ne $azure_item.ids nil }}
                  {{- if not (kindIs "map" $azure_item.ids) }}{{ fail "EnvironmentConfig azure: data.existing[*].ids must be a map." }}{{ end }}
                  {{- range $azure_item2 := $azure_item.ids }}
                    {{- template "requireText" list $azure_item2 "EnvironmentConfig azure: data.existing[*].ids[*]" }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- if ne $azure.identities nil }}
              {{- if not (kindIs "map" $azure.identities) }}{{ fail "EnvironmentConfig azure: data.identities must be a map." }}{{ end }}
              {{- range $azure_item3 := $azure.identities }}
                {{- template "requireText" list $azure_item3 "EnvironmentConfig azure: data.identities[*]" }}
              {{- end }}
            {{- end }}
            {{- template "requireText" list $azure.location "EnvironmentConfig azure: data.location" }}
            {{- template "requireText" list $azure.resourceGroup "EnvironmentConfig azure: data.resourceGroup" }}

            {{- /* What the cluster holds */}}
            {{- $namespace := dict "request" $request "key" "namespace" }}
            {{- template "ready-condition" $namespace }}
            {{- $queue := dict "request" $request "key" "queue" }}
            {{- template "ready-condition" $queue }}
            {{- $grantedSend := dict "request" $request "key" "granted/send" }}
            {{- template "ready-condition" $grantedSend }}
            {{- $grantedReceive := dict "request" $request "key" "granted/receive" }}
            {{- template "ready-condition" $grantedReceive }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-queue-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* namespace */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $azure.existing nil }}{{ $existing = index $azure.existing (printf "Queue/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 37 | trimSuffix "-")
                "-"
                (list $azure.cluster "platform.example.org/Queue" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "queue"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "servicebus.azure.m.upbound.io/v1beta1"
              "kind" "ServiceBusNamespace"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "localAuthEnabled" false
                  "location" $azure.location
                  "minimumTlsVersion" "1.2"
                  "resourceGroupName" $azure.resourceGroup
                  "sku" "Standard"
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $namespace "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* queue */}}
            {{- $waitsFor = list }}
            {{- $queue_namespaceId := $absent }}
            {{- $queue_namespaceId_read := (($namespace.resource.status).atProvider).id }}
            {{- if not (has $queue_namespaceId_read $blank) }}
              {{- $queue_namespaceId = $queue_namespaceId_read }}
            {{- else }}
              {{- $queue_namespaceId = (($queue.resource.spec).forProvider).namespaceId }}
              {{- $waitsFor = append $waitsFor $namespace.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "servicebus.azure.m.upbound.io/v1beta1"
              "kind" "Queue"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" "messages"))
              "spec" (dict
                "forProvider" (dict
                  "deadLetteringOnMessageExpiration" true
                  "defaultMessageTtl" (printf "P%sD" (mustToJson (index (dict
                    "development" 1
                    "standard" 4
                    "production" 14) $spec.availability)))
                  "lockDuration" "PT1M"
                  "maxDeliveryCount" 5
                  "namespaceId" $queue_namespaceId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $queue "desired" $desired "waitsFor" $waitsFor "uses" (list $namespace)) }}

            {{- /* grantedSend */}}
            {{- $v := $absent }}
            {{- if ne $azure.identities nil }}{{ $v = index $azure.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v nil }}
              {{- $waitsFor = list }}
              {{- $grantedSend_externalName := index (or $existing.ids dict) "granted/send" }}
              {{- $grantedSend_principalId := $absent }}
              {{- if ne $azure.identities nil }}{{ $grantedSend_principalId = index $azure.identities ($xr.metadata).namespace }}{{ end }}
              {{- $grantedSend_scope := $absent }}
              {{- $grantedSend_scope_read := (($queue.resource.status).atProvider).id }}
              {{- if not (has $grantedSend_scope_read $blank) }}
                {{- $grantedSend_scope = $grantedSend_scope_read }}
              {{- else }}
                {{- $grantedSend_scope = (($grantedSend.resource.spec).forProvider).scope }}
                {{- $waitsFor = append $waitsFor $queue.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "authorization.azure.m.upbound.io/v1beta1"
                "kind" "RoleAssignment"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $grantedSend_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "principalId" $grantedSend_principalId
                    "roleDefinitionName" "Azure Service Bus Data Sender"
                    "scope" $grantedSend_scope)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedSend "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}
            {{- end }}

            {{- /* grantedReceive */}}
            {{- $v2 := $absent }}
            {{- if ne $azure.identities nil }}{{ $v2 = index $azure.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v2 nil }}
              {{- $waitsFor = list }}
              {{- $grantedReceive_externalName := index (or $existing.ids dict) "granted/receive" }}
              {{- $grantedReceive_principalId := $absent }}
              {{- if ne $azure.identities nil }}{{ $grantedReceive_principalId = index $azure.identities ($xr.metadata).namespace }}{{ end }}
              {{- $grantedReceive_scope := $absent }}
              {{- $grantedReceive_scope_read := (($queue.resource.status).atProvider).id }}
              {{- if not (has $grantedReceive_scope_read $blank) }}
                {{- $grantedReceive_scope = $grantedReceive_scope_read }}
              {{- else }}
                {{- $grantedReceive_scope = (($grantedReceive.resource.spec).forProvider).scope }}
                {{- $waitsFor = append $waitsFor $queue.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "authorization.azure.m.upbound.io/v1beta1"
                "kind" "RoleAssignment"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $grantedReceive_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "principalId" $grantedReceive_principalId
                    "roleDefinitionName" "Azure Service Bus Data Receiver"
                    "scope" $grantedReceive_scope)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedReceive "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}
            {{- end }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $alarm_scopes := $absent }}
            {{- $alarm_scopes_read := (($namespace.resource.status).atProvider).id }}
            {{- if not (has $alarm_scopes_read $blank) }}
              {{- $alarm_scopes = list $alarm_scopes_read }}
            {{- else }}
              {{- $alarm_scopes = (($alarm.resource.spec).forProvider).scopes }}
              {{- $waitsFor = append $waitsFor $namespace.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "insights.azure.m.upbound.io/v1beta1"
              "kind" "MonitorMetricAlert"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "action" (list (dict "actionGroupId" $azure.actionGroupId))
                  "criteria" (list
                    (dict
                      "aggregation" "Average"
                      "metricName" "DeadletteredMessages"
                      "metricNamespace" "Microsoft.ServiceBus/namespaces"
                      "operator" "GreaterThan"
                      "threshold" 0))
                  "description" "The dead-letter queue holds messages"
                  "frequency" "PT5M"
                  "resourceGroupName" $azure.resourceGroup
                  "scopes" $alarm_scopes
                  "tags" $tags
                  "windowSize" "PT15M")
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor "uses" (list $namespace)) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "endpoint" (b64enc (printf "%s.servicebus.windows.net" $name))
                "sendTo" (b64enc "messages")
                "receiveFrom" (b64enc "messages")
                "deadLetters" (b64enc "messages/$deadletterqueue")) }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($queue.resource.status).atProvider).id }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $azure.identities nil }}{{ $status_identity = index $azure.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "id" $status_id
              "identity" $status_identity }}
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
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gcp.queues.platform.example.org
  labels:
    airframe/variant: gcp
    airframe/channel: stable
  annotations:
    airframe/environments: "{\"gcp\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"project\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The same as the ProviderConfig's.\"},\"projectNumber\":{\"type\":\"string\",\"pattern\":\"^[0-9]+$\",\"description\":\"The number of that project, as text. A Queue needs it.\"},\"region\":{\"type\":\"string\",\"minLength\":1},\"network\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The path of a network with private services access.\"},\"notificationChannels\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the IAM member, such as serviceAccount:…, that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"project\",\"region\",\"network\",\"notificationChannels\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Queue
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-go-templating
      requirements:
        requiredResources:
          - requirementName: gcp
            apiVersion: apiextensions.crossplane.io/v1beta1
            kind: EnvironmentConfig
            name: gcp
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Queue" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $gcp := (first (or ((or $.requiredResources dict).gcp).items list)).resource }}
            {{- if not $gcp }}{{ fail "The EnvironmentConfig gcp does not exist." }}{{ end }}
            {{- $gcp = $gcp.data }}
            {{- template "requireText" list $gcp.cluster "EnvironmentConfig gcp: data.cluster" }}
            {{- if ne $gcp.existing nil }}
              {{- if not (kindIs "map" $gcp.existing) }}{{ fail "EnvironmentConfig gcp: data.existing must be a map." }}{{ end }}
              {{- range $gcp_item := $gcp.existing }}
                {{- if not (kindIs "map" $gcp_item) }}{{ fail "EnvironmentConfig gcp: data.existing[*] must be a map." }}{{ end }}
                {{- template "requireText" list $gcp_item.name "EnvironmentConfig gcp: data.existing[*].name" }}
                {{- if ne $gcp_item.ids nil }}
                  {{- if not (kindIs "map" $gcp_item.ids) }}{{ fail "EnvironmentConfig gcp: data.existing[*].ids must be a map." }}{{ end }}
                  {{- range $gcp_item2 := $gcp_item.ids }}
                    {{- template "requireText" list $gcp_item2 "EnvironmentConfig gcp: data.existing[*].ids[*]" }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- if ne $gcp.identities nil }}
              {{- if not (kindIs "map" $gcp.identities) }}{{ fail "EnvironmentConfig gcp: data.identities must be a map." }}{{ end }}
              {{- range $gcp_item3 := $gcp.identities }}
                {{- template "requireText" list $gcp_item3 "EnvironmentConfig gcp: data.identities[*]" }}
              {{- end }}
            {{- end }}
            {{- if not (and (kindIs "slice" $gcp.notificationChannels) $gcp.notificationChannels) }}{{ fail "EnvironmentConfig gcp: data.notificationChannels must be a list, and not empty." }}{{ end }}
            {{- range $gcp_item4 := $gcp.notificationChannels }}
              {{- template "requireText" list $gcp_item4 "EnvironmentConfig gcp: data.notificationChannels[*]" }}
            {{- end }}
            {{- template "requireText" list $gcp.project "EnvironmentConfig gcp: data.project" }}
            {{- if ne $gcp.projectNumber nil }}
              {{- if not (kindIs "string" $gcp.projectNumber) }}{{ fail "EnvironmentConfig gcp: data.projectNumber must be text." }}{{ end }}
              {{- if not (regexMatch "^[0-9]+$" $gcp.projectNumber) }}{{ fail "EnvironmentConfig gcp: data.projectNumber must be like ^[0-9]+$." }}{{ end }}
            {{- end }}

            {{- /* What the cluster holds */}}
            {{- $deadTopic := dict "request" $request "key" "dead-topic" }}
            {{- template "ready-condition" $deadTopic }}
            {{- $deadLetters := dict "request" $request "key" "dead-letters" }}
            {{- template "ready-condition" $deadLetters }}
            {{- $topic := dict "request" $request "key" "topic" }}
            {{- template "ready-condition" $topic }}
            {{- $queue := dict "request" $request "key" "queue" }}
            {{- template "ready-condition" $queue }}
            {{- $grantedSend := dict "request" $request "key" "granted/send" }}
            {{- template "ready-condition" $grantedSend }}
            {{- $grantedReceive := dict "request" $request "key" "granted/receive" }}
            {{- template "ready-condition" $grantedReceive }}
            {{- $grantedDeadLetters := dict "request" $request "key" "granted/dead-letters" }}
            {{- template "ready-condition" $grantedDeadLetters }}
            {{- $forwardFrom := dict "request" $request "key" "forward-from" }}
            {{- template "ready-condition" $forwardFrom }}
            {{- $forwardTo := dict "request" $request "key" "forward-to" }}
            {{- template "ready-condition" $forwardTo }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-queue-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* deadTopic */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $gcp.existing nil }}{{ $existing = index $gcp.existing (printf "Queue/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 237 | trimSuffix "-")
                "-"
                (list $gcp.cluster "platform.example.org/Queue" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "queue"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "Topic"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" (printf "%s-dead" $name)))
              "spec" (dict
                "forProvider" (dict
                  "labels" $tags
                  "project" $gcp.project)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $deadTopic "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* deadLetters */}}
            {{- $waitsFor = list }}
            {{- $deadLetters_topic := $absent }}
            {{- $deadLetters_topic_read := (($deadTopic.resource.status).atProvider).id }}
            {{- if not (has $deadLetters_topic_read $blank) }}
              {{- $deadLetters_topic = $deadLetters_topic_read }}
            {{- else }}
              {{- $deadLetters_topic = (($deadLetters.resource.spec).forProvider).topic }}
              {{- $waitsFor = append $waitsFor $deadTopic.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "Subscription"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" (printf "%s-dead" $name)))
              "spec" (dict
                "forProvider" (dict
                  "ackDeadlineSeconds" 60
                  "expirationPolicy" (dict "ttl" "")
                  "labels" $tags
                  "messageRetentionDuration" "2678400s"
                  "project" $gcp.project
                  "topic" $deadLetters_topic)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $deadLetters "desired" $desired "waitsFor" $waitsFor "uses" (list $deadTopic)) }}

            {{- /* topic */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "Topic"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "labels" $tags
                  "project" $gcp.project)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $topic "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* queue */}}
            {{- $waitsFor = list }}
            {{- $queue_deadLetterTopic := $absent }}
            {{- $queue_deadLetterTopic_read := (($deadTopic.resource.status).atProvider).id }}
            {{- if not (has $queue_deadLetterTopic_read $blank) }}
              {{- $queue_deadLetterTopic = $queue_deadLetterTopic_read }}
            {{- else }}
              {{- $queue_deadLetterTopic = ((($queue.resource.spec).forProvider).deadLetterPolicy).deadLetterTopic }}
              {{- $waitsFor = append $waitsFor $deadTopic.key }}
            {{- end }}
            {{- $queue_topic := $absent }}
            {{- $queue_topic_read := (($topic.resource.status).atProvider).id }}
            {{- if not (has $queue_topic_read $blank) }}
              {{- $queue_topic = $queue_topic_read }}
            {{- else }}
              {{- $queue_topic = (($queue.resource.spec).forProvider).topic }}
              {{- $waitsFor = append $waitsFor $topic.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "Subscription"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "ackDeadlineSeconds" 60
                  "deadLetterPolicy" (dict
                    "deadLetterTopic" $queue_deadLetterTopic
                    "maxDeliveryAttempts" 5)
                  "expirationPolicy" (dict "ttl" "")
                  "labels" $tags
                  "messageRetentionDuration" (printf "%ss" (mustToJson (mul (index (dict
                    "development" 1
                    "standard" 4
                    "production" 14) $spec.availability) 86400)))
                  "project" $gcp.project
                  "retryPolicy" (dict
                    "maximumBackoff" "600s"
                    "minimumBackoff" "10s")
                  "topic" $queue_topic)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- template "omitAbsent" $desired.spec.forProvider.deadLetterPolicy }}
            {{- $plan = append $plan (dict "self" $queue "desired" $desired "waitsFor" $waitsFor "uses" (list $deadTopic $topic)) }}

            {{- /* grantedSend */}}
            {{- $v := $absent }}
            {{- if ne $gcp.identities nil }}{{ $v = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v nil }}
              {{- $waitsFor = list }}
              {{- if not $queue.ready }}{{ $waitsFor = append $waitsFor $queue.key }}{{ end }}
              {{- $grantedSend_member := $absent }}
              {{- if ne $gcp.identities nil }}{{ $grantedSend_member = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
              {{- $desired := dict
                "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
                "kind" "TopicIAMMember"
                "spec" (dict
                  "forProvider" (dict
                    "member" $grantedSend_member
                    "project" $gcp.project
                    "role" "roles/pubsub.publisher"
                    "topic" $name)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedSend "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}
            {{- end }}

            {{- /* grantedReceive */}}
            {{- $v2 := $absent }}
            {{- if ne $gcp.identities nil }}{{ $v2 = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v2 nil }}
              {{- $waitsFor = list }}
              {{- if not $queue.ready }}{{ $waitsFor = append $waitsFor $queue.key }}{{ end }}
              {{- $grantedReceive_member := $absent }}
              {{- if ne $gcp.identities nil }}{{ $grantedReceive_member = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
              {{- $desired := dict
                "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
                "kind" "SubscriptionIAMMember"
                "spec" (dict
                  "forProvider" (dict
                    "member" $grantedReceive_member
                    "project" $gcp.project
                    "role" "roles/pubsub.subscriber"
                    "subscription" $name)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedReceive "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}
            {{- end }}

            {{- /* grantedDeadLetters */}}
            {{- $v3 := $absent }}
            {{- if ne $gcp.identities nil }}{{ $v3 = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v3 nil }}
              {{- $waitsFor = list }}
              {{- if not $deadLetters.ready }}{{ $waitsFor = append $waitsFor $deadLetters.key }}{{ end }}
              {{- $grantedDeadLetters_member := $absent }}
              {{- if ne $gcp.identities nil }}{{ $grantedDeadLetters_member = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
              {{- $desired := dict
                "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
                "kind" "SubscriptionIAMMember"
                "spec" (dict
                  "forProvider" (dict
                    "member" $grantedDeadLetters_member
                    "project" $gcp.project
                    "role" "roles/pubsub.subscriber"
                    "subscription" (printf "%s-dead" $name))
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedDeadLetters "desired" $desired "waitsFor" $waitsFor "uses" (list $deadLetters)) }}
            {{- end }}

            {{- /* forwardFrom */}}
            {{- $waitsFor = list }}
            {{- if not $queue.ready }}{{ $waitsFor = append $waitsFor $queue.key }}{{ end }}
            {{- if eq $gcp.projectNumber nil }}{{ fail "A Queue needs projectNumber in the EnvironmentConfig gcp." }}{{ end }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "SubscriptionIAMMember"
              "spec" (dict
                "forProvider" (dict
                  "member" (printf "serviceAccount:service-%s@gcp-sa-pubsub.iam.gserviceaccount.com" $gcp.projectNumber)
                  "project" $gcp.project
                  "role" "roles/pubsub.subscriber"
                  "subscription" $name)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $forwardFrom "desired" $desired "waitsFor" $waitsFor "uses" (list $queue)) }}

            {{- /* forwardTo */}}
            {{- $waitsFor = list }}
            {{- if not $deadLetters.ready }}{{ $waitsFor = append $waitsFor $deadLetters.key }}{{ end }}
            {{- $desired := dict
              "apiVersion" "pubsub.gcp.m.upbound.io/v1beta1"
              "kind" "TopicIAMMember"
              "spec" (dict
                "forProvider" (dict
                  "member" (printf "serviceAccount:service-%s@gcp-sa-pubsub.iam.gserviceaccount.com" $gcp.projectNumber)
                  "project" $gcp.project
                  "role" "roles/pubsub.publisher"
                  "topic" (printf "%s-dead" $name))
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $forwardTo "desired" $desired "waitsFor" $waitsFor "uses" (list $deadLetters)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $alarm_externalName := ($existing.ids).alarm }}
            {{- $desired := dict
              "apiVersion" "monitoring.gcp.m.upbound.io/v1beta1"
              "kind" "AlertPolicy"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $alarm_externalName))
              "spec" (dict
                "forProvider" (dict
                  "combiner" "OR"
                  "conditions" (list
                    (dict
                      "conditionThreshold" (dict
                        "aggregations" (list
                          (dict
                            "alignmentPeriod" "300s"
                            "perSeriesAligner" "ALIGN_MEAN"))
                        "comparison" "COMPARISON_GT"
                        "duration" "900s"
                        "filter" (printf "metric.type=\"pubsub.googleapis.com/subscription/num_undelivered_messages\" AND resource.type=\"pubsub_subscription\" AND resource.labels.subscription_id=\"%s\"" (printf "%s-dead" $name))
                        "thresholdValue" 0)
                      "displayName" "The dead-letter queue holds messages"))
                  "displayName" (printf "%s dead letters" $name)
                  "notificationChannels" $gcp.notificationChannels
                  "project" $gcp.project
                  "userLabels" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_sendTo := $absent }}
            {{- $connection_sendTo_read := (($topic.resource.status).atProvider).id }}
            {{- if not (has $connection_sendTo_read $blank) }}
              {{- $connection_sendTo = b64enc $connection_sendTo_read }}
            {{- else }}
              {{- $connection_sendTo = ($connection.resource.data).sendTo }}
              {{- $waitsFor = append $waitsFor $topic.key }}
            {{- end }}
            {{- $connection_receiveFrom := $absent }}
            {{- $connection_receiveFrom_read := (($queue.resource.status).atProvider).id }}
            {{- if not (has $connection_receiveFrom_read $blank) }}
              {{- $connection_receiveFrom = b64enc $connection_receiveFrom_read }}
            {{- else }}
              {{- $connection_receiveFrom = ($connection.resource.data).receiveFrom }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $connection_deadLetters := $absent }}
            {{- $connection_deadLetters_read := (($deadLetters.resource.status).atProvider).id }}
            {{- if not (has $connection_deadLetters_read $blank) }}
              {{- $connection_deadLetters = b64enc $connection_deadLetters_read }}
            {{- else }}
              {{- $connection_deadLetters = ($connection.resource.data).deadLetters }}
              {{- $waitsFor = append $waitsFor $deadLetters.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "endpoint" (b64enc "pubsub.googleapis.com")
                "sendTo" $connection_sendTo
                "receiveFrom" $connection_receiveFrom
                "deadLetters" $connection_deadLetters) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($queue.resource.status).atProvider).id }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $queue.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $gcp.identities nil }}{{ $status_identity = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "id" $status_id
              "identity" $status_identity }}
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

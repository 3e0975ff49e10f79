apiVersion: apiextensions.crossplane.io/v2 # Airframe writes bucket: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: buckets.platform.example.org
  annotations:
    airframe/connection-keys: bucket,endpoint,region,url
    airframe/optional-status: identity
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Bucket
    plural: buckets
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
        - name: IDENTITY
          type: string
          jsonPath: .status.identity
      schema:
        openAPIV3Schema:
          type: object
          description: Private, encrypted object storage for the workloads of the request's namespace.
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
                    How much you expect to store. More raises an alarm, and is not refused.

                    - small: Up to 100 GiB.
                    - medium: Up to 1 TiB.
                    - large: Up to 10 TiB.
                  default: small
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  default: standard
                  description: |-
                    - development: No versioning. Deleted with the request.
                    - standard: Versioning: what is overwritten or deleted can be restored for 30 days. Deleted with the request.
                    - production: Versioning: what is overwritten or deleted can be restored for 90 days. Protected, and kept when the request goes.
                expireAfterDays:
                  type: integer
                  minimum: 1
                  maximum: 36500
                  description: Deletes each object this long after it was written, also those already there. Without it they stay.
            status:
              type: object
              properties:
                url:
                  type: string
                  description: Where the objects are.
                identity:
                  type: string
                  description: Who may read and write. Absent until the platform team has given the namespace an identity.
  defaultCompositionRef:
    name: aws.buckets.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.buckets.platform.example.org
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
    kind: Bucket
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Bucket" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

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
            {{- $bucket := dict "request" $request "key" "bucket" }}
            {{- template "ready-condition" $bucket }}
            {{- $private := dict "request" $request "key" "private" }}
            {{- template "ready-condition" $private }}
            {{- $encryption := dict "request" $request "key" "encryption" }}
            {{- template "ready-condition" $encryption }}
            {{- $versioning := dict "request" $request "key" "versioning" }}
            {{- template "ready-condition" $versioning }}
            {{- $expiry := dict "request" $request "key" "expiry" }}
            {{- template "ready-condition" $expiry }}
            {{- $access := dict "request" $request "key" "access" }}
            {{- template "ready-condition" $access }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-bucket-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* bucket */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $aws.existing nil }}{{ $existing = index $aws.existing (printf "Bucket/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 50 | trimSuffix "-")
                "-"
                (list $aws.cluster "platform.example.org/Bucket" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "bucket"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "Bucket"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "forceDestroy" (eq $spec.availability "development")
                  "region" $aws.region
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $bucket "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* private */}}
            {{- $waitsFor = list }}
            {{- $private_bucket := $absent }}
            {{- $private_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $private_bucket_read $blank) }}
              {{- $private_bucket = $private_bucket_read }}
            {{- else }}
              {{- $private_bucket = (($private.resource.spec).forProvider).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "BucketPublicAccessBlock"
              "spec" (dict
                "forProvider" (dict
                  "blockPublicAcls" true
                  "blockPublicPolicy" true
                  "bucket" $private_bucket
                  "ignorePublicAcls" true
                  "region" $aws.region
                  "restrictPublicBuckets" true)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $private "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}

            {{- /* encryption */}}
            {{- $waitsFor = list }}
            {{- $encryption_bucket := $absent }}
            {{- $encryption_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $encryption_bucket_read $blank) }}
              {{- $encryption_bucket = $encryption_bucket_read }}
            {{- else }}
              {{- $encryption_bucket = (($encryption.resource.spec).forProvider).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "BucketServerSideEncryptionConfiguration"
              "spec" (dict
                "forProvider" (dict
                  "bucket" $encryption_bucket
                  "region" $aws.region
                  "rule" (list
                    (dict
                      "applyServerSideEncryptionByDefault" (dict "sseAlgorithm" "AES256")
                      "blockedEncryptionTypes" (list "SSE-C")
                      "bucketKeyEnabled" false)))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $encryption "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}

            {{- /* versioning */}}
            {{- $waitsFor = list }}
            {{- $versioning_bucket := $absent }}
            {{- $versioning_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $versioning_bucket_read $blank) }}
              {{- $versioning_bucket = $versioning_bucket_read }}
            {{- else }}
              {{- $versioning_bucket = (($versioning.resource.spec).forProvider).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "BucketVersioning"
              "spec" (dict
                "forProvider" (dict
                  "bucket" $versioning_bucket
                  "region" $aws.region
                  "versioningConfiguration" (dict
                    "status" (index (dict
                      "development" "Suspended"
                      "standard" "Enabled"
                      "production" "Enabled") $spec.availability)))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $versioning "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}

            {{- /* expiry */}}
            {{- $waitsFor = list }}
            {{- $expiry_bucket := $absent }}
            {{- $expiry_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $expiry_bucket_read $blank) }}
              {{- $expiry_bucket = $expiry_bucket_read }}
            {{- else }}
              {{- $expiry_bucket = (($expiry.resource.spec).forProvider).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $expiry_rule := $absent }}
            {{- if ne $spec.expireAfterDays nil }}
              {{- $expiry_expiration := dict "days" $spec.expireAfterDays }}
              {{- template "omitAbsent" $expiry_expiration }}
              {{- $expiry_rule = dict
                "id" "objects"
                "status" "Enabled"
                "filter" (list (dict "prefix" ""))
                "expiration" (list $expiry_expiration) }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "BucketLifecycleConfiguration"
              "spec" (dict
                "forProvider" (dict
                  "bucket" $expiry_bucket
                  "region" $aws.region
                  "rule" (without (list
                    (dict
                      "abortIncompleteMultipartUpload" (list (dict "daysAfterInitiation" 7))
                      "expiration" (list (dict "expiredObjectDeleteMarker" true))
                      "filter" (list (dict "prefix" ""))
                      "id" "old-versions"
                      "noncurrentVersionExpiration" (list
                        (dict
                          "noncurrentDays" (index (dict
                            "development" 1
                            "standard" 30
                            "production" 90) $spec.availability)))
                      "status" "Enabled")
                    $expiry_rule) nil))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $expiry "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}

            {{- /* access */}}
            {{- $waitsFor = list }}
            {{- $access_bucket := $absent }}
            {{- $access_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $access_bucket_read $blank) }}
              {{- $access_bucket = $access_bucket_read }}
            {{- else }}
              {{- $access_bucket = (($access.resource.spec).forProvider).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $access_policy := $absent }}
            {{- $access_Resource_read := (($bucket.resource.status).atProvider).arn }}
            {{- if not (has $access_Resource_read $blank) }}
              {{- $access_Statement := $absent }}
              {{- if ne $aws.identities nil }}{{ $access_Statement = index $aws.identities ($xr.metadata).namespace }}{{ end }}
              {{- $access_Statement_waits := len $waitsFor }}
              {{- $access_Statement3 := $absent }}
              {{- if ne $access_Statement nil }}
                {{- $access_AWS := $absent }}
                {{- if ne $aws.identities nil }}{{ $access_AWS = index $aws.identities ($xr.metadata).namespace }}{{ end }}
                {{- $access_Statement2 := dict
                  "Sid" "Workloads"
                  "Effect" "Allow"
                  "Principal" (dict "AWS" $access_AWS)
                  "Action" (list
                    "s3:AbortMultipartUpload"
                    "s3:DeleteObject"
                    "s3:GetBucketLocation"
                    "s3:GetObject"
                    "s3:GetObjectVersion"
                    "s3:ListBucket"
                    "s3:ListBucketMultipartUploads"
                    "s3:ListBucketVersions"
                    "s3:ListMultipartUploadParts"
                    "s3:PutObject")
                  "Resource" (list $access_Resource_read (printf "%s/*" $access_Resource_read)) }}
                {{- template "omitAbsent" $access_Statement2.Principal }}
                {{- $access_Statement3 = $access_Statement2 }}
              {{- end }}
              {{- if eq (len $waitsFor) $access_Statement_waits }}
                {{- $access_policy = mustToJson (dict
                  "Version" "2012-10-17"
                  "Statement" (without (list
                    (dict
                      "Sid" "RequireTls"
                      "Effect" "Deny"
                      "Principal" "*"
                      "Action" "s3:*"
                      "Resource" (list $access_Resource_read (printf "%s/*" $access_Resource_read))
                      "Condition" (dict "Bool" (dict "aws:SecureTransport" "false")))
                    $access_Statement3) nil)) }}
              {{- else }}
                {{- $access_policy = (($access.resource.spec).forProvider).policy }}
              {{- end }}
            {{- else }}
              {{- $access_policy = (($access.resource.spec).forProvider).policy }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "s3.aws.m.upbound.io/v1beta1"
              "kind" "BucketPolicy"
              "spec" (dict
                "forProvider" (dict
                  "bucket" $access_bucket
                  "policy" $access_policy
                  "region" $aws.region)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $access "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "cloudwatch.aws.m.upbound.io/v1beta1"
              "kind" "MetricAlarm"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "alarmActions" (list $aws.alarmTopicArn)
                  "alarmDescription" "Holds more than its size class expects"
                  "comparisonOperator" "GreaterThanThreshold"
                  "dimensions" (dict
                    "BucketName" $name
                    "StorageType" "StandardStorage")
                  "evaluationPeriods" 1
                  "metricName" "BucketSizeBytes"
                  "namespace" "AWS/S3"
                  "period" 86400
                  "region" $aws.region
                  "statistic" "Average"
                  "tags" $tags
                  "threshold" (index (dict
                    "small" 107374182400
                    "medium" 1099511627776
                    "large" 10995116277760) $spec.size))
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_bucket := $absent }}
            {{- $connection_bucket_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $connection_bucket_read $blank) }}
              {{- $connection_bucket = b64enc $connection_bucket_read }}
            {{- else }}
              {{- $connection_bucket = ($connection.resource.data).bucket }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $connection_url := $absent }}
            {{- $connection_url_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $connection_url_read $blank) }}
              {{- $connection_url = b64enc (printf "s3://%s" $connection_url_read) }}
            {{- else }}
              {{- $connection_url = ($connection.resource.data).url }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "bucket" $connection_bucket
                "endpoint" (b64enc (printf "https://s3.%s.amazonaws.com" $aws.region))
                "region" (b64enc $aws.region)
                "url" $connection_url) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_url := $absent }}
            {{- $status_url_read := (($bucket.resource.status).atProvider).id }}
            {{- if not (has $status_url_read $blank) }}
              {{- $status_url = printf "s3://%s" $status_url_read }}
            {{- else }}
              {{- $status_url = ($xr.status).url }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $aws.identities nil }}{{ $status_identity = index $aws.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "url" $status_url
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
  name: azure.buckets.platform.example.org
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
    kind: Bucket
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Bucket" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $azure := (first (or ((or $.requiredResources dict).azure).items list)).resource }}
            {{- if not $azure }}{{ fail "The EnvironmentConfig azure does not exist." }}{{ end }}
            {{- $azure = $azure.data }}
            {{- template "requireText" list $azure.actionGroupId "EnvironmentConfig azure: data.actionGroupId" }}
            {{- template "requireText" list $azure.blobDnsZoneId "EnvironmentConfig azure: data.blobDnsZoneId" }}
            {{- template "requireText" list $azure.cluster "EnvironmentConfig azure: data.cluster" }}
            {{- template "requireText" list $azure.endpointSubnetId "EnvironmentConfig azure: data.endpointSubnetId" }}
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
            {{- $account := dict "request" $request "key" "account" }}
            {{- template "ready-condition" $account }}
            {{- $container := dict "request" $request "key" "container" }}
            {{- template "ready-condition" $container }}
            {{- $expiry := dict "request" $request "key" "expiry" }}
            {{- template "ready-condition" $expiry }}
            {{- $endpoint := dict "request" $request "key" "endpoint" }}
            {{- template "ready-condition" $endpoint }}
            {{- $grantedAccess := dict "request" $request "key" "granted/access" }}
            {{- template "ready-condition" $grantedAccess }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-bucket-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* account */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $azure.existing nil }}{{ $existing = index $azure.existing (printf "Bucket/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "" | trunc 12 | trimSuffix "-")
                ""
                (list $azure.cluster "platform.example.org/Bucket" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "bucket"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "storage.azure.m.upbound.io/v1beta1"
              "kind" "Account"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "accountKind" "StorageV2"
                  "accountReplicationType" (index (dict
                    "development" "ZRS"
                    "standard" "ZRS"
                    "production" "GZRS") $spec.availability)
                  "accountTier" "Standard"
                  "allowNestedItemsToBePublic" false
                  "blobProperties" (dict
                    "containerDeleteRetentionPolicy" (dict
                      "days" (index (dict
                        "development" 1
                        "standard" 30
                        "production" 90) $spec.availability))
                    "deleteRetentionPolicy" (dict
                      "days" (index (dict
                        "development" 1
                        "standard" 30
                        "production" 90) $spec.availability))
                    "versioningEnabled" (not (eq $spec.availability "development")))
                  "crossTenantReplicationEnabled" false
                  "httpsTrafficOnlyEnabled" true
                  "location" $azure.location
                  "minTlsVersion" "TLS1_2"
                  "publicNetworkAccessEnabled" false
                  "resourceGroupName" $azure.resourceGroup
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $account "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* container */}}
            {{- $waitsFor = list }}
            {{- $container_externalName := ($existing.ids).container }}
            {{- $container_storageAccountId := $absent }}
            {{- $container_storageAccountId_read := (($account.resource.status).atProvider).id }}
            {{- if not (has $container_storageAccountId_read $blank) }}
              {{- $container_storageAccountId = $container_storageAccountId_read }}
            {{- else }}
              {{- $container_storageAccountId = (($container.resource.spec).forProvider).storageAccountId }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "storage.azure.m.upbound.io/v1beta1"
              "kind" "Container"
              "metadata" (dict
                "annotations" (dict
                  "crossplane.io/external-name" (ternary $container_externalName "data" (ne $container_externalName nil))))
              "spec" (dict
                "forProvider" (dict
                  "containerAccessType" "private"
                  "storageAccountId" $container_storageAccountId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $container "desired" $desired "waitsFor" $waitsFor "uses" (list $account)) }}

            {{- /* expiry */}}
            {{- $waitsFor = list }}
            {{- $expiry_baseBlob2 := $absent }}
            {{- if ne $spec.expireAfterDays nil }}
              {{- $expiry_baseBlob := dict "deleteAfterDaysSinceModificationGreaterThan" $spec.expireAfterDays }}
              {{- template "omitAbsent" $expiry_baseBlob }}
              {{- $expiry_baseBlob2 = $expiry_baseBlob }}
            {{- end }}
            {{- $expiry_prefixMatch := ($existing.ids).container }}
            {{- $expiry_rule := dict
              "actions" (dict
                "baseBlob" (or $expiry_baseBlob2 $absent)
                "version" (dict
                  "deleteAfterDaysSinceCreation" (index (dict
                    "development" 1
                    "standard" 30
                    "production" 90) $spec.availability)))
              "enabled" true
              "filters" (dict
                "blobTypes" (list "blockBlob" "appendBlob")
                "prefixMatch" (list
                  (printf "%s/" (ternary $expiry_prefixMatch "data" (ne $expiry_prefixMatch nil)))))
              "name" "expiry" }}
            {{- template "omitAbsent" $expiry_rule.actions }}
            {{- $expiry_storageAccountId := $absent }}
            {{- $expiry_storageAccountId_read := (($account.resource.status).atProvider).id }}
            {{- if not (has $expiry_storageAccountId_read $blank) }}
              {{- $expiry_storageAccountId = $expiry_storageAccountId_read }}
            {{- else }}
              {{- $expiry_storageAccountId = (($expiry.resource.spec).forProvider).storageAccountId }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "storage.azure.m.upbound.io/v1beta1"
              "kind" "ManagementPolicy"
              "spec" (dict
                "forProvider" (dict
                  "rule" (list $expiry_rule)
                  "storageAccountId" $expiry_storageAccountId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $expiry "desired" $desired "waitsFor" $waitsFor "uses" (list $account)) }}

            {{- /* endpoint */}}
            {{- $waitsFor = list }}
            {{- $endpoint_privateConnectionResourceId := $absent }}
            {{- $endpoint_privateConnectionResourceId_read := (($account.resource.status).atProvider).id }}
            {{- if not (has $endpoint_privateConnectionResourceId_read $blank) }}
              {{- $endpoint_privateConnectionResourceId = $endpoint_privateConnectionResourceId_read }}
            {{- else }}
              {{- $endpoint_privateConnectionResourceId = ((($endpoint.resource.spec).forProvider).privateServiceConnection).privateConnectionResourceId }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "PrivateEndpoint"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "location" $azure.location
                  "privateDnsZoneGroup" (dict
                    "name" "default"
                    "privateDnsZoneIds" (list $azure.blobDnsZoneId))
                  "privateServiceConnection" (dict
                    "isManualConnection" false
                    "name" "blob"
                    "privateConnectionResourceId" $endpoint_privateConnectionResourceId
                    "subresourceNames" (list "blob"))
                  "resourceGroupName" $azure.resourceGroup
                  "subnetId" $azure.endpointSubnetId
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider.privateServiceConnection }}
            {{- $plan = append $plan (dict "self" $endpoint "desired" $desired "waitsFor" $waitsFor "uses" (list $account)) }}

            {{- /* grantedAccess */}}
            {{- $v := $absent }}
            {{- if ne $azure.identities nil }}{{ $v = index $azure.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v nil }}
              {{- $waitsFor = list }}
              {{- if not $container.ready }}{{ $waitsFor = append $waitsFor $container.key }}{{ end }}
              {{- $grantedAccess_externalName := index (or $existing.ids dict) "granted/access" }}
              {{- $grantedAccess_principalId := $absent }}
              {{- if ne $azure.identities nil }}{{ $grantedAccess_principalId = index $azure.identities ($xr.metadata).namespace }}{{ end }}
              {{- $grantedAccess_scope := $absent }}
              {{- $grantedAccess_scope_read := (($account.resource.status).atProvider).id }}
              {{- if not (has $grantedAccess_scope_read $blank) }}
                {{- $grantedAccess_scope2 := ($existing.ids).container }}
                {{- $grantedAccess_scope = printf "%s/blobServices/default/containers/%s" $grantedAccess_scope_read (ternary $grantedAccess_scope2 "data" (ne $grantedAccess_scope2 nil)) }}
              {{- else }}
                {{- $grantedAccess_scope = (($grantedAccess.resource.spec).forProvider).scope }}
                {{- $waitsFor = append $waitsFor $account.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "authorization.azure.m.upbound.io/v1beta1"
                "kind" "RoleAssignment"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $grantedAccess_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "principalId" $grantedAccess_principalId
                    "roleDefinitionName" "Storage Blob Data Contributor"
                    "scope" $grantedAccess_scope)
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedAccess "desired" $desired "waitsFor" $waitsFor "uses" (list $account $container)) }}
            {{- end }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $alarm_scopes := $absent }}
            {{- $alarm_scopes_read := (($account.resource.status).atProvider).id }}
            {{- if not (has $alarm_scopes_read $blank) }}
              {{- $alarm_scopes = list $alarm_scopes_read }}
            {{- else }}
              {{- $alarm_scopes = (($alarm.resource.spec).forProvider).scopes }}
              {{- $waitsFor = append $waitsFor $account.key }}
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
                      "metricName" "UsedCapacity"
                      "metricNamespace" "Microsoft.Storage/storageAccounts"
                      "operator" "GreaterThan"
                      "threshold" (index (dict
                        "small" 107374182400
                        "medium" 1099511627776
                        "large" 10995116277760) $spec.size)))
                  "description" "Holds more than its size class expects"
                  "frequency" "PT1H"
                  "resourceGroupName" $azure.resourceGroup
                  "scopes" $alarm_scopes
                  "tags" $tags
                  "windowSize" "PT6H")
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor "uses" (list $account)) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_bucket := ($existing.ids).container }}
            {{- $connection_endpoint := $absent }}
            {{- $connection_endpoint_read := (($account.resource.status).atProvider).primaryBlobEndpoint }}
            {{- if not (has $connection_endpoint_read $blank) }}
              {{- $connection_endpoint = b64enc $connection_endpoint_read }}
            {{- else }}
              {{- $connection_endpoint = ($connection.resource.data).endpoint }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $connection_url := $absent }}
            {{- $connection_url_read := (($account.resource.status).atProvider).primaryBlobEndpoint }}
            {{- if not (has $connection_url_read $blank) }}
              {{- $connection_url2 := ($existing.ids).container }}
              {{- $connection_url = b64enc (printf "%s%s" $connection_url_read (ternary $connection_url2 "data" (ne $connection_url2 nil))) }}
            {{- else }}
              {{- $connection_url = ($connection.resource.data).url }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "bucket" (b64enc (ternary $connection_bucket "data" (ne $connection_bucket nil)))
                "endpoint" $connection_endpoint
                "region" (b64enc $azure.location)
                "url" $connection_url) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_url := $absent }}
            {{- $status_url_read := (($account.resource.status).atProvider).primaryBlobEndpoint }}
            {{- if not (has $status_url_read $blank) }}
              {{- $status_url2 := ($existing.ids).container }}
              {{- $status_url = printf "%s%s" $status_url_read (ternary $status_url2 "data" (ne $status_url2 nil)) }}
            {{- else }}
              {{- $status_url = ($xr.status).url }}
              {{- $waitsFor = append $waitsFor $account.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $azure.identities nil }}{{ $status_identity = index $azure.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "url" $status_url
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
  name: gcp.buckets.platform.example.org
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
    kind: Bucket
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Bucket" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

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
            {{- template "requireText" list $gcp.region "EnvironmentConfig gcp: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $bucket := dict "request" $request "key" "bucket" }}
            {{- template "ready-condition" $bucket }}
            {{- $grantedAccess := dict "request" $request "key" "granted/access" }}
            {{- template "ready-condition" $grantedAccess }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-bucket-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* bucket */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $gcp.existing nil }}{{ $existing = index $gcp.existing (printf "Bucket/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 50 | trimSuffix "-")
                "-"
                (list $gcp.cluster "platform.example.org/Bucket" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = replace "g00gle" "ggl" (replace "google" "ggl" $cloudName) }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "bucket"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $bucket_lifecycleRule2 := $absent }}
            {{- if ne $spec.expireAfterDays nil }}
              {{- $bucket_lifecycleRule := dict
                "action" (dict "type" "Delete")
                "condition" (dict
                  "withState" "LIVE"
                  "age" $spec.expireAfterDays) }}
              {{- template "omitAbsent" $bucket_lifecycleRule.condition }}
              {{- $bucket_lifecycleRule2 = $bucket_lifecycleRule }}
            {{- end }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "storage.gcp.m.upbound.io/v1beta1"
              "kind" "Bucket"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "forceDestroy" (eq $spec.availability "development")
                  "labels" $tags
                  "lifecycleRule" (without (list
                    (dict
                      "action" (dict "type" "Delete")
                      "condition" (dict
                        "daysSinceNoncurrentTime" (index (dict
                          "development" 1
                          "standard" 30
                          "production" 90) $spec.availability)
                        "withState" "ARCHIVED"))
                    (dict
                      "action" (dict "type" "AbortIncompleteMultipartUpload")
                      "condition" (dict "age" 7))
                    $bucket_lifecycleRule2) nil)
                  "location" $gcp.region
                  "project" $gcp.project
                  "publicAccessPrevention" "enforced"
                  "softDeletePolicy" (dict
                    "retentionDurationSeconds" (index (dict
                      "development" 0
                      "standard" 604800
                      "production" 2592000) $spec.availability))
                  "storageClass" "STANDARD"
                  "uniformBucketLevelAccess" true
                  "versioning" (dict "enabled" (not (eq $spec.availability "development"))))
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $bucket "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* grantedAccess */}}
            {{- $v := $absent }}
            {{- if ne $gcp.identities nil }}{{ $v = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- if ne $v nil }}
              {{- $waitsFor = list }}
              {{- if not $bucket.ready }}{{ $waitsFor = append $waitsFor $bucket.key }}{{ end }}
              {{- $grantedAccess_member := $absent }}
              {{- if ne $gcp.identities nil }}{{ $grantedAccess_member = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
              {{- $desired := dict
                "apiVersion" "storage.gcp.m.upbound.io/v1beta1"
                "kind" "BucketIAMMember"
                "spec" (dict
                  "forProvider" (dict
                    "bucket" $name
                    "member" $grantedAccess_member
                    "role" "roles/storage.objectUser")
                  "managementPolicies" (list "*")) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $grantedAccess "desired" $desired "waitsFor" $waitsFor "uses" (list $bucket)) }}
            {{- end }}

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
                            "alignmentPeriod" "3600s"
                            "perSeriesAligner" "ALIGN_MEAN"))
                        "comparison" "COMPARISON_GT"
                        "duration" "0s"
                        "filter" (printf "metric.type=\"storage.googleapis.com/storage/total_bytes\" AND resource.type=\"gcs_bucket\" AND resource.labels.bucket_name=\"%s\"" $name)
                        "thresholdValue" (index (dict
                          "small" 107374182400
                          "medium" 1099511627776
                          "large" 10995116277760) $spec.size))
                      "displayName" "Holds more than its size class expects"))
                  "displayName" (printf "%s size" $name)
                  "notificationChannels" $gcp.notificationChannels
                  "project" $gcp.project
                  "userLabels" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_url := $absent }}
            {{- $connection_url_read := (($bucket.resource.status).atProvider).url }}
            {{- if not (has $connection_url_read $blank) }}
              {{- $connection_url = b64enc $connection_url_read }}
            {{- else }}
              {{- $connection_url = ($connection.resource.data).url }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "bucket" (b64enc $name)
                "endpoint" (b64enc "https://storage.googleapis.com")
                "region" (b64enc $gcp.region)
                "url" $connection_url) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_url := $absent }}
            {{- $status_url_read := (($bucket.resource.status).atProvider).url }}
            {{- if ne $status_url_read nil }}
              {{- $status_url = $status_url_read }}
            {{- else }}
              {{- $status_url = ($xr.status).url }}
              {{- $waitsFor = append $waitsFor $bucket.key }}
            {{- end }}
            {{- $status_identity := $absent }}
            {{- if ne $gcp.identities nil }}{{ $status_identity = index $gcp.identities ($xr.metadata).namespace }}{{ end }}
            {{- $status := dict
              "url" $status_url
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

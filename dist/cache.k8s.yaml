apiVersion: apiextensions.crossplane.io/v2 # Airframe writes cache: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: caches.platform.example.org
  annotations:
    airframe/connection-keys: host,port,password,tls,ca
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Cache
    plural: caches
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
          description: A private, Redis-compatible cache behind TLS and a password. Clients need no cluster mode.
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
                  x-kubernetes-validations:
                    - rule: '{"small": 0, "medium": 1, "large": 2}[self] >= {"small": 0, "medium": 1, "large": 2}[oldSelf]'
                      message: "size can only grow: small < medium < large"
                  description: |-
                    It cannot shrink. When it is full, keys that have an expiry are evicted.

                    - small: About 1 GB of memory.
                    - medium: About 6 GB of memory.
                    - large: About 12 GB of memory.
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  x-kubernetes-validations:
                    - rule: (self == 'development') == (oldSelf == 'development')
                      message: "cannot change to or from development: request a new Cache"
                  description: |-
                    It cannot change to or from development.

                    - development: One node, whose contents are lost when it fails. Deleted with the request.
                    - standard: A replica takes over when a node fails. Deleted with the request.
                    - production: A replica takes over when a node fails, and a snapshot is taken at least daily. Protected, and kept when the request goes.
                  default: standard
                network:
                  type: string
                  minLength: 1
                  maxLength: 63
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: network is immutable
                  description: A Network in this namespace, all of which may connect. Without it, the cluster's own network.
              required:
                - size
              x-kubernetes-validations:
                - rule: has(self.network) == has(oldSelf.network)
                  message: "spec.network is immutable: it cannot be added or removed"
            status:
              type: object
              properties:
                host:
                  type: string
                  description: Reachable from the private network only.
                port:
                  type: integer
  defaultCompositionRef:
    name: aws.caches.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.caches.platform.example.org
  labels:
    airframe/variant: aws
    airframe/channel: stable
  annotations:
    airframe/references: '[{"apiVersion":"platform.example.org/v1alpha1","kind":"Network","name":{"field":["spec","network"]}}]'
    airframe/environments: "{\"aws\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"region\":{\"type\":\"string\",\"minLength\":1},\"vpcId\":{\"type\":\"string\",\"minLength\":1},\"subnetIds\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":2,\"description\":\"Private subnets in two or more zones.\"},\"clientSecurityGroupId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The security group of the workloads that may connect.\"},\"availabilityZones\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":1,\"description\":\"The zones of a Network, in an order that never changes. Without it, a, b and c of the region.\"},\"alarmTopicArn\":{\"type\":\"string\",\"minLength\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the ARN of the IAM role that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"region\",\"vpcId\",\"subnetIds\",\"clientSecurityGroupId\",\"alarmTopicArn\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Cache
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Cache" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $aws := (first (or ((or $.requiredResources dict).aws).items list)).resource }}
            {{- if not $aws }}{{ fail "The EnvironmentConfig aws does not exist." }}{{ end }}
            {{- $aws = $aws.data }}
            {{- template "requireText" list $aws.alarmTopicArn "EnvironmentConfig aws: data.alarmTopicArn" }}
            {{- template "requireText" list $aws.clientSecurityGroupId "EnvironmentConfig aws: data.clientSecurityGroupId" }}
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
            {{- template "requireText" list $aws.region "EnvironmentConfig aws: data.region" }}
            {{- if not (and (kindIs "slice" $aws.subnetIds) (ge (len $aws.subnetIds) 2)) }}{{ fail "EnvironmentConfig aws: data.subnetIds must be a list of at least 2 items." }}{{ end }}
            {{- range $aws_item3 := $aws.subnetIds }}
              {{- template "requireText" list $aws_item3 "EnvironmentConfig aws: data.subnetIds[*]" }}
            {{- end }}
            {{- template "requireText" list $aws.vpcId "EnvironmentConfig aws: data.vpcId" }}

            {{- /* What the cluster holds */}}
            {{- $subnets := dict "request" $request "key" "subnets" }}
            {{- template "ready-condition" $subnets }}
            {{- $firewall := dict "request" $request "key" "firewall" }}
            {{- template "ready-condition" $firewall }}
            {{- $ingress := dict "request" $request "key" "ingress" }}
            {{- template "ready-condition" $ingress }}
            {{- $server := dict "request" $request "key" "server" }}
            {{- template "ready-condition" $server }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $network := dict "request" $request "key" "network" }}
            {{- if ne $spec.network nil }}
              {{- $_ := set $network "name" $spec.network }}
              {{- template "reference" dict "self" $network "apiVersion" "platform.example.org/v1alpha1" "kind" "Network" "namespace" $xr.metadata.namespace
                "xr" $xr "required" (or $.requiredResources dict) }}
            {{- end }}
            {{- template "request" $network }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-cache-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* subnets */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $aws.existing nil }}{{ $existing = index $aws.existing (printf "Cache/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 27 | trimSuffix "-")
                "-"
                (list $aws.cluster "platform.example.org/Cache" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $subnets_subnetIds := $absent }}
            {{- $subnets_subnetIds_waits := len $waitsFor }}
            {{- $subnets_subnetIds4 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $subnets_subnetIds_read := ($network.resource.status).cloud }}
              {{- if not (has $subnets_subnetIds_read $blank) }}
                {{- $subnets_subnetIds_waits2 := len $waitsFor }}
                {{- $subnets_subnetIds2 := $absent }}
                {{- if eq $subnets_subnetIds_read "aws" }}
                  {{- $subnets_subnetIds_read2 := ($network.resource.status).privateSubnetIds }}
                  {{- if not (has $subnets_subnetIds_read2 $blank) }}
                    {{- $subnets_subnetIds2 = $subnets_subnetIds_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $subnets_subnetIds_waits2 }}
                  {{- if eq $subnets_subnetIds2 nil }}{{ fail "spec.network names a Network that is not on aws." }}{{ end }}
                  {{- $subnets_subnetIds_waits3 := len $waitsFor }}
                  {{- if eq (len $waitsFor) $subnets_subnetIds_waits3 }}
                    {{- $subnets_subnetIds3 := ternary $subnets_subnetIds2 $absent (ge (float64 (len $subnets_subnetIds2)) (float64 2)) }}
                    {{- if eq $subnets_subnetIds3 nil }}{{ fail "On AWS, the Network needs two or more zones." }}{{ end }}
                    {{- $subnets_subnetIds4 = $subnets_subnetIds3 }}
                  {{- end }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $subnets_subnetIds4 = $aws.subnetIds }}
            {{- end }}
            {{- if eq (len $waitsFor) $subnets_subnetIds_waits }}
              {{- $subnets_subnetIds = $subnets_subnetIds4 }}
            {{- else }}
              {{- $subnets_subnetIds = (($subnets.resource.spec).forProvider).subnetIds }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "cache"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "elasticache.aws.m.upbound.io/v1beta1"
              "kind" "SubnetGroup"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "region" $aws.region
                  "subnetIds" $subnets_subnetIds
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $subnets "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* firewall */}}
            {{- $waitsFor = list }}
            {{- $firewall_externalName := ($existing.ids).firewall }}
            {{- $firewall_vpcId := $absent }}
            {{- $firewall_vpcId_waits := len $waitsFor }}
            {{- $firewall_vpcId3 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $firewall_vpcId_read := ($network.resource.status).cloud }}
              {{- if not (has $firewall_vpcId_read $blank) }}
                {{- $firewall_vpcId_waits2 := len $waitsFor }}
                {{- $firewall_vpcId2 := $absent }}
                {{- if eq $firewall_vpcId_read "aws" }}
                  {{- $firewall_vpcId_read2 := ($network.resource.status).id }}
                  {{- if not (has $firewall_vpcId_read2 $blank) }}
                    {{- $firewall_vpcId2 = $firewall_vpcId_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $firewall_vpcId_waits2 }}
                  {{- if eq $firewall_vpcId2 nil }}{{ fail "spec.network names a Network that is not on aws." }}{{ end }}
                  {{- $firewall_vpcId3 = $firewall_vpcId2 }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $firewall_vpcId3 = $aws.vpcId }}
            {{- end }}
            {{- if eq (len $waitsFor) $firewall_vpcId_waits }}
              {{- $firewall_vpcId = $firewall_vpcId3 }}
            {{- else }}
              {{- $firewall_vpcId = (($firewall.resource.spec).forProvider).vpcId }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "SecurityGroup"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $firewall_externalName))
              "spec" (dict
                "forProvider" (dict
                  "description" "Redis"
                  "name" $name
                  "region" $aws.region
                  "tags" $tags
                  "vpcId" $firewall_vpcId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $firewall "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* ingress */}}
            {{- $waitsFor = list }}
            {{- $ingress_externalName := ($existing.ids).ingress }}
            {{- $ingress_cidrIpv4 := $absent }}
            {{- $ingress_cidrIpv4_waits := len $waitsFor }}
            {{- $ingress_cidrIpv42 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $ingress_cidrIpv4_read := ($network.resource.spec).cidr }}
              {{- if not (has $ingress_cidrIpv4_read $blank) }}
                {{- $ingress_cidrIpv42 = $ingress_cidrIpv4_read }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- end }}
            {{- if eq (len $waitsFor) $ingress_cidrIpv4_waits }}
              {{- $ingress_cidrIpv4 = $ingress_cidrIpv42 }}
            {{- else }}
              {{- $ingress_cidrIpv4 = (($ingress.resource.spec).forProvider).cidrIpv4 }}
            {{- end }}
            {{- $ingress_securityGroupId := $absent }}
            {{- $ingress_securityGroupId_read := (($firewall.resource.status).atProvider).id }}
            {{- if not (has $ingress_securityGroupId_read $blank) }}
              {{- $ingress_securityGroupId = $ingress_securityGroupId_read }}
            {{- else }}
              {{- $ingress_securityGroupId = (($ingress.resource.spec).forProvider).securityGroupId }}
              {{- $waitsFor = append $waitsFor $firewall.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "SecurityGroupIngressRule"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $ingress_externalName))
              "spec" (dict
                "forProvider" (dict
                  "cidrIpv4" $ingress_cidrIpv4
                  "fromPort" 6379
                  "ipProtocol" "tcp"
                  "referencedSecurityGroupId" (ternary $absent $aws.clientSecurityGroupId (ne $spec.network nil))
                  "region" $aws.region
                  "securityGroupId" $ingress_securityGroupId
                  "tags" $tags
                  "toPort" 6379)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $ingress "desired" $desired "waitsFor" $waitsFor "uses" (list $network $firewall)) }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- $server_securityGroupIds := $absent }}
            {{- $server_securityGroupIds_read := (($firewall.resource.status).atProvider).id }}
            {{- if not (has $server_securityGroupIds_read $blank) }}
              {{- $server_securityGroupIds = list $server_securityGroupIds_read }}
            {{- else }}
              {{- $server_securityGroupIds = (($server.resource.spec).forProvider).securityGroupIds }}
              {{- $waitsFor = append $waitsFor $firewall.key }}
            {{- end }}
            {{- $server_subnetGroupName := $absent }}
            {{- $server_subnetGroupName_read := (($subnets.resource.status).atProvider).id }}
            {{- if not (has $server_subnetGroupName_read $blank) }}
              {{- $server_subnetGroupName = $server_subnetGroupName_read }}
            {{- else }}
              {{- $server_subnetGroupName = (($server.resource.spec).forProvider).subnetGroupName }}
              {{- $waitsFor = append $waitsFor $subnets.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "elasticache.aws.m.upbound.io/v1beta1"
              "kind" "ReplicationGroup"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "applyImmediately" true
                  "atRestEncryptionEnabled" "true"
                  "authTokenSecretRef" (dict
                    "key" "password"
                    "name" (printf "%s-cache-password" ($xr.metadata).name))
                  "autoGenerateAuthToken" true
                  "automaticFailoverEnabled" (index (dict
                    "development" false
                    "standard" true
                    "production" true) $spec.availability)
                  "description" "Redis"
                  "engine" "redis"
                  "engineVersion" "7.1"
                  "multiAzEnabled" (index (dict
                    "development" false
                    "standard" true
                    "production" true) $spec.availability)
                  "nodeType" (index (dict
                    "small" "cache.t4g.small"
                    "medium" "cache.m7g.large"
                    "large" "cache.m7g.xlarge") $spec.size)
                  "numCacheClusters" (index (dict
                    "development" 1
                    "standard" 2
                    "production" 2) $spec.availability)
                  "port" 6379
                  "region" $aws.region
                  "securityGroupIds" $server_securityGroupIds
                  "snapshotRetentionLimit" (index (dict
                    "development" 0
                    "standard" 0
                    "production" 7) $spec.availability)
                  "subnetGroupName" $server_subnetGroupName
                  "tags" $tags
                  "transitEncryptionEnabled" true)
                "writeConnectionSecretToRef" (dict "name" (printf "%s-cache-provider" ($xr.metadata).name))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor "uses" (list $subnets $firewall)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "cloudwatch.aws.m.upbound.io/v1beta1"
              "kind" "MetricAlarm"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "alarmActions" (list $aws.alarmTopicArn)
                  "alarmDescription" "Memory above 80% for 15 minutes"
                  "comparisonOperator" "GreaterThanThreshold"
                  "dimensions" (dict "CacheClusterId" (printf "%s-001" $name))
                  "evaluationPeriods" 3
                  "metricName" "DatabaseMemoryUsagePercentage"
                  "namespace" "AWS/ElastiCache"
                  "period" 300
                  "region" $aws.region
                  "statistic" "Average"
                  "tags" $tags
                  "threshold" 80)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_host := $absent }}
            {{- $connection_host_read := (($server.resource.status).atProvider).primaryEndpointAddress }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := index (or $server.connection dict) "attribute.auth_token" }}
            {{- if not (has $connection_password_read $blank) }}
              {{- $connection_password = $connection_password_read }}
            {{- else }}
              {{- $connection_password = ($connection.resource.data).password }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "host" $connection_host
                "port" (b64enc "6379")
                "password" $connection_password
                "tls" (b64enc "true")
                "ca" (b64enc "")) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).primaryEndpointAddress }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" 6379 }}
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
            {{- range $step := $plan }}
              {{- range $used := $step.uses }}
                {{- template "referenceUsage" dict "by" $step.self "of" $used "waitsFor" $step.waitsFor }}
              {{- end }}
            {{- end }}
            {{- range $used := $request.ownUses }}
              {{- template "referenceUsage" dict "by" dict "of" $used }}
            {{- end }}
            {{- template "require" $request.requirements }}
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
            {{- define "requireText" }}
              {{- if not (and (kindIs "string" (first .)) (first .)) }}{{ fail (printf "%s must be text, and not empty." (last .)) }}{{ end }}
            {{- end }}
            {{- define "reference" }}
              {{- $self := .self }}
              {{- if not $self.name }}{{ fail (printf "The name of the %s to read is empty." .kind) }}{{ end }}
              {{- $home := or .xr.metadata.namespace "" }}
              {{- $namespace := or .namespace "" }}
              {{- $id := printf "airframe:%s/%s/%s/%s" .apiVersion .kind $namespace $self.name }}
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
                  {{- $metadata := dict "finalizers" (list "usage.apiextensions.crossplane.io") "annotations" (dict "crossplane.io/usage-details" $reason) }}
                  {{- if and $namespace (not $read.home) }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
                  {{- $spec := dict "of" $of "reason" $reason "replayDeletion" true }}
                  {{- with $.by.desired }}
                    {{- $_ := set $spec "by" (dict "apiVersion" .apiVersion "kind" .kind "resourceRef" (dict "name" $.by.name)) }}
                  {{- end }}
                  {{- $kind := ternary "ClusterUsage" "Usage" (not $namespace) }}
                  {{- $desired := dict "apiVersion" "protection.crossplane.io/v1beta1" "kind" $kind "metadata" $metadata "spec" $spec }}
                  {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- define "require" }}
              {{- with . }}
                {{- mustToJson (dict "apiVersion" "meta.gotemplating.fn.crossplane.io/v1alpha1" "kind" "ExtraResources" "requirements" .) }}{{ "\n" }}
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
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: azure.caches.platform.example.org
  labels:
    airframe/variant: azure
    airframe/channel: stable
  annotations:
    airframe/references: '[{"apiVersion":"platform.example.org/v1alpha1","kind":"Network","name":{"field":["spec","network"]}}]'
    airframe/environments: "{\"azure\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"subscriptionId\":{\"type\":\"string\",\"minLength\":1},\"resourceGroup\":{\"type\":\"string\",\"minLength\":1},\"location\":{\"type\":\"string\",\"minLength\":1,\"description\":\"A region with availability zones.\"},\"zone\":{\"type\":\"string\",\"minLength\":1},\"standbyZone\":{\"type\":\"string\",\"minLength\":1},\"postgresSubnetId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Delegated to Microsoft.DBforPostgreSQL/flexibleServers. Its security group is the firewall.\"},\"postgresDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"A linked private zone whose name ends in .postgres.database.azure.com.\"},\"endpointSubnetId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"For private endpoints. Its security group is their firewall.\"},\"blobDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The linked private zone privatelink.blob.core.windows.net.\"},\"redisDnsZoneId\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The linked private zone privatelink.redis.azure.net.\"},\"actionGroupId\":{\"type\":\"string\",\"minLength\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the object id of the managed identity or group that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"subscriptionId\",\"resourceGroup\",\"location\",\"zone\",\"standbyZone\",\"postgresSubnetId\",\"postgresDnsZoneId\",\"endpointSubnetId\",\"blobDnsZoneId\",\"redisDnsZoneId\",\"actionGroupId\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Cache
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Cache" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $azure := (first (or ((or $.requiredResources dict).azure).items list)).resource }}
            {{- if not $azure }}{{ fail "The EnvironmentConfig azure does not exist." }}{{ end }}
            {{- $azure = $azure.data }}
            {{- template "requireText" list $azure.actionGroupId "EnvironmentConfig azure: data.actionGroupId" }}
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
            {{- template "requireText" list $azure.location "EnvironmentConfig azure: data.location" }}
            {{- template "requireText" list $azure.redisDnsZoneId "EnvironmentConfig azure: data.redisDnsZoneId" }}
            {{- template "requireText" list $azure.resourceGroup "EnvironmentConfig azure: data.resourceGroup" }}

            {{- /* What the cluster holds */}}
            {{- $server := dict "request" $request "key" "server" }}
            {{- template "ready-condition" $server }}
            {{- $endpoint := dict "request" $request "key" "endpoint" }}
            {{- template "ready-condition" $endpoint }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $network := dict "request" $request "key" "network" }}
            {{- if ne $spec.network nil }}
              {{- $_ := set $network "name" $spec.network }}
              {{- template "reference" dict "self" $network "apiVersion" "platform.example.org/v1alpha1" "kind" "Network" "namespace" $xr.metadata.namespace
                "xr" $xr "required" (or $.requiredResources dict) }}
            {{- end }}
            {{- template "request" $network }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-cache-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $azure.existing nil }}{{ $existing = index $azure.existing (printf "Cache/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 47 | trimSuffix "-")
                "-"
                (list $azure.cluster "platform.example.org/Cache" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "cache"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "cache.azure.m.upbound.io/v1beta1"
              "kind" "ManagedRedis"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "defaultDatabase" (dict
                    "accessKeysAuthenticationEnabled" true
                    "clientProtocol" "Encrypted"
                    "clusteringPolicy" "NoCluster"
                    "persistenceRedisDatabaseBackupFrequency" (ternary "12h" $absent (eq $spec.availability "production")))
                  "highAvailabilityEnabled" (not (eq $spec.availability "development"))
                  "location" $azure.location
                  "publicNetworkAccess" "Disabled"
                  "resourceGroupName" $azure.resourceGroup
                  "skuName" (index (dict
                    "small" "Balanced_B1"
                    "medium" "Balanced_B5"
                    "large" "Balanced_B10") $spec.size)
                  "tags" $tags)
                "writeConnectionSecretToRef" (dict "name" (printf "%s-cache-provider" ($xr.metadata).name))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider.defaultDatabase }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* endpoint */}}
            {{- $waitsFor = list }}
            {{- $endpoint_privateConnectionResourceId := $absent }}
            {{- $endpoint_privateConnectionResourceId_read := (($server.resource.status).atProvider).id }}
            {{- if not (has $endpoint_privateConnectionResourceId_read $blank) }}
              {{- $endpoint_privateConnectionResourceId = $endpoint_privateConnectionResourceId_read }}
            {{- else }}
              {{- $endpoint_privateConnectionResourceId = ((($endpoint.resource.spec).forProvider).privateServiceConnection).privateConnectionResourceId }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $endpoint_subnetId := $absent }}
            {{- $endpoint_subnetId_waits := len $waitsFor }}
            {{- $endpoint_subnetId3 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $endpoint_subnetId_read := ($network.resource.status).cloud }}
              {{- if not (has $endpoint_subnetId_read $blank) }}
                {{- $endpoint_subnetId_waits2 := len $waitsFor }}
                {{- $endpoint_subnetId2 := $absent }}
                {{- if eq $endpoint_subnetId_read "azure" }}
                  {{- $endpoint_subnetId_read2 := ($network.resource.status).privateSubnetIds }}
                  {{- if not (has $endpoint_subnetId_read2 $blank) }}
                    {{- $endpoint_subnetId2 = $endpoint_subnetId_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $endpoint_subnetId_waits2 }}
                  {{- if eq $endpoint_subnetId2 nil }}{{ fail "spec.network names a Network that is not on azure." }}{{ end }}
                  {{- $endpoint_subnetId3 = first (or $endpoint_subnetId2 list) }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $endpoint_subnetId3 = $azure.endpointSubnetId }}
            {{- end }}
            {{- if eq (len $waitsFor) $endpoint_subnetId_waits }}
              {{- $endpoint_subnetId = $endpoint_subnetId3 }}
            {{- else }}
              {{- $endpoint_subnetId = (($endpoint.resource.spec).forProvider).subnetId }}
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
                    "privateDnsZoneIds" (list $azure.redisDnsZoneId))
                  "privateServiceConnection" (dict
                    "isManualConnection" false
                    "name" "redisEnterprise"
                    "privateConnectionResourceId" $endpoint_privateConnectionResourceId
                    "subresourceNames" (list "redisEnterprise"))
                  "resourceGroupName" $azure.resourceGroup
                  "subnetId" $endpoint_subnetId
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- template "omitAbsent" $desired.spec.forProvider.privateServiceConnection }}
            {{- $plan = append $plan (dict "self" $endpoint "desired" $desired "waitsFor" $waitsFor "uses" (list $network $server)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $alarm_scopes := $absent }}
            {{- $alarm_scopes_read := (($server.resource.status).atProvider).id }}
            {{- if not (has $alarm_scopes_read $blank) }}
              {{- $alarm_scopes = list $alarm_scopes_read }}
            {{- else }}
              {{- $alarm_scopes = (($alarm.resource.spec).forProvider).scopes }}
              {{- $waitsFor = append $waitsFor $server.key }}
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
                      "aggregation" "Maximum"
                      "metricName" "usedmemorypercentage"
                      "metricNamespace" "Microsoft.Cache/redisEnterprise"
                      "operator" "GreaterThan"
                      "threshold" 80))
                  "description" "Memory above 80% for 15 minutes"
                  "frequency" "PT5M"
                  "resourceGroupName" $azure.resourceGroup
                  "scopes" $alarm_scopes
                  "tags" $tags
                  "windowSize" "PT15M")
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor "uses" (list $server)) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_host := $absent }}
            {{- $connection_host_read := (($server.resource.status).atProvider).hostname }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_port := $absent }}
            {{- $connection_port_read := ((($server.resource.status).atProvider).defaultDatabase).port }}
            {{- if not (has $connection_port_read $blank) }}
              {{- $connection_port = b64enc (mustToJson $connection_port_read) }}
            {{- else }}
              {{- $connection_port = ($connection.resource.data).port }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := index (or $server.connection dict) "attribute.default_database.0.primary_access_key" }}
            {{- if not (has $connection_password_read $blank) }}
              {{- $connection_password = $connection_password_read }}
            {{- else }}
              {{- $connection_password = ($connection.resource.data).password }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "host" $connection_host
                "port" $connection_port
                "password" $connection_password
                "tls" (b64enc "true")
                "ca" (b64enc "")) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).hostname }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status_port := $absent }}
            {{- $status_port_read := ((($server.resource.status).atProvider).defaultDatabase).port }}
            {{- if ne $status_port_read nil }}
              {{- $status_port = $status_port_read }}
            {{- else }}
              {{- $status_port = ($xr.status).port }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" $status_port }}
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
            {{- range $step := $plan }}
              {{- range $used := $step.uses }}
                {{- template "referenceUsage" dict "by" $step.self "of" $used "waitsFor" $step.waitsFor }}
              {{- end }}
            {{- end }}
            {{- range $used := $request.ownUses }}
              {{- template "referenceUsage" dict "by" dict "of" $used }}
            {{- end }}
            {{- template "require" $request.requirements }}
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
            {{- define "requireText" }}
              {{- if not (and (kindIs "string" (first .)) (first .)) }}{{ fail (printf "%s must be text, and not empty." (last .)) }}{{ end }}
            {{- end }}
            {{- define "reference" }}
              {{- $self := .self }}
              {{- if not $self.name }}{{ fail (printf "The name of the %s to read is empty." .kind) }}{{ end }}
              {{- $home := or .xr.metadata.namespace "" }}
              {{- $namespace := or .namespace "" }}
              {{- $id := printf "airframe:%s/%s/%s/%s" .apiVersion .kind $namespace $self.name }}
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
                  {{- $metadata := dict "finalizers" (list "usage.apiextensions.crossplane.io") "annotations" (dict "crossplane.io/usage-details" $reason) }}
                  {{- if and $namespace (not $read.home) }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
                  {{- $spec := dict "of" $of "reason" $reason "replayDeletion" true }}
                  {{- with $.by.desired }}
                    {{- $_ := set $spec "by" (dict "apiVersion" .apiVersion "kind" .kind "resourceRef" (dict "name" $.by.name)) }}
                  {{- end }}
                  {{- $kind := ternary "ClusterUsage" "Usage" (not $namespace) }}
                  {{- $desired := dict "apiVersion" "protection.crossplane.io/v1beta1" "kind" $kind "metadata" $metadata "spec" $spec }}
                  {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- define "require" }}
              {{- with . }}
                {{- mustToJson (dict "apiVersion" "meta.gotemplating.fn.crossplane.io/v1alpha1" "kind" "ExtraResources" "requirements" .) }}{{ "\n" }}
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
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: gcp.caches.platform.example.org
  labels:
    airframe/variant: gcp
    airframe/channel: stable
  annotations:
    airframe/references: '[{"apiVersion":"platform.example.org/v1alpha1","kind":"Network","name":{"field":["spec","network"]}}]'
    airframe/environments: "{\"gcp\":{\"type\":\"object\",\"properties\":{\"cluster\":{\"type\":\"string\",\"minLength\":1,\"description\":\"Goes into every cloud name, so that clusters cannot collide. It must never change.\"},\"existing\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"object\",\"properties\":{\"name\":{\"type\":\"string\",\"minLength\":1},\"ids\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1}}},\"required\":[\"name\"]},\"description\":\"What to adopt, by \\\"Kind/namespace/request\\\": its name in the cloud, and by key the ids that the cloud assigned.\"},\"project\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The same as the ProviderConfig's.\"},\"projectNumber\":{\"type\":\"string\",\"pattern\":\"^[0-9]+$\",\"description\":\"The number of that project, as text. A Queue needs it.\"},\"region\":{\"type\":\"string\",\"minLength\":1},\"network\":{\"type\":\"string\",\"minLength\":1,\"description\":\"The path of a network with private services access.\"},\"notificationChannels\":{\"type\":\"array\",\"items\":{\"type\":\"string\",\"minLength\":1},\"minItems\":1},\"identities\":{\"type\":\"object\",\"additionalProperties\":{\"type\":\"string\",\"minLength\":1},\"description\":\"By namespace, the IAM member, such as serviceAccount:…, that may use the namespace's buckets and queues.\"}},\"required\":[\"cluster\",\"project\",\"region\",\"network\",\"notificationChannels\"]}}"
    argocd.argoproj.io/sync-wave: "-2"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: Cache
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Cache" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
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
            {{- template "requireText" list $gcp.network "EnvironmentConfig gcp: data.network" }}
            {{- if not (and (kindIs "slice" $gcp.notificationChannels) $gcp.notificationChannels) }}{{ fail "EnvironmentConfig gcp: data.notificationChannels must be a list, and not empty." }}{{ end }}
            {{- range $gcp_item3 := $gcp.notificationChannels }}
              {{- template "requireText" list $gcp_item3 "EnvironmentConfig gcp: data.notificationChannels[*]" }}
            {{- end }}
            {{- template "requireText" list $gcp.project "EnvironmentConfig gcp: data.project" }}
            {{- template "requireText" list $gcp.region "EnvironmentConfig gcp: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $server := dict "request" $request "key" "server" }}
            {{- template "ready-condition" $server }}
            {{- $alarm := dict "request" $request "key" "alarm" }}
            {{- template "ready-condition" $alarm }}
            {{- $network := dict "request" $request "key" "network" }}
            {{- if ne $spec.network nil }}
              {{- $_ := set $network "name" $spec.network }}
              {{- template "reference" dict "self" $network "apiVersion" "platform.example.org/v1alpha1" "kind" "Network" "namespace" $xr.metadata.namespace
                "xr" $xr "required" (or $.requiredResources dict) }}
            {{- end }}
            {{- template "request" $network }}
            {{- $connection := dict "request" $request "key" "connection" }}
            {{- $_ := set $connection "name" (printf "%s-cache-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- if ne $spec.network nil }}
              {{- if not $network.ready }}{{ $waitsFor = append $waitsFor $network.key }}{{ end }}
            {{- end }}
            {{- $existing := $absent }}
            {{- if ne $gcp.existing nil }}{{ $existing = index $gcp.existing (printf "Cache/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 27 | trimSuffix "-")
                "-"
                (list $gcp.cluster "platform.example.org/Cache" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $server_authorizedNetwork := $absent }}
            {{- $server_authorizedNetwork_waits := len $waitsFor }}
            {{- $server_authorizedNetwork3 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $server_authorizedNetwork_read := ($network.resource.status).cloud }}
              {{- if not (has $server_authorizedNetwork_read $blank) }}
                {{- $server_authorizedNetwork_waits2 := len $waitsFor }}
                {{- $server_authorizedNetwork2 := $absent }}
                {{- if eq $server_authorizedNetwork_read "gcp" }}
                  {{- $server_authorizedNetwork_read2 := ($network.resource.status).id }}
                  {{- if not (has $server_authorizedNetwork_read2 $blank) }}
                    {{- $server_authorizedNetwork2 = $server_authorizedNetwork_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $server_authorizedNetwork_waits2 }}
                  {{- if eq $server_authorizedNetwork2 nil }}{{ fail "spec.network names a Network that is not on gcp." }}{{ end }}
                  {{- $server_authorizedNetwork3 = $server_authorizedNetwork2 }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $server_authorizedNetwork3 = $gcp.network }}
            {{- end }}
            {{- if eq (len $waitsFor) $server_authorizedNetwork_waits }}
              {{- $server_authorizedNetwork = $server_authorizedNetwork3 }}
            {{- else }}
              {{- $server_authorizedNetwork = (($server.resource.spec).forProvider).authorizedNetwork }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "cache"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $server_maintenanceVersion2 := $absent }}
            {{- if ne (($server.resource.spec).forProvider).maintenanceVersion nil }}
              {{- $server_maintenanceVersion := (($server.resource.status).atProvider).maintenanceVersion }}
              {{- $server_maintenanceVersion2 = ternary $server_maintenanceVersion (($server.resource.spec).forProvider).maintenanceVersion (ne $server_maintenanceVersion nil) }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "redis.gcp.m.upbound.io/v1beta1"
              "kind" "Instance"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "authEnabled" true
                  "authorizedNetwork" $server_authorizedNetwork
                  "connectMode" "PRIVATE_SERVICE_ACCESS"
                  "deletionProtection" (eq $spec.availability "production")
                  "labels" $tags
                  "maintenanceVersion" $server_maintenanceVersion2
                  "memorySizeGb" (index (dict
                    "small" 1
                    "medium" 6
                    "large" 12) $spec.size)
                  "persistenceConfig" (index (dict
                    "development" (dict "persistenceMode" "DISABLED")
                    "standard" (dict "persistenceMode" "DISABLED")
                    "production" (dict
                      "persistenceMode" "RDB"
                      "rdbSnapshotPeriod" "TWELVE_HOURS")) $spec.availability)
                  "project" $gcp.project
                  "redisVersion" "REDIS_7_2"
                  "region" $gcp.region
                  "tier" (index (dict
                    "development" "BASIC"
                    "standard" "STANDARD_HA"
                    "production" "STANDARD_HA") $spec.availability)
                  "transitEncryptionMode" "SERVER_AUTHENTICATION")
                "managementPolicies" (ternary (list "Observe" "Create" "Update") (list "Observe" "Create" "Update" "Delete") (eq $spec.availability "production"))
                "writeConnectionSecretToRef" (dict "name" (printf "%s-cache-provider" ($xr.metadata).name))) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $alarm_externalName := ($existing.ids).alarm }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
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
                        "filter" (printf "metric.type=\"redis.googleapis.com/stats/memory/system_memory_usage_ratio\" AND resource.type=\"redis_instance\" AND resource.labels.instance_id=\"%s\"" (printf "projects/%s/locations/%s/instances/%s" $gcp.project $gcp.region $name))
                        "thresholdValue" 0.8)
                      "displayName" "Memory above 80% for 15 minutes"))
                  "displayName" (printf "%s memory" $name)
                  "notificationChannels" $gcp.notificationChannels
                  "project" $gcp.project
                  "userLabels" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_host := $absent }}
            {{- $connection_host_read := (($server.resource.status).atProvider).host }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_port := $absent }}
            {{- $connection_port_read := (($server.resource.status).atProvider).port }}
            {{- if not (has $connection_port_read $blank) }}
              {{- $connection_port = b64enc (mustToJson $connection_port_read) }}
            {{- else }}
              {{- $connection_port = ($connection.resource.data).port }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := index (or $server.connection dict) "attribute.auth_string" }}
            {{- if not (has $connection_password_read $blank) }}
              {{- $connection_password = $connection_password_read }}
            {{- else }}
              {{- $connection_password = ($connection.resource.data).password }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_ca := $absent }}
            {{- $connection_ca_read := (($server.resource.status).atProvider).serverCaCerts }}
            {{- if not (has $connection_ca_read $blank) }}
              {{- $connection_ca_waits := len $waitsFor }}
              {{- $connection_ca2 := list }}
              {{- range $connection_ca_item := $connection_ca_read }}
                {{- $connection_ca_read2 := $connection_ca_item.cert }}
                {{- if not (has $connection_ca_read2 $blank) }}
                  {{- $connection_ca2 = append $connection_ca2 $connection_ca_read2 }}
                {{- else }}
                  {{- $waitsFor = append $waitsFor $server.key }}
                {{- end }}
              {{- end }}
              {{- if eq (len $waitsFor) $connection_ca_waits }}
                {{- $connection_ca = b64enc (join "\n" $connection_ca2) }}
              {{- else }}
                {{- $connection_ca = ($connection.resource.data).ca }}
              {{- end }}
            {{- else }}
              {{- $connection_ca = ($connection.resource.data).ca }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "host" $connection_host
                "port" $connection_port
                "password" $connection_password
                "tls" (b64enc "true")
                "ca" $connection_ca) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).host }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status_port := $absent }}
            {{- $status_port_read := (($server.resource.status).atProvider).port }}
            {{- if ne $status_port_read nil }}
              {{- $status_port = $status_port_read }}
            {{- else }}
              {{- $status_port = ($xr.status).port }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" $status_port }}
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
            {{- range $step := $plan }}
              {{- range $used := $step.uses }}
                {{- template "referenceUsage" dict "by" $step.self "of" $used "waitsFor" $step.waitsFor }}
              {{- end }}
            {{- end }}
            {{- range $used := $request.ownUses }}
              {{- template "referenceUsage" dict "by" dict "of" $used }}
            {{- end }}
            {{- template "require" $request.requirements }}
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
            {{- define "requireText" }}
              {{- if not (and (kindIs "string" (first .)) (first .)) }}{{ fail (printf "%s must be text, and not empty." (last .)) }}{{ end }}
            {{- end }}
            {{- define "reference" }}
              {{- $self := .self }}
              {{- if not $self.name }}{{ fail (printf "The name of the %s to read is empty." .kind) }}{{ end }}
              {{- $home := or .xr.metadata.namespace "" }}
              {{- $namespace := or .namespace "" }}
              {{- $id := printf "airframe:%s/%s/%s/%s" .apiVersion .kind $namespace $self.name }}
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
                  {{- $metadata := dict "finalizers" (list "usage.apiextensions.crossplane.io") "annotations" (dict "crossplane.io/usage-details" $reason) }}
                  {{- if and $namespace (not $read.home) }}{{ $_ := set $metadata "namespace" $namespace }}{{ end }}
                  {{- $spec := dict "of" $of "reason" $reason "replayDeletion" true }}
                  {{- with $.by.desired }}
                    {{- $_ := set $spec "by" (dict "apiVersion" .apiVersion "kind" .kind "resourceRef" (dict "name" $.by.name)) }}
                  {{- end }}
                  {{- $kind := ternary "ClusterUsage" "Usage" (not $namespace) }}
                  {{- $desired := dict "apiVersion" "protection.crossplane.io/v1beta1" "kind" $kind "metadata" $metadata "spec" $spec }}
                  {{- template "emit" dict "self" $self "desired" $desired "isUsage" true }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- define "require" }}
              {{- with . }}
                {{- mustToJson (dict "apiVersion" "meta.gotemplating.fn.crossplane.io/v1alpha1" "kind" "ExtraResources" "requirements" .) }}{{ "\n" }}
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

apiVersion: apiextensions.crossplane.io/v2 # Airframe writes database: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: databases.platform.example.org
  annotations:
    airframe/connection-keys: host,port,database,username,password,sslmode
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Database
    plural: databases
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
          description: A private, encrypted PostgreSQL database with backups.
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
                    Storage grows with use, and cannot shrink. A change restarts the server.

                    - small: About 4 GiB of memory and 32 GiB of storage.
                    - medium: 2 CPUs, 8 GiB of memory and 128 GiB of storage.
                    - large: 4 CPUs, 16 GiB of memory and 256 GiB of storage.
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  default: standard
                  description: |-
                    - development: One zone, and backups for at least a day. Deleted with the request.
                    - standard: One zone, and backups for at least 7 days. Deleted with the request.
                    - production: A standby in a second zone, and backups for 30 days. Protected, and kept when the request goes.
                databaseName:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z][a-z0-9_]*$
                  x-kubernetes-validations:
                    - rule: "!(self in ['postgres', 'template0', 'template1', 'rdsadmin', 'azure_maintenance', 'azure_sys', 'cloudsqladmin'])"
                      message: is the name of a system database
                    - rule: "!(self in ['all', 'analyse', 'analyze', 'and', 'any', 'array', 'as', 'asc', 'asymmetric', 'both', 'case', 'cast', 'check', 'collate', 'column', 'constraint', 'create', 'current_catalog', 'current_date', 'current_role', 'current_time', 'current_timestamp', 'current_user', 'default', 'deferrable', 'desc', 'distinct', 'do', 'else', 'end', 'except', 'false', 'fetch', 'for', 'foreign', 'from', 'grant', 'group', 'having', 'in', 'initially', 'intersect', 'into', 'lateral', 'leading', 'limit', 'localtime', 'localtimestamp', 'not', 'null', 'offset', 'on', 'only', 'or', 'order', 'placing', 'primary', 'references', 'returning', 'select', 'session_user', 'some', 'symmetric', 'system_user', 'table', 'then', 'to', 'trailing', 'true', 'union', 'unique', 'user', 'using', 'variadic', 'when', 'where', 'window', 'with', 'catalog', 'control', 'database', 'db', 'flag'])"
                      message: is a reserved word
                    - rule: self == oldSelf
                      message: databaseName is immutable
                  description: The database inside the server.
                  default: app
                postgresVersion:
                  type: string
                  enum:
                    - "16"
                    - "17"
                  x-kubernetes-validations:
                    - rule: '{"16": 0, "17": 1}[self] >= {"16": 0, "17": 1}[oldSelf]'
                      message: "postgresVersion can only grow: 16 < 17"
                  description: The major version. Raising it upgrades in place, with downtime.
                  default: "17"
                passwordVersion:
                  type: integer
                  minimum: 1
                  maximum: 9999
                  x-kubernetes-validations:
                    - rule: self >= oldSelf
                      message: passwordVersion can only grow
                  description: Raise it to get a new password.
                  default: 1
                restoreFrom:
                  type: object
                  properties:
                    database:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      description: A Database in this namespace.
                    time:
                      type: string
                      maxLength: 20
                      pattern: ^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\dZ$
                      description: In UTC, such as 2030-01-31T09:30:00Z.
                  required:
                    - database
                    - time
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: restoreFrom is immutable
                  description: Start as a copy of another database as it was then. Give the same databaseName and postgresVersion.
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
                - rule: has(self.restoreFrom) == has(oldSelf.restoreFrom)
                  message: "spec.restoreFrom is immutable: it cannot be added or removed"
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
    name: aws.databases.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.databases.platform.example.org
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
    kind: Database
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Database" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.databaseName nil }}{{ fail "The request has no spec.databaseName." }}{{ end }}
            {{- if eq $spec.passwordVersion nil }}{{ fail "The request has no spec.passwordVersion." }}{{ end }}
            {{- if eq $spec.postgresVersion nil }}{{ fail "The request has no spec.postgresVersion." }}{{ end }}
            {{- if not (has $spec.postgresVersion (list "16" "17")) }}{{ fail (printf "No case matches %s = %q." "spec.postgresVersion" $spec.postgresVersion) }}{{ end }}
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
            {{- $tls16 := dict "request" $request "key" "tls-16" }}
            {{- template "ready-condition" $tls16 }}
            {{- $tls17 := dict "request" $request "key" "tls-17" }}
            {{- template "ready-condition" $tls17 }}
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
            {{- $_ := set $connection "name" (printf "%s-database-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* subnets */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $aws.existing nil }}{{ $existing = index $aws.existing (printf "Database/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 50 | trimSuffix "-")
                "-"
                (list $aws.cluster "platform.example.org/Database" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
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
              "product" "database"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "rds.aws.m.upbound.io/v1beta1"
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
                  "description" "PostgreSQL"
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
                  "fromPort" 5432
                  "ipProtocol" "tcp"
                  "referencedSecurityGroupId" (ternary $absent $aws.clientSecurityGroupId (ne $spec.network nil))
                  "region" $aws.region
                  "securityGroupId" $ingress_securityGroupId
                  "tags" $tags
                  "toPort" 5432)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $ingress "desired" $desired "waitsFor" $waitsFor "uses" (list $network $firewall)) }}

            {{- /* tls16 */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "rds.aws.m.upbound.io/v1beta1"
              "kind" "ParameterGroup"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" (printf "%s-16" $name)))
              "spec" (dict
                "forProvider" (dict
                  "description" "Requires TLS"
                  "family" "postgres16"
                  "parameter" (list
                    (dict
                      "applyMethod" "pending-reboot"
                      "name" "rds.force_ssl"
                      "value" "1"))
                  "region" $aws.region
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $tls16 "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* tls17 */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "rds.aws.m.upbound.io/v1beta1"
              "kind" "ParameterGroup"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" (printf "%s-17" $name)))
              "spec" (dict
                "forProvider" (dict
                  "description" "Requires TLS"
                  "family" "postgres17"
                  "parameter" (list
                    (dict
                      "applyMethod" "pending-reboot"
                      "name" "rds.force_ssl"
                      "value" "1"))
                  "region" $aws.region
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $tls17 "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- $server_externalName := ($existing.ids).server }}
            {{- $server_allocatedStorage := (($server.resource.status).atProvider).allocatedStorage }}
            {{- $server_allocatedStorage2 := $absent }}
            {{- if ne $server_allocatedStorage nil }}
              {{- $server_allocatedStorage2 = lt (float64 $server_allocatedStorage) (float64 (index (dict
                "small" 32
                "medium" 128
                "large" 256) $spec.size)) }}
            {{- end }}
            {{- $server_allocatedStorage8 := $absent }}
            {{- if eq $server_allocatedStorage2 true }}
              {{- $server_allocatedStorage3 := (($server.resource.status).atProvider).allocatedStorage }}
              {{- $server_allocatedStorage4 := $absent }}
              {{- if ne $server_allocatedStorage3 nil }}{{ $server_allocatedStorage4 = mulf $server_allocatedStorage3 11 }}{{ end }}
              {{- $server_allocatedStorage5 := $absent }}
              {{- if ne $server_allocatedStorage4 nil }}
                {{- $server_allocatedStorage6 := divf $server_allocatedStorage4 10 }}
                {{- $server_allocatedStorage5 = $server_allocatedStorage6 }}
              {{- end }}
              {{- $server_allocatedStorage7 := $absent }}
              {{- if ne $server_allocatedStorage5 nil }}{{ $server_allocatedStorage7 = int64 (ceil $server_allocatedStorage5) }}{{ end }}
              {{- $server_allocatedStorage8 = $server_allocatedStorage7 }}
            {{- end }}
            {{- $server_allocatedStorage9 := index (dict
              "small" 32
              "medium" 128
              "large" 256) $spec.size }}
            {{- $server_allocatedStorage10 := (($server.resource.spec).forProvider).allocatedStorage }}
            {{- $server_dbSubnetGroupName := $absent }}
            {{- $server_dbSubnetGroupName_read := (($subnets.resource.status).atProvider).id }}
            {{- if not (has $server_dbSubnetGroupName_read $blank) }}
              {{- $server_dbSubnetGroupName = $server_dbSubnetGroupName_read }}
            {{- else }}
              {{- $server_dbSubnetGroupName = (($server.resource.spec).forProvider).dbSubnetGroupName }}
              {{- $waitsFor = append $waitsFor $subnets.key }}
            {{- end }}
            {{- $server_parameterGroupName := $absent }}
            {{- $server_parameterGroupName_waits := len $waitsFor }}
            {{- $server_parameterGroupName2 := $absent }}
            {{- if eq $spec.postgresVersion "16" }}
              {{- $server_parameterGroupName_read := (($tls16.resource.status).atProvider).id }}
              {{- if not (has $server_parameterGroupName_read $blank) }}
                {{- $server_parameterGroupName2 = $server_parameterGroupName_read }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $tls16.key }}
              {{- end }}
            {{- end }}
            {{- if eq $spec.postgresVersion "17" }}
              {{- $server_parameterGroupName_read2 := (($tls17.resource.status).atProvider).id }}
              {{- if not (has $server_parameterGroupName_read2 $blank) }}
                {{- $server_parameterGroupName2 = $server_parameterGroupName_read2 }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $tls17.key }}
              {{- end }}
            {{- end }}
            {{- if eq (len $waitsFor) $server_parameterGroupName_waits }}
              {{- $server_parameterGroupName = $server_parameterGroupName2 }}
            {{- else }}
              {{- $server_parameterGroupName = (($server.resource.spec).forProvider).parameterGroupName }}
            {{- end }}
            {{- $server_restoreToPointInTime2 := $absent }}
            {{- if ne $spec.restoreFrom nil }}
              {{- if eq $spec.restoreFrom.database nil }}{{ fail "restoreFrom names no database." }}{{ end }}
              {{- $existing2 := $absent }}
              {{- if ne $aws.existing nil }}{{ $existing2 = index $aws.existing (printf "Database/%s/%s" ($xr.metadata).namespace $spec.restoreFrom.database) }}{{ end }}
              {{- $name2 := $absent }}
              {{- if ne $existing2.name nil }}
                {{- $name2 = $existing2.name }}
              {{- else }}
                {{- $cloudName2 := print
                  (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace $spec.restoreFrom.database)) "-" | trunc 50 | trimSuffix "-")
                  "-"
                  (list $aws.cluster "platform.example.org/Database" ($xr.metadata).namespace $spec.restoreFrom.database "" | mustToJson | sha256sum | trunc 12) }}
                {{- $name2 = $cloudName2 }}
              {{- end }}
              {{- $server_restoreToPointInTime := dict
                "sourceDbInstanceIdentifier" $name2
                "restoreTime" $spec.restoreFrom.time }}
              {{- template "omitAbsent" $server_restoreToPointInTime }}
              {{- $server_restoreToPointInTime2 = $server_restoreToPointInTime }}
            {{- end }}
            {{- $server_vpcSecurityGroupIds := $absent }}
            {{- $server_vpcSecurityGroupIds_read := (($firewall.resource.status).atProvider).id }}
            {{- if not (has $server_vpcSecurityGroupIds_read $blank) }}
              {{- $server_vpcSecurityGroupIds = list $server_vpcSecurityGroupIds_read }}
            {{- else }}
              {{- $server_vpcSecurityGroupIds = (($server.resource.spec).forProvider).vpcSecurityGroupIds }}
              {{- $waitsFor = append $waitsFor $firewall.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "rds.aws.m.upbound.io/v1beta1"
              "kind" "Instance"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $server_externalName))
              "spec" (dict
                "forProvider" (dict
                  "allocatedStorage" (maxf $server_allocatedStorage9 (ternary $server_allocatedStorage8 $server_allocatedStorage9 (ne $server_allocatedStorage8 nil)) (ternary $server_allocatedStorage10 $server_allocatedStorage9 (ne $server_allocatedStorage10 nil)))
                  "allowMajorVersionUpgrade" true
                  "applyImmediately" true
                  "autoGeneratePassword" true
                  "autoMinorVersionUpgrade" true
                  "backupRetentionPeriod" (index (dict
                    "development" 1
                    "standard" 7
                    "production" 30) $spec.availability)
                  "copyTagsToSnapshot" true
                  "dbName" (ternary $absent $spec.databaseName (ne $spec.restoreFrom nil))
                  "dbSubnetGroupName" $server_dbSubnetGroupName
                  "deleteAutomatedBackups" (not (eq $spec.availability "production"))
                  "deletionProtection" (eq $spec.availability "production")
                  "engine" "postgres"
                  "engineVersion" $spec.postgresVersion
                  "finalSnapshotIdentifier" (printf "%s-final" $name)
                  "identifier" $name
                  "instanceClass" (index (dict
                    "small" "db.t4g.medium"
                    "medium" "db.m7g.large"
                    "large" "db.m7g.xlarge") $spec.size)
                  "maxAllocatedStorage" 399
                  "multiAz" (eq $spec.availability "production")
                  "optionGroupName" (printf "default:postgres-%s" $spec.postgresVersion)
                  "parameterGroupName" $server_parameterGroupName
                  "passwordSecretRef" (dict
                    "key" "password"
                    "name" (printf "%s-database-password-%s" ($xr.metadata).name (mustToJson $spec.passwordVersion)))
                  "port" 5432
                  "publiclyAccessible" false
                  "region" $aws.region
                  "restoreToPointInTime" $server_restoreToPointInTime2
                  "skipFinalSnapshot" (index (dict
                    "development" true
                    "standard" false
                    "production" false) $spec.availability)
                  "storageEncrypted" true
                  "storageType" "gp3"
                  "tags" $tags
                  "username" (ternary $absent "appowner" (ne $spec.restoreFrom nil))
                  "vpcSecurityGroupIds" $server_vpcSecurityGroupIds)
                "writeConnectionSecretToRef" (dict "name" (printf "%s-database-provider" ($xr.metadata).name))
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor "uses" (list $subnets $firewall $tls16 $tls17)) }}

            {{- /* alarm */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "cloudwatch.aws.m.upbound.io/v1beta1"
              "kind" "MetricAlarm"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "alarmActions" (list $aws.alarmTopicArn)
                  "alarmDescription" "CPU above 80% for 15 minutes"
                  "comparisonOperator" "GreaterThanThreshold"
                  "dimensions" (dict "DBInstanceIdentifier" $name)
                  "evaluationPeriods" 3
                  "metricName" "CPUUtilization"
                  "namespace" "AWS/RDS"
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
            {{- $connection_host_read := (($server.resource.status).atProvider).address }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := $server.connection.password }}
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
                "port" (b64enc "5432")
                "database" (b64enc $spec.databaseName)
                "username" (b64enc "appowner")
                "password" $connection_password
                "sslmode" (b64enc "require")) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).address }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" 5432 }}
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
  name: azure.databases.platform.example.org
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
    kind: Database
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Database" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.databaseName nil }}{{ fail "The request has no spec.databaseName." }}{{ end }}
            {{- if eq $spec.passwordVersion nil }}{{ fail "The request has no spec.passwordVersion." }}{{ end }}
            {{- if eq $spec.postgresVersion nil }}{{ fail "The request has no spec.postgresVersion." }}{{ end }}
            {{- if not (has $spec.postgresVersion (list "16" "17")) }}{{ fail (printf "No case matches %s = %q." "spec.postgresVersion" $spec.postgresVersion) }}{{ end }}
            {{- if eq $spec.size nil }}{{ fail "The request has no spec.size." }}{{ end }}
            {{- if not (has $spec.size (list "small" "medium" "large")) }}{{ fail (printf "No case matches %s = %q." "spec.size" $spec.size) }}{{ end }}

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
            {{- template "requireText" list $azure.location "EnvironmentConfig azure: data.location" }}
            {{- template "requireText" list $azure.postgresDnsZoneId "EnvironmentConfig azure: data.postgresDnsZoneId" }}
            {{- template "requireText" list $azure.postgresSubnetId "EnvironmentConfig azure: data.postgresSubnetId" }}
            {{- template "requireText" list $azure.resourceGroup "EnvironmentConfig azure: data.resourceGroup" }}
            {{- template "requireText" list $azure.standbyZone "EnvironmentConfig azure: data.standbyZone" }}
            {{- template "requireText" list $azure.subscriptionId "EnvironmentConfig azure: data.subscriptionId" }}
            {{- template "requireText" list $azure.zone "EnvironmentConfig azure: data.zone" }}

            {{- /* What the cluster holds */}}
            {{- $password := dict "request" $request "key" "password" }}
            {{- template "exists" $password }}
            {{- $server := dict "request" $request "key" "server" }}
            {{- template "ready-condition" $server }}
            {{- $database := dict "request" $request "key" "database" }}
            {{- template "ready-condition" $database }}
            {{- $productionLock := dict "request" $request "key" "production/lock" }}
            {{- template "ready-condition" $productionLock }}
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
            {{- $_ := set $connection "name" (printf "%s-database-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* password */}}
            {{- $waitsFor = list }}
            {{- $password_password := index (or ($password.resource.metadata).annotations dict) "airframe/password-version" }}
            {{- $password_password3 := $absent }}
            {{- if and (ne ($password.resource.data).password nil) (eq (mustToJson (ternary $password_password (mustToJson $spec.passwordVersion) (ne $password_password nil))) (mustToJson (mustToJson $spec.passwordVersion))) }}
              {{- $password_password3 = ($password.resource.data).password }}
            {{- else }}
              {{- $password_password2 := printf "%sAa1" (randAlphaNum 29) }}
              {{- $password_password3 = b64enc $password_password2 }}
            {{- end }}
            {{- $password_data := dict "password" $password_password3 }}
            {{- template "omitAbsent" $password_data }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "metadata" (dict
                "annotations" (dict "airframe/password-version" (mustToJson $spec.passwordVersion)))
              "data" (or $password_data $absent) }}
            {{- template "omitAbsent" $desired }}
            {{- $plan = append $plan (dict "self" $password "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- if not $password.ready }}{{ $waitsFor = append $waitsFor $password.key }}{{ end }}
            {{- if ne $spec.network nil }}
              {{- if not $network.ready }}{{ $waitsFor = append $waitsFor $network.key }}{{ end }}
            {{- end }}
            {{- $existing := $absent }}
            {{- if ne $azure.existing nil }}{{ $existing = index $azure.existing (printf "Database/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 50 | trimSuffix "-")
                "-"
                (list $azure.cluster "platform.example.org/Database" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $keepsProvidersPassword := ((($server.resource.spec).forProvider).administratorPasswordSecretRef).name }}
            {{- $keepsProvidersPassword2 := eq (ternary $keepsProvidersPassword "" (ne $keepsProvidersPassword nil)) (printf "%s-database-password-%s" ($xr.metadata).name (mustToJson $spec.passwordVersion)) }}
            {{- $server_delegatedSubnetId := $absent }}
            {{- $server_delegatedSubnetId_waits := len $waitsFor }}
            {{- $server_delegatedSubnetId3 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $server_delegatedSubnetId_read := ($network.resource.status).cloud }}
              {{- if not (has $server_delegatedSubnetId_read $blank) }}
                {{- $server_delegatedSubnetId_waits2 := len $waitsFor }}
                {{- $server_delegatedSubnetId2 := $absent }}
                {{- if eq $server_delegatedSubnetId_read "azure" }}
                  {{- $server_delegatedSubnetId_read2 := ($network.resource.status).id }}
                  {{- if not (has $server_delegatedSubnetId_read2 $blank) }}
                    {{- $server_delegatedSubnetId2 = $server_delegatedSubnetId_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $server_delegatedSubnetId_waits2 }}
                  {{- if eq $server_delegatedSubnetId2 nil }}{{ fail "spec.network names a Network that is not on azure." }}{{ end }}
                  {{- $server_delegatedSubnetId3 = printf "%s/subnets/postgres" $server_delegatedSubnetId2 }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $server_delegatedSubnetId3 = $azure.postgresSubnetId }}
            {{- end }}
            {{- if eq (len $waitsFor) $server_delegatedSubnetId_waits }}
              {{- $server_delegatedSubnetId = $server_delegatedSubnetId3 }}
            {{- else }}
              {{- $server_delegatedSubnetId = (($server.resource.spec).forProvider).delegatedSubnetId }}
            {{- end }}
            {{- $server_highAvailability := $absent }}
            {{- if eq $spec.availability "production" }}
              {{- $server_standbyAvailabilityZone := ((($server.resource.status).atProvider).highAvailability).standbyAvailabilityZone }}
              {{- $server_standbyAvailabilityZone3 := $absent }}
              {{- if ne $server_standbyAvailabilityZone nil }}
                {{- $server_standbyAvailabilityZone3 = $server_standbyAvailabilityZone }}
              {{- else }}
                {{- $server_standbyAvailabilityZone2 := ((($server.resource.spec).forProvider).highAvailability).standbyAvailabilityZone }}
                {{- $server_standbyAvailabilityZone3 = ternary $server_standbyAvailabilityZone2 $azure.standbyZone (ne $server_standbyAvailabilityZone2 nil) }}
              {{- end }}
              {{- $server_highAvailability = dict
                "mode" "ZoneRedundant"
                "standbyAvailabilityZone" $server_standbyAvailabilityZone3 }}
            {{- end }}
            {{- $server_sourceServerId := $absent }}
            {{- if ne $spec.restoreFrom nil }}
              {{- if eq $spec.restoreFrom.database nil }}{{ fail "restoreFrom names no database." }}{{ end }}
              {{- $existing2 := $absent }}
              {{- if ne $azure.existing nil }}{{ $existing2 = index $azure.existing (printf "Database/%s/%s" ($xr.metadata).namespace $spec.restoreFrom.database) }}{{ end }}
              {{- $name2 := $absent }}
              {{- if ne $existing2.name nil }}
                {{- $name2 = $existing2.name }}
              {{- else }}
                {{- $cloudName2 := print
                  (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace $spec.restoreFrom.database)) "-" | trunc 50 | trimSuffix "-")
                  "-"
                  (list $azure.cluster "platform.example.org/Database" ($xr.metadata).namespace $spec.restoreFrom.database "" | mustToJson | sha256sum | trunc 12) }}
                {{- $name2 = $cloudName2 }}
              {{- end }}
              {{- $server_sourceServerId = printf "/subscriptions/%s/resourceGroups/%s/providers/Microsoft.DBforPostgreSQL/flexibleServers/%s" $azure.subscriptionId $azure.resourceGroup $name2 }}
            {{- end }}
            {{- $storageMb := index (dict
              "small" 32768
              "medium" 131072
              "large" 262144) $spec.size }}
            {{- $storageMb2 := (($server.resource.status).atProvider).storageMb }}
            {{- $storageMb3 := (($server.resource.spec).forProvider).storageMb }}
            {{- $storageMb4 := maxf $storageMb (ternary $storageMb2 $storageMb (ne $storageMb2 nil)) (ternary $storageMb3 $storageMb (ne $storageMb3 nil)) }}
            {{- if not (has (mustToJson $storageMb4) (list "32768" "65536" "131072" "262144" "524288" "1048576" "2097152" "4193280" "4194304" "8388608" "16777216" "33553408")) }}{{ fail (printf "No case matches %s = %q." "storageMb" (mustToJson $storageMb4)) }}{{ end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "database"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $desired := dict
              "apiVersion" "dbforpostgresql.azure.m.upbound.io/v1beta1"
              "kind" "FlexibleServer"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "administratorLogin" "appowner"
                  "administratorPasswordSecretRef" (ternary (dict
                    "name" (printf "%s-database-password-%s" ($xr.metadata).name (mustToJson $spec.passwordVersion))
                    "key" "password") (dict
                    "name" $password.name
                    "key" "password") $keepsProvidersPassword2)
                  "autoGeneratePassword" (ternary true $absent $keepsProvidersPassword2)
                  "autoGrowEnabled" true
                  "backupRetentionDays" (index (dict
                    "development" 7
                    "standard" 14
                    "production" 30) $spec.availability)
                  "createMode" (ternary "PointInTimeRestore" $absent (ne $spec.restoreFrom nil))
                  "delegatedSubnetId" $server_delegatedSubnetId
                  "geoRedundantBackupEnabled" false
                  "highAvailability" $server_highAvailability
                  "location" $azure.location
                  "pointInTimeRestoreTimeInUtc" $spec.restoreFrom.time
                  "privateDnsZoneId" $azure.postgresDnsZoneId
                  "publicNetworkAccessEnabled" false
                  "resourceGroupName" $azure.resourceGroup
                  "skuName" (ternary (index (dict
                    "small" "GP_Standard_D2ds_v5"
                    "medium" "GP_Standard_D2ds_v5"
                    "large" "GP_Standard_D4ds_v5") $spec.size) (index (dict
                    "small" "B_Standard_B2s"
                    "medium" "GP_Standard_D2ds_v5"
                    "large" "GP_Standard_D4ds_v5") $spec.size) (eq $spec.availability "production"))
                  "sourceServerId" $server_sourceServerId
                  "storageMb" $storageMb4
                  "storageTier" (index (dict
                    "32768" "P4"
                    "65536" "P6"
                    "131072" "P10"
                    "262144" "P15"
                    "524288" "P20"
                    "1048576" "P30"
                    "2097152" "P40"
                    "4193280" "P50"
                    "4194304" "P50"
                    "8388608" "P60"
                    "16777216" "P70"
                    "33553408" "P80") (mustToJson $storageMb4))
                  "tags" $tags
                  "version" $spec.postgresVersion)
                "initProvider" (dict "zone" $azure.zone)
                "managementPolicies" (ternary (list "Observe" "Create" "Update") (list "Observe" "Create" "Update" "Delete") (eq $spec.availability "production"))
                "writeConnectionSecretToRef" (dict "name" (printf "%s-database-provider" ($xr.metadata).name))) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor "uses" (list $network $password)) }}

            {{- /* database */}}
            {{- $waitsFor = list }}
            {{- $database_serverId := $absent }}
            {{- $database_serverId_read := (($server.resource.status).atProvider).id }}
            {{- if not (has $database_serverId_read $blank) }}
              {{- $database_serverId = $database_serverId_read }}
            {{- else }}
              {{- $database_serverId = (($database.resource.spec).forProvider).serverId }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "dbforpostgresql.azure.m.upbound.io/v1beta1"
              "kind" "FlexibleServerDatabase"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $spec.databaseName))
              "spec" (dict
                "forProvider" (dict
                  "charset" "UTF8"
                  "collation" "en_US.utf8"
                  "serverId" $database_serverId)
                "managementPolicies" (list "Observe" "Create" "Update" "LateInitialize")) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $database "desired" $desired "waitsFor" $waitsFor "uses" (list $server)) }}

            {{- /* productionLock */}}
            {{- if eq $spec.availability "production" }}
              {{- $waitsFor = list }}
              {{- $productionLock_scope := $absent }}
              {{- $productionLock_scope_read := (($server.resource.status).atProvider).id }}
              {{- if not (has $productionLock_scope_read $blank) }}
                {{- $productionLock_scope = $productionLock_scope_read }}
              {{- else }}
                {{- $productionLock_scope = (($productionLock.resource.spec).forProvider).scope }}
                {{- $waitsFor = append $waitsFor $server.key }}
              {{- end }}
              {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
              {{- $desired := dict
                "apiVersion" "authorization.azure.m.upbound.io/v1beta1"
                "kind" "ManagementLock"
                "metadata" (dict
                  "annotations" (dict
                    "crossplane.io/external-name" (printf "%s/providers/Microsoft.Authorization/locks/production" (printf "/subscriptions/%s/resourceGroups/%s/providers/Microsoft.DBforPostgreSQL/flexibleServers/%s" $azure.subscriptionId $azure.resourceGroup $name))))
                "spec" (dict
                  "forProvider" (dict
                    "lockLevel" "CanNotDelete"
                    "name" "production"
                    "scope" $productionLock_scope)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $productionLock "desired" $desired "waitsFor" $waitsFor "uses" (list $server)) }}
            {{- end }}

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
            {{- $policies2 := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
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
                      "metricName" "cpu_percent"
                      "metricNamespace" "Microsoft.DBforPostgreSQL/flexibleServers"
                      "operator" "GreaterThan"
                      "threshold" 80))
                  "description" "CPU above 80% for 15 minutes"
                  "frequency" "PT5M"
                  "resourceGroupName" $azure.resourceGroup
                  "scopes" $alarm_scopes
                  "tags" $tags
                  "windowSize" "PT15M")
                "managementPolicies" $policies2) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor "uses" (list $server)) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_host := $absent }}
            {{- $connection_host_read := (($server.resource.status).atProvider).fqdn }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := $server.connection.password }}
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
                "port" (b64enc "5432")
                "database" (b64enc $spec.databaseName)
                "username" (b64enc "appowner")
                "password" $connection_password
                "sslmode" (b64enc "require")) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).fqdn }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" 5432 }}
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
  name: gcp.databases.platform.example.org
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
    kind: Database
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Database" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- $_ := set (set $request "requirements" dict) "ownUses" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.databaseName nil }}{{ fail "The request has no spec.databaseName." }}{{ end }}
            {{- if eq $spec.passwordVersion nil }}{{ fail "The request has no spec.passwordVersion." }}{{ end }}
            {{- if eq $spec.postgresVersion nil }}{{ fail "The request has no spec.postgresVersion." }}{{ end }}
            {{- if not (has $spec.postgresVersion (list "16" "17")) }}{{ fail (printf "No case matches %s = %q." "spec.postgresVersion" $spec.postgresVersion) }}{{ end }}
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
            {{- $database := dict "request" $request "key" "database" }}
            {{- template "ready-condition" $database }}
            {{- $password := dict "request" $request "key" "password" }}
            {{- template "exists" $password }}
            {{- $user := dict "request" $request "key" "user" }}
            {{- template "ready-condition" $user }}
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
            {{- $_ := set $connection "name" (printf "%s-database-connection" ($xr.metadata).name) }}
            {{- template "exists" $connection }}

            {{- /* server */}}
            {{- $waitsFor = list }}
            {{- if ne $spec.network nil }}
              {{- if not $network.ready }}{{ $waitsFor = append $waitsFor $network.key }}{{ end }}
            {{- end }}
            {{- $existing := $absent }}
            {{- if ne $gcp.existing nil }}{{ $existing = index $gcp.existing (printf "Database/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 54 | trimSuffix "-")
                "-"
                (list $gcp.cluster "platform.example.org/Database" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $server_clone2 := $absent }}
            {{- if ne $spec.restoreFrom nil }}
              {{- if eq $spec.restoreFrom.database nil }}{{ fail "restoreFrom names no database." }}{{ end }}
              {{- $existing2 := $absent }}
              {{- if ne $gcp.existing nil }}{{ $existing2 = index $gcp.existing (printf "Database/%s/%s" ($xr.metadata).namespace $spec.restoreFrom.database) }}{{ end }}
              {{- $name2 := $absent }}
              {{- if ne $existing2.name nil }}
                {{- $name2 = $existing2.name }}
              {{- else }}
                {{- $cloudName2 := print
                  (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace $spec.restoreFrom.database)) "-" | trunc 54 | trimSuffix "-")
                  "-"
                  (list $gcp.cluster "platform.example.org/Database" ($xr.metadata).namespace $spec.restoreFrom.database "" | mustToJson | sha256sum | trunc 12) }}
                {{- $name2 = $cloudName2 }}
              {{- end }}
              {{- $server_clone := dict
                "sourceInstanceName" $name2
                "pointInTime" $spec.restoreFrom.time }}
              {{- template "omitAbsent" $server_clone }}
              {{- $server_clone2 = $server_clone }}
            {{- end }}
            {{- $server_diskSize := index (dict
              "small" 32
              "medium" 128
              "large" 256) $spec.size }}
            {{- $server_diskSize2 := ((($server.resource.status).atProvider).settings).diskSize }}
            {{- $server_diskSize3 := ((($server.resource.spec).forProvider).settings).diskSize }}
            {{- $server_privateNetwork := $absent }}
            {{- $server_privateNetwork_waits := len $waitsFor }}
            {{- $server_privateNetwork3 := $absent }}
            {{- if ne $spec.network nil }}
              {{- $server_privateNetwork_read := ($network.resource.status).cloud }}
              {{- if not (has $server_privateNetwork_read $blank) }}
                {{- $server_privateNetwork_waits2 := len $waitsFor }}
                {{- $server_privateNetwork2 := $absent }}
                {{- if eq $server_privateNetwork_read "gcp" }}
                  {{- $server_privateNetwork_read2 := ($network.resource.status).id }}
                  {{- if not (has $server_privateNetwork_read2 $blank) }}
                    {{- $server_privateNetwork2 = $server_privateNetwork_read2 }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $network.key }}
                  {{- end }}
                {{- end }}
                {{- if eq (len $waitsFor) $server_privateNetwork_waits2 }}
                  {{- if eq $server_privateNetwork2 nil }}{{ fail "spec.network names a Network that is not on gcp." }}{{ end }}
                  {{- $server_privateNetwork3 = $server_privateNetwork2 }}
                {{- end }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
            {{- else }}
              {{- $server_privateNetwork3 = $gcp.network }}
            {{- end }}
            {{- if eq (len $waitsFor) $server_privateNetwork_waits }}
              {{- $server_privateNetwork = $server_privateNetwork3 }}
            {{- else }}
              {{- $server_privateNetwork = (((($server.resource.spec).forProvider).settings).ipConfiguration).privateNetwork }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "database"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $desired := dict
              "apiVersion" "sql.gcp.m.upbound.io/v1beta1"
              "kind" "DatabaseInstance"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "clone" $server_clone2
                  "databaseVersion" (printf "POSTGRES_%s" $spec.postgresVersion)
                  "deletionProtection" (eq $spec.availability "production")
                  "project" $gcp.project
                  "region" $gcp.region
                  "settings" (dict
                    "availabilityType" (index (dict
                      "development" "ZONAL"
                      "standard" "ZONAL"
                      "production" "REGIONAL") $spec.availability)
                    "backupConfiguration" (dict
                      "backupRetentionSettings" (dict
                        "retainedBackups" (index (dict
                          "development" 7
                          "standard" 7
                          "production" 30) $spec.availability)
                        "retentionUnit" "COUNT")
                      "enabled" true
                      "pointInTimeRecoveryEnabled" (index (dict
                        "development" false
                        "standard" true
                        "production" true) $spec.availability))
                    "deletionProtectionEnabled" (eq $spec.availability "production")
                    "diskAutoresize" true
                    "diskSize" (maxf $server_diskSize (ternary $server_diskSize2 $server_diskSize (ne $server_diskSize2 nil)) (ternary $server_diskSize3 $server_diskSize (ne $server_diskSize3 nil)))
                    "diskType" "PD_SSD"
                    "edition" "ENTERPRISE"
                    "ipConfiguration" (dict
                      "ipv4Enabled" false
                      "privateNetwork" $server_privateNetwork
                      "sslMode" "ENCRYPTED_ONLY")
                    "retainBackupsOnDelete" (eq $spec.availability "production")
                    "tier" (index (dict
                      "small" "db-custom-1-3840"
                      "medium" "db-custom-2-8192"
                      "large" "db-custom-4-16384") $spec.size)
                    "userLabels" $tags))
                "managementPolicies" (ternary (list "Observe" "Create" "Update") (list "Observe" "Create" "Update" "Delete") (eq $spec.availability "production"))) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- template "omitAbsent" $desired.spec.forProvider.settings.ipConfiguration }}
            {{- $plan = append $plan (dict "self" $server "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* database */}}
            {{- $waitsFor = list }}
            {{- if not $server.ready }}{{ $waitsFor = append $waitsFor $server.key }}{{ end }}
            {{- $desired := dict
              "apiVersion" "sql.gcp.m.upbound.io/v1beta1"
              "kind" "Database"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $spec.databaseName))
              "spec" (dict
                "forProvider" (dict
                  "instance" $name
                  "project" $gcp.project)
                "managementPolicies" (list "Observe" "Create" "Update" "LateInitialize")) }}
            {{- $plan = append $plan (dict "self" $database "desired" $desired "waitsFor" $waitsFor "uses" (list $server)) }}

            {{- /* password */}}
            {{- $waitsFor = list }}
            {{- $password_password := index (or ($password.resource.metadata).annotations dict) "airframe/password-version" }}
            {{- $password_password3 := $absent }}
            {{- if and (ne ($password.resource.data).password nil) (eq (mustToJson (ternary $password_password (mustToJson $spec.passwordVersion) (ne $password_password nil))) (mustToJson (mustToJson $spec.passwordVersion))) }}
              {{- $password_password3 = ($password.resource.data).password }}
            {{- else }}
              {{- $password_password2 := printf "%sAa1" (randAlphaNum 29) }}
              {{- $password_password3 = b64enc $password_password2 }}
            {{- end }}
            {{- $password_data := dict "password" $password_password3 }}
            {{- template "omitAbsent" $password_data }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "metadata" (dict
                "annotations" (dict "airframe/password-version" (mustToJson $spec.passwordVersion)))
              "data" (or $password_data $absent) }}
            {{- template "omitAbsent" $desired }}
            {{- $plan = append $plan (dict "self" $password "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* user */}}
            {{- $waitsFor = list }}
            {{- if not $server.ready }}{{ $waitsFor = append $waitsFor $server.key }}{{ end }}
            {{- if not $password.ready }}{{ $waitsFor = append $waitsFor $password.key }}{{ end }}
            {{- $desired := dict
              "apiVersion" "sql.gcp.m.upbound.io/v1beta1"
              "kind" "User"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" "appowner"))
              "spec" (dict
                "forProvider" (dict
                  "instance" $name
                  "passwordSecretRef" (dict
                    "key" "password"
                    "name" $password.name)
                  "project" $gcp.project)
                "managementPolicies" (list "Observe" "Create" "Update" "LateInitialize")
                "writeConnectionSecretToRef" (dict "name" (printf "%s-database-provider" ($xr.metadata).name))) }}
            {{- $plan = append $plan (dict "self" $user "desired" $desired "waitsFor" $waitsFor "uses" (list $server $password)) }}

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
                        "filter" (printf "metric.type=\"cloudsql.googleapis.com/database/cpu/utilization\" AND resource.type=\"cloudsql_database\" AND resource.labels.database_id=\"%s\"" (printf "%s:%s" $gcp.project $name))
                        "thresholdValue" 0.8)
                      "displayName" "CPU above 80% for 15 minutes"))
                  "displayName" (printf "%s CPU" $name)
                  "notificationChannels" $gcp.notificationChannels
                  "project" $gcp.project
                  "userLabels" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $alarm "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* connection */}}
            {{- $waitsFor = list }}
            {{- $connection_host := $absent }}
            {{- $connection_host_read := (($server.resource.status).atProvider).privateIpAddress }}
            {{- if not (has $connection_host_read $blank) }}
              {{- $connection_host = b64enc $connection_host_read }}
            {{- else }}
              {{- $connection_host = ($connection.resource.data).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $connection_password := $absent }}
            {{- $connection_password_read := $user.connection.password }}
            {{- if not (has $connection_password_read $blank) }}
              {{- $connection_password = $connection_password_read }}
            {{- else }}
              {{- $connection_password = ($connection.resource.data).password }}
              {{- $waitsFor = append $waitsFor $user.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "v1"
              "kind" "Secret"
              "data" (dict
                "host" $connection_host
                "port" (b64enc "5432")
                "database" (b64enc $spec.databaseName)
                "username" (b64enc "appowner")
                "password" $connection_password
                "sslmode" (b64enc "require")) }}
            {{- template "omitAbsent" $desired.data }}
            {{- $plan = append $plan (dict "self" $connection "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_host := $absent }}
            {{- $status_host_read := (($server.resource.status).atProvider).privateIpAddress }}
            {{- if ne $status_host_read nil }}
              {{- $status_host = $status_host_read }}
            {{- else }}
              {{- $status_host = ($xr.status).host }}
              {{- $waitsFor = append $waitsFor $server.key }}
            {{- end }}
            {{- $status := dict
              "host" $status_host
              "port" 5432 }}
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

apiVersion: apiextensions.crossplane.io/v2 # Airframe writes network: edit the TypeScript, not this file.
kind: CompositeResourceDefinition
metadata:
  name: networks.platform.example.org
  annotations:
    airframe/protected-when: '{"availability":["production"]}'
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: platform.example.org
  names:
    kind: Network
    plural: networks
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      additionalPrinterColumns:
        - name: CIDR
          type: string
          jsonPath: .spec.cidr
        - name: ZONES
          type: integer
          jsonPath: .spec.zones
        - name: AVAILABILITY
          type: string
          jsonPath: .spec.availability
      schema:
        openAPIV3Schema:
          type: object
          description: A private network with a subnet for each zone. Its workloads reach the internet through NAT.
          properties:
            spec:
              type: object
              properties:
                cidr:
                  type: string
                  maxLength: 18
                  pattern: ^(10\.(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])|172\.(1[6-9]|2[0-9]|3[01])|192\.168)\.(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.0/(1[6-9]|20)$
                  x-kubernetes-validations:
                    - rule: (self.endsWith('/16') && int(self.split('.')[2]) % 256 == 0) || (self.endsWith('/17') && int(self.split('.')[2]) % 128 == 0) || (self.endsWith('/18') && int(self.split('.')[2]) % 64 == 0) || (self.endsWith('/19') && int(self.split('.')[2]) % 32 == 0) || (self.endsWith('/20') && int(self.split('.')[2]) % 16 == 0)
                      message: must be a private block from /16 to /20, written with its first address, such as 10.20.16.0/20
                    - rule: self == oldSelf
                      message: cidr is immutable
                  example: 10.20.0.0/16
                  description: A block from /16 to /20 within 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.
                zones:
                  type: integer
                  minimum: 1
                  maximum: 3
                  x-kubernetes-validations:
                    - rule: self >= oldSelf
                      message: zones can only grow
                  description: How many private subnets there are. Each is a quarter of the block. Adding one moves no other.
                  default: 2
                availability:
                  type: string
                  enum:
                    - development
                    - standard
                    - production
                  default: standard
                  description: |-
                    - development: The failure of one zone can cut every zone off from the internet. Deleted with the request.
                    - standard: The failure of one zone can cut every zone off from the internet, as in development. Deleted with the request.
                    - production: Two or more zones, which reach the internet even if one of them fails. Protected, and kept when the request goes.
              required:
                - cidr
              x-kubernetes-validations:
                - rule: self.availability != 'production' || self.zones >= 2
                  message: production needs two or more zones
            status:
              type: object
              properties:
                id:
                  type: string
                  description: What the cloud calls the network.
                cloud:
                  type: string
                  description: Where it is. A request that names this Network must be on the same cloud.
                privateSubnetIds:
                  type: array
                  items:
                    type: string
                  description: One for each zone, in a fixed order.
  defaultCompositionRef:
    name: aws.networks.platform.example.org
  defaultCompositeDeletePolicy: Background
  defaultCompositionRevisionSelector:
    matchLabels:
      airframe/channel: stable
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: aws.networks.platform.example.org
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
    kind: Network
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Network" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.cidr nil }}{{ fail "The request has no spec.cidr." }}{{ end }}
            {{- if eq $spec.zones nil }}{{ fail "The request has no spec.zones." }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $aws := (first (or ((or $.requiredResources dict).aws).items list)).resource }}
            {{- if not $aws }}{{ fail "The EnvironmentConfig aws does not exist." }}{{ end }}
            {{- $aws = $aws.data }}
            {{- if ne $aws.availabilityZones nil }}
              {{- if not (and (kindIs "slice" $aws.availabilityZones) $aws.availabilityZones) }}{{ fail "EnvironmentConfig aws: data.availabilityZones must be a list, and not empty." }}{{ end }}
              {{- range $aws_item := $aws.availabilityZones }}
                {{- template "requireText" list $aws_item "EnvironmentConfig aws: data.availabilityZones[*]" }}
              {{- end }}
            {{- end }}
            {{- if ne $aws.existing nil }}
              {{- if not (kindIs "map" $aws.existing) }}{{ fail "EnvironmentConfig aws: data.existing must be a map." }}{{ end }}
              {{- range $aws_item2 := $aws.existing }}
                {{- if not (kindIs "map" $aws_item2) }}{{ fail "EnvironmentConfig aws: data.existing[*] must be a map." }}{{ end }}
                {{- template "requireText" list $aws_item2.name "EnvironmentConfig aws: data.existing[*].name" }}
                {{- if ne $aws_item2.ids nil }}
                  {{- if not (kindIs "map" $aws_item2.ids) }}{{ fail "EnvironmentConfig aws: data.existing[*].ids must be a map." }}{{ end }}
                  {{- range $aws_item3 := $aws_item2.ids }}
                    {{- template "requireText" list $aws_item3 "EnvironmentConfig aws: data.existing[*].ids[*]" }}
                  {{- end }}
                {{- end }}
              {{- end }}
            {{- end }}
            {{- template "requireText" list $aws.region "EnvironmentConfig aws: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $network := dict "request" $request "key" "network" }}
            {{- template "ready-condition" $network }}
            {{- $gateway := dict "request" $request "key" "gateway" }}
            {{- template "ready-condition" $gateway }}
            {{- $table := dict "request" $request "key" "table" }}
            {{- template "ready-condition" $table }}
            {{- $route := dict "request" $request "key" "route" }}
            {{- template "ready-condition" $route }}

            {{- /* A row for each egress_item */}}
            {{- $egress_rows := list }}
            {{- $v := int (ternary $spec.zones 1 (eq $spec.availability "production")) }}
            {{- if or (lt $v 0) (gt $v 10000) }}{{ fail (printf "range takes a count from 0 to 10000, and got %d." $v) }}{{ end }}
            {{- range $egress_item := until $v }}

              {{- /* What the cluster holds */}}
              {{- if eq $egress_item nil }}{{ fail "An item of egress has no key." }}{{ end }}
              {{- $egressSubnet := dict "request" $request "key" (printf "egress/%s/subnet" (mustToJson $egress_item)) }}
              {{- template "ready-condition" $egressSubnet }}
              {{- $egressRouting := dict "request" $request "key" (printf "egress/%s/routing" (mustToJson $egress_item)) }}
              {{- template "ready-condition" $egressRouting }}
              {{- $egressAddress := dict "request" $request "key" (printf "egress/%s/address" (mustToJson $egress_item)) }}
              {{- template "ready-condition" $egressAddress }}
              {{- $egressNat := dict "request" $request "key" (printf "egress/%s/nat" (mustToJson $egress_item)) }}
              {{- template "ready-condition" $egressNat }}
              {{- $egress_rows = append $egress_rows (dict
                "_key" (mustToJson $egress_item)
                "egress_item" $egress_item
                "egressSubnet" $egressSubnet
                "egressRouting" $egressRouting
                "egressAddress" $egressAddress
                "egressNat" $egressNat) }}
            {{- end }}

            {{- /* A row for each zones_item */}}
            {{- $zones_rows := list }}
            {{- $v2 := int $spec.zones }}
            {{- if or (lt $v2 0) (gt $v2 10000) }}{{ fail (printf "range takes a count from 0 to 10000, and got %d." $v2) }}{{ end }}
            {{- range $zones_item := until $v2 }}

              {{- /* What the cluster holds */}}
              {{- if eq $zones_item nil }}{{ fail "An item of zones has no key." }}{{ end }}
              {{- $zonesTable := dict "request" $request "key" (printf "zones/%s/table" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesTable }}
              {{- $zonesSubnet := dict "request" $request "key" (printf "zones/%s/subnet" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesSubnet }}
              {{- $zonesRouting := dict "request" $request "key" (printf "zones/%s/routing" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesRouting }}
              {{- $zonesRoute := dict "request" $request "key" (printf "zones/%s/route" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesRoute }}
              {{- $zones_rows = append $zones_rows (dict
                "_key" (mustToJson $zones_item)
                "zones_item" $zones_item
                "zonesTable" $zonesTable
                "zonesSubnet" $zonesSubnet
                "zonesRouting" $zonesRouting
                "zonesRoute" $zonesRoute) }}
            {{- end }}

            {{- /* network */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $aws.existing nil }}{{ $existing = index $aws.existing (printf "Network/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $network_externalName := ($existing.ids).network }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "network"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "VPC"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $network_externalName))
              "spec" (dict
                "forProvider" (dict
                  "cidrBlock" $spec.cidr
                  "enableDnsHostnames" true
                  "enableDnsSupport" true
                  "region" $aws.region
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- $plan = append $plan (dict "self" $network "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* gateway */}}
            {{- $waitsFor = list }}
            {{- $gateway_externalName := ($existing.ids).gateway }}
            {{- $gateway_vpcId := $absent }}
            {{- $gateway_vpcId_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $gateway_vpcId_read $blank) }}
              {{- $gateway_vpcId = $gateway_vpcId_read }}
            {{- else }}
              {{- $gateway_vpcId = (($gateway.resource.spec).forProvider).vpcId }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "InternetGateway"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $gateway_externalName))
              "spec" (dict
                "forProvider" (dict
                  "region" $aws.region
                  "tags" $tags
                  "vpcId" $gateway_vpcId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $gateway "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* table */}}
            {{- $waitsFor = list }}
            {{- $table_externalName := $absent }}
            {{- if ne $existing.ids nil }}{{ $table_externalName = index $existing.ids "table" }}{{ end }}
            {{- $table_vpcId := $absent }}
            {{- $table_vpcId_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $table_vpcId_read $blank) }}
              {{- $table_vpcId = $table_vpcId_read }}
            {{- else }}
              {{- $table_vpcId = (($table.resource.spec).forProvider).vpcId }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "RouteTable"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $table_externalName))
              "spec" (dict
                "forProvider" (dict
                  "region" $aws.region
                  "tags" $tags
                  "vpcId" $table_vpcId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $table "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* route */}}
            {{- $waitsFor = list }}
            {{- $route_gatewayId := $absent }}
            {{- $route_gatewayId_read := (($gateway.resource.status).atProvider).id }}
            {{- if not (has $route_gatewayId_read $blank) }}
              {{- $route_gatewayId = $route_gatewayId_read }}
            {{- else }}
              {{- $route_gatewayId = (($route.resource.spec).forProvider).gatewayId }}
              {{- $waitsFor = append $waitsFor $gateway.key }}
            {{- end }}
            {{- $route_routeTableId := $absent }}
            {{- $route_routeTableId_read := (($table.resource.status).atProvider).id }}
            {{- if not (has $route_routeTableId_read $blank) }}
              {{- $route_routeTableId = $route_routeTableId_read }}
            {{- else }}
              {{- $route_routeTableId = (($route.resource.spec).forProvider).routeTableId }}
              {{- $waitsFor = append $waitsFor $table.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
              "kind" "Route"
              "spec" (dict
                "forProvider" (dict
                  "destinationCidrBlock" "0.0.0.0/0"
                  "gatewayId" $route_gatewayId
                  "region" $aws.region
                  "routeTableId" $route_routeTableId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $route "desired" $desired "waitsFor" $waitsFor "uses" (list $gateway $table)) }}

            {{- /* For each egress_row */}}
            {{- range $egress_row := $egress_rows }}

              {{- /* egressSubnet */}}
              {{- $waitsFor = list }}
              {{- $egressSubnet_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $egressSubnet_externalName = index $existing.ids (printf "%ssubnet" (printf "egress/%s/" (mustToJson $egress_row.egress_item))) }}{{ end }}
              {{- $egressSubnet_availabilityZone := int64 $egress_row.egress_item }}
              {{- $egressSubnet_availabilityZone2 := $absent }}
              {{- range $egressSubnet_availabilityZone_key, $egressSubnet_availabilityZone_value := ternary $aws.availabilityZones (list
                (printf "%sa" $aws.region)
                (printf "%sb" $aws.region)
                (printf "%sc" $aws.region)) (ne $aws.availabilityZones nil) }}
                {{- if eq $egressSubnet_availabilityZone_key $egressSubnet_availabilityZone }}{{ $egressSubnet_availabilityZone2 = $egressSubnet_availabilityZone_value }}{{ end }}
              {{- end }}
              {{- if eq $egressSubnet_availabilityZone2 nil }}{{ fail "The EnvironmentConfig aws has too few availabilityZones." }}{{ end }}
              {{- $egressSubnet_cidrBlock := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 3) }}
              {{- template "cidrSubnet" $egressSubnet_cidrBlock }}
              {{- $egressSubnet_cidrBlock2 := dict "block" $egressSubnet_cidrBlock.subnet "bits" (int64 2) "number" (int64 $egress_row.egress_item) }}
              {{- template "cidrSubnet" $egressSubnet_cidrBlock2 }}
              {{- $egressSubnet_vpcId := $absent }}
              {{- $egressSubnet_vpcId_read := (($network.resource.status).atProvider).id }}
              {{- if not (has $egressSubnet_vpcId_read $blank) }}
                {{- $egressSubnet_vpcId = $egressSubnet_vpcId_read }}
              {{- else }}
                {{- $egressSubnet_vpcId = (($egress_row.egressSubnet.resource.spec).forProvider).vpcId }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "Subnet"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $egressSubnet_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "availabilityZone" $egressSubnet_availabilityZone2
                    "cidrBlock" $egressSubnet_cidrBlock2.subnet
                    "mapPublicIpOnLaunch" false
                    "region" $aws.region
                    "tags" $tags
                    "vpcId" $egressSubnet_vpcId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $egress_row.egressSubnet "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

              {{- /* egressRouting */}}
              {{- $waitsFor = list }}
              {{- $egressRouting_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $egressRouting_externalName = index $existing.ids (printf "%srouting" (printf "egress/%s/" (mustToJson $egress_row.egress_item))) }}{{ end }}
              {{- $egressRouting_routeTableId := $absent }}
              {{- $egressRouting_routeTableId_read := (($table.resource.status).atProvider).id }}
              {{- if not (has $egressRouting_routeTableId_read $blank) }}
                {{- $egressRouting_routeTableId = $egressRouting_routeTableId_read }}
              {{- else }}
                {{- $egressRouting_routeTableId = (($egress_row.egressRouting.resource.spec).forProvider).routeTableId }}
                {{- $waitsFor = append $waitsFor $table.key }}
              {{- end }}
              {{- $egressRouting_subnetId := $absent }}
              {{- $egressRouting_subnetId_read := (($egress_row.egressSubnet.resource.status).atProvider).id }}
              {{- if not (has $egressRouting_subnetId_read $blank) }}
                {{- $egressRouting_subnetId = $egressRouting_subnetId_read }}
              {{- else }}
                {{- $egressRouting_subnetId = (($egress_row.egressRouting.resource.spec).forProvider).subnetId }}
                {{- $waitsFor = append $waitsFor $egress_row.egressSubnet.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "RouteTableAssociation"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $egressRouting_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "region" $aws.region
                    "routeTableId" $egressRouting_routeTableId
                    "subnetId" $egressRouting_subnetId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $egress_row.egressRouting "desired" $desired "waitsFor" $waitsFor "uses" (list $table $egress_row.egressSubnet)) }}

              {{- /* egressAddress */}}
              {{- $waitsFor = list }}
              {{- $egressAddress_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $egressAddress_externalName = index $existing.ids (printf "%saddress" (printf "egress/%s/" (mustToJson $egress_row.egress_item))) }}{{ end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "EIP"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $egressAddress_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "domain" "vpc"
                    "region" $aws.region
                    "tags" $tags)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- $plan = append $plan (dict "self" $egress_row.egressAddress "desired" $desired "waitsFor" $waitsFor) }}

              {{- /* egressNat */}}
              {{- $waitsFor = list }}
              {{- if not $route.ready }}{{ $waitsFor = append $waitsFor $route.key }}{{ end }}
              {{- if not $egress_row.egressRouting.ready }}{{ $waitsFor = append $waitsFor $egress_row.egressRouting.key }}{{ end }}
              {{- $egressNat_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $egressNat_externalName = index $existing.ids (printf "%snat" (printf "egress/%s/" (mustToJson $egress_row.egress_item))) }}{{ end }}
              {{- $egressNat_allocationId := $absent }}
              {{- $egressNat_allocationId_read := (($egress_row.egressAddress.resource.status).atProvider).id }}
              {{- if not (has $egressNat_allocationId_read $blank) }}
                {{- $egressNat_allocationId = $egressNat_allocationId_read }}
              {{- else }}
                {{- $egressNat_allocationId = (($egress_row.egressNat.resource.spec).forProvider).allocationId }}
                {{- $waitsFor = append $waitsFor $egress_row.egressAddress.key }}
              {{- end }}
              {{- $egressNat_subnetId := $absent }}
              {{- $egressNat_subnetId_read := (($egress_row.egressSubnet.resource.status).atProvider).id }}
              {{- if not (has $egressNat_subnetId_read $blank) }}
                {{- $egressNat_subnetId = $egressNat_subnetId_read }}
              {{- else }}
                {{- $egressNat_subnetId = (($egress_row.egressNat.resource.spec).forProvider).subnetId }}
                {{- $waitsFor = append $waitsFor $egress_row.egressSubnet.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "NATGateway"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $egressNat_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "allocationId" $egressNat_allocationId
                    "region" $aws.region
                    "subnetId" $egressNat_subnetId
                    "tags" $tags)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $egress_row.egressNat "desired" $desired "waitsFor" $waitsFor "uses" (list
                $route
                $egress_row.egressSubnet
                $egress_row.egressRouting
                $egress_row.egressAddress)) }}
            {{- end }}

            {{- /* For each zones_row */}}
            {{- range $zones_row := $zones_rows }}

              {{- /* zonesTable */}}
              {{- $waitsFor = list }}
              {{- $zonesTable_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $zonesTable_externalName = index $existing.ids (printf "%stable" (printf "zones/%s/" (mustToJson $zones_row.zones_item))) }}{{ end }}
              {{- $zonesTable_vpcId := $absent }}
              {{- $zonesTable_vpcId_read := (($network.resource.status).atProvider).id }}
              {{- if not (has $zonesTable_vpcId_read $blank) }}
                {{- $zonesTable_vpcId = $zonesTable_vpcId_read }}
              {{- else }}
                {{- $zonesTable_vpcId = (($zones_row.zonesTable.resource.spec).forProvider).vpcId }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "RouteTable"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $zonesTable_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "region" $aws.region
                    "tags" $tags
                    "vpcId" $zonesTable_vpcId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesTable "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

              {{- /* zonesSubnet */}}
              {{- $waitsFor = list }}
              {{- $zonesSubnet_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $zonesSubnet_externalName = index $existing.ids (printf "%ssubnet" (printf "zones/%s/" (mustToJson $zones_row.zones_item))) }}{{ end }}
              {{- $zonesSubnet_availabilityZone := int64 $zones_row.zones_item }}
              {{- $zonesSubnet_availabilityZone2 := $absent }}
              {{- range $zonesSubnet_availabilityZone_key, $zonesSubnet_availabilityZone_value := ternary $aws.availabilityZones (list
                (printf "%sa" $aws.region)
                (printf "%sb" $aws.region)
                (printf "%sc" $aws.region)) (ne $aws.availabilityZones nil) }}
                {{- if eq $zonesSubnet_availabilityZone_key $zonesSubnet_availabilityZone }}{{ $zonesSubnet_availabilityZone2 = $zonesSubnet_availabilityZone_value }}{{ end }}
              {{- end }}
              {{- if eq $zonesSubnet_availabilityZone2 nil }}{{ fail "The EnvironmentConfig aws has too few availabilityZones." }}{{ end }}
              {{- $zonesSubnet_cidrBlock := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 $zones_row.zones_item) }}
              {{- template "cidrSubnet" $zonesSubnet_cidrBlock }}
              {{- $zonesSubnet_vpcId := $absent }}
              {{- $zonesSubnet_vpcId_read := (($network.resource.status).atProvider).id }}
              {{- if not (has $zonesSubnet_vpcId_read $blank) }}
                {{- $zonesSubnet_vpcId = $zonesSubnet_vpcId_read }}
              {{- else }}
                {{- $zonesSubnet_vpcId = (($zones_row.zonesSubnet.resource.spec).forProvider).vpcId }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "Subnet"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $zonesSubnet_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "availabilityZone" $zonesSubnet_availabilityZone2
                    "cidrBlock" $zonesSubnet_cidrBlock.subnet
                    "mapPublicIpOnLaunch" false
                    "region" $aws.region
                    "tags" $tags
                    "vpcId" $zonesSubnet_vpcId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesSubnet "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

              {{- /* zonesRouting */}}
              {{- $waitsFor = list }}
              {{- $zonesRouting_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $zonesRouting_externalName = index $existing.ids (printf "%srouting" (printf "zones/%s/" (mustToJson $zones_row.zones_item))) }}{{ end }}
              {{- $zonesRouting_routeTableId := $absent }}
              {{- $zonesRouting_routeTableId_read := (($zones_row.zonesTable.resource.status).atProvider).id }}
              {{- if not (has $zonesRouting_routeTableId_read $blank) }}
                {{- $zonesRouting_routeTableId = $zonesRouting_routeTableId_read }}
              {{- else }}
                {{- $zonesRouting_routeTableId = (($zones_row.zonesRouting.resource.spec).forProvider).routeTableId }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesTable.key }}
              {{- end }}
              {{- $zonesRouting_subnetId := $absent }}
              {{- $zonesRouting_subnetId_read := (($zones_row.zonesSubnet.resource.status).atProvider).id }}
              {{- if not (has $zonesRouting_subnetId_read $blank) }}
                {{- $zonesRouting_subnetId = $zonesRouting_subnetId_read }}
              {{- else }}
                {{- $zonesRouting_subnetId = (($zones_row.zonesRouting.resource.spec).forProvider).subnetId }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesSubnet.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "RouteTableAssociation"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $zonesRouting_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "region" $aws.region
                    "routeTableId" $zonesRouting_routeTableId
                    "subnetId" $zonesRouting_subnetId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesRouting "desired" $desired "waitsFor" $waitsFor "uses" (list $zones_row.zonesTable $zones_row.zonesSubnet)) }}

              {{- /* zonesRoute */}}
              {{- $waitsFor = list }}
              {{- $zonesRoute_natGatewayId := $absent }}
              {{- $zonesRoute_natGatewayId2 := ternary $zones_row.zones_item 0 (eq $spec.availability "production") }}
              {{- $zonesRoute_natGatewayId_waits := len $waitsFor }}
              {{- $zonesRoute_natGatewayId3 := mustToJson $zonesRoute_natGatewayId2 }}
              {{- $zonesRoute_natGatewayId4 := $absent }}
              {{- $zonesRoute_natGatewayId_found := false }}
              {{- range $egress_row := $egress_rows }}
                {{- if eq $egress_row._key $zonesRoute_natGatewayId3 }}
                  {{- $zonesRoute_natGatewayId_found = true }}
                  {{- $zonesRoute_natGatewayId_read := (($egress_row.egressNat.resource.status).atProvider).id }}
                  {{- if not (has $zonesRoute_natGatewayId_read $blank) }}
                    {{- $zonesRoute_natGatewayId4 = $zonesRoute_natGatewayId_read }}
                  {{- else }}
                    {{- $waitsFor = append $waitsFor $egress_row.egressNat.key }}
                  {{- end }}
                {{- end }}
              {{- end }}
              {{- if not $zonesRoute_natGatewayId_found }}{{ fail (printf "No item of %s has the key %q." "egress" $zonesRoute_natGatewayId3) }}{{ end }}
              {{- if eq (len $waitsFor) $zonesRoute_natGatewayId_waits }}
                {{- $zonesRoute_natGatewayId = $zonesRoute_natGatewayId4 }}
              {{- else }}
                {{- $zonesRoute_natGatewayId = (($zones_row.zonesRoute.resource.spec).forProvider).natGatewayId }}
              {{- end }}
              {{- $zonesRoute_routeTableId := $absent }}
              {{- $zonesRoute_routeTableId_read := (($zones_row.zonesTable.resource.status).atProvider).id }}
              {{- if not (has $zonesRoute_routeTableId_read $blank) }}
                {{- $zonesRoute_routeTableId = $zonesRoute_routeTableId_read }}
              {{- else }}
                {{- $zonesRoute_routeTableId = (($zones_row.zonesRoute.resource.spec).forProvider).routeTableId }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesTable.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "ec2.aws.m.upbound.io/v1beta1"
                "kind" "Route"
                "spec" (dict
                  "forProvider" (dict
                    "destinationCidrBlock" "0.0.0.0/0"
                    "natGatewayId" $zonesRoute_natGatewayId
                    "region" $aws.region
                    "routeTableId" $zonesRoute_routeTableId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $zonesRoute_uses := dict }}
              {{- $_ := set $zonesRoute_uses $zones_row.zonesTable.key $zones_row.zonesTable }}
              {{- $zonesRoute_uses2 := mustToJson (ternary $zones_row.zones_item 0 (eq $spec.availability "production")) }}
              {{- range $egress_row := $egress_rows }}
                {{- if eq $egress_row._key $zonesRoute_uses2 }}{{ $_ := set $zonesRoute_uses $egress_row.egressNat.key $egress_row.egressNat }}{{ end }}
              {{- end }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesRoute "desired" $desired "waitsFor" $waitsFor "uses" $zonesRoute_uses) }}
            {{- end }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($network.resource.status).atProvider).id }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $status_privateSubnetIds := $absent }}
            {{- $status_privateSubnetIds_waits := len $waitsFor }}
            {{- $status_privateSubnetIds2 := list }}
            {{- range $zones_row := $zones_rows }}
              {{- $status_privateSubnetIds_read := (($zones_row.zonesSubnet.resource.status).atProvider).id }}
              {{- if not (has $status_privateSubnetIds_read $blank) }}
                {{- $status_privateSubnetIds2 = append $status_privateSubnetIds2 $status_privateSubnetIds_read }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesSubnet.key }}
              {{- end }}
            {{- end }}
            {{- if eq (len $waitsFor) $status_privateSubnetIds_waits }}
              {{- $status_privateSubnetIds = $status_privateSubnetIds2 }}
            {{- else }}
              {{- $status_privateSubnetIds = ($xr.status).privateSubnetIds }}
            {{- end }}
            {{- $status := dict
              "id" $status_id
              "cloud" "aws"
              "privateSubnetIds" $status_privateSubnetIds }}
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
            {{- define "cidrSubnet" }}
              {{- template "requireBlock" .block }}
              {{- $parts := splitList "/" .block }}
              {{- $length := add (atoi (last $parts)) .bits }}
              {{- if or (lt .bits 0) (gt .bits 32) (gt $length 32) }}{{ fail (printf "The prefix of %s cannot be made %d bits longer." .block .bits) }}{{ end }}
              {{- $count := 1 }}{{ range until (int .bits) }}{{ $count = mul $count 2 }}{{ end }}
              {{- if or (lt .number 0) (ge .number $count) }}
                {{- fail (printf "%s has no subnet %d: its /%d subnets are numbered from 0 to %d." .block .number $length (sub $count 1)) }}
              {{- end }}
              {{- $size := 1 }}{{ range until (int (sub 32 $length)) }}{{ $size = mul $size 2 }}{{ end }}
              {{- $address := 0 }}{{ range splitList "." (first $parts) }}{{ $address = add (mul $address 256) (atoi .) }}{{ end }}
              {{- $start := add (sub $address (mod $address (mul $size $count))) (mul .number $size) }}
              {{- $_ := set . "subnet" (printf "%d.%d.%d.%d/%d" (div $start 16777216) (mod (div $start 65536) 256) (mod (div $start 256) 256) (mod $start 256) $length) }}
            {{- end }}
            {{- define "requireBlock" }}
              {{- if not (regexMatch "^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])[.]){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])/(3[0-2]|[12]?[0-9])$" .) }}
                {{- fail (printf "%q is not an IPv4 block such as 10.0.0.0/16." .) }}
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
  name: azure.networks.platform.example.org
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
    kind: Network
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Network" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.cidr nil }}{{ fail "The request has no spec.cidr." }}{{ end }}
            {{- if eq $spec.zones nil }}{{ fail "The request has no spec.zones." }}{{ end }}

            {{- /* An EnvironmentConfig */}}
            {{- $azure := (first (or ((or $.requiredResources dict).azure).items list)).resource }}
            {{- if not $azure }}{{ fail "The EnvironmentConfig azure does not exist." }}{{ end }}
            {{- $azure = $azure.data }}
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
            {{- template "requireText" list $azure.redisDnsZoneId "EnvironmentConfig azure: data.redisDnsZoneId" }}
            {{- template "requireText" list $azure.resourceGroup "EnvironmentConfig azure: data.resourceGroup" }}

            {{- /* What the cluster holds */}}
            {{- $network := dict "request" $request "key" "network" }}
            {{- template "ready-condition" $network }}
            {{- $address := dict "request" $request "key" "address" }}
            {{- template "ready-condition" $address }}
            {{- $nat := dict "request" $request "key" "nat" }}
            {{- template "ready-condition" $nat }}
            {{- $natAddress := dict "request" $request "key" "nat-address" }}
            {{- template "ready-condition" $natAddress }}
            {{- $postgres := dict "request" $request "key" "postgres" }}
            {{- template "ready-condition" $postgres }}
            {{- $postgresDns := dict "request" $request "key" "postgres-dns" }}
            {{- template "ready-condition" $postgresDns }}
            {{- $redisDns := dict "request" $request "key" "redis-dns" }}
            {{- template "ready-condition" $redisDns }}

            {{- /* A row for each zones_item */}}
            {{- $zones_rows := list }}
            {{- $v := int $spec.zones }}
            {{- if or (lt $v 0) (gt $v 10000) }}{{ fail (printf "range takes a count from 0 to 10000, and got %d." $v) }}{{ end }}
            {{- range $zones_item := until $v }}

              {{- /* What the cluster holds */}}
              {{- if eq $zones_item nil }}{{ fail "An item of zones has no key." }}{{ end }}
              {{- $zonesSubnet := dict "request" $request "key" (printf "zones/%s/subnet" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesSubnet }}
              {{- $zonesEgress := dict "request" $request "key" (printf "zones/%s/egress" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesEgress }}
              {{- $zones_rows = append $zones_rows (dict
                "_key" (mustToJson $zones_item)
                "zones_item" $zones_item
                "zonesSubnet" $zonesSubnet
                "zonesEgress" $zonesEgress) }}
            {{- end }}

            {{- /* network */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $azure.existing nil }}{{ $existing = index $azure.existing (printf "Network/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 51 | trimSuffix "-")
                "-"
                (list $azure.cluster "platform.example.org/Network" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "network"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "VirtualNetwork"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "addressSpace" (list $spec.cidr)
                  "location" $azure.location
                  "resourceGroupName" $azure.resourceGroup
                  "tags" $tags)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $network "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* address */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "PublicIP"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "allocationMethod" "Static"
                  "location" $azure.location
                  "resourceGroupName" $azure.resourceGroup
                  "sku" "StandardV2"
                  "tags" $tags
                  "zones" (list "1" "2" "3"))
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $address "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* nat */}}
            {{- $waitsFor = list }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "NATGateway"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "location" $azure.location
                  "resourceGroupName" $azure.resourceGroup
                  "skuName" "StandardV2"
                  "tags" $tags)
                "managementPolicies" (ternary (list "Observe" "Create" "Update") (list "Observe" "Create" "Update" "Delete") (eq $spec.availability "production"))) }}
            {{- $plan = append $plan (dict "self" $nat "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* natAddress */}}
            {{- $waitsFor = list }}
            {{- $natAddress_externalName := index (or $existing.ids dict) "nat-address" }}
            {{- $natAddress_natGatewayId := $absent }}
            {{- $natAddress_natGatewayId_read := (($nat.resource.status).atProvider).id }}
            {{- if not (has $natAddress_natGatewayId_read $blank) }}
              {{- $natAddress_natGatewayId = $natAddress_natGatewayId_read }}
            {{- else }}
              {{- $natAddress_natGatewayId = (($natAddress.resource.spec).forProvider).natGatewayId }}
              {{- $waitsFor = append $waitsFor $nat.key }}
            {{- end }}
            {{- $natAddress_publicIpAddressId := $absent }}
            {{- $natAddress_publicIpAddressId_read := (($address.resource.status).atProvider).id }}
            {{- if not (has $natAddress_publicIpAddressId_read $blank) }}
              {{- $natAddress_publicIpAddressId = $natAddress_publicIpAddressId_read }}
            {{- else }}
              {{- $natAddress_publicIpAddressId = (($natAddress.resource.spec).forProvider).publicIpAddressId }}
              {{- $waitsFor = append $waitsFor $address.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "NATGatewayPublicIPAssociation"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $natAddress_externalName))
              "spec" (dict
                "forProvider" (dict
                  "natGatewayId" $natAddress_natGatewayId
                  "publicIpAddressId" $natAddress_publicIpAddressId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $natAddress "desired" $desired "waitsFor" $waitsFor "uses" (list $address $nat)) }}

            {{- /* For each zones_row */}}
            {{- range $zones_row := $zones_rows }}

              {{- /* zonesSubnet */}}
              {{- $waitsFor = list }}
              {{- if not $network.ready }}{{ $waitsFor = append $waitsFor $network.key }}{{ end }}
              {{- $zonesSubnet_addressPrefixes := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 $zones_row.zones_item) }}
              {{- template "cidrSubnet" $zonesSubnet_addressPrefixes }}
              {{- $desired := dict
                "apiVersion" "network.azure.m.upbound.io/v1beta1"
                "kind" "Subnet"
                "metadata" (dict
                  "annotations" (dict
                    "crossplane.io/external-name" (printf "private-%s" (mustToJson $zones_row.zones_item))))
                "spec" (dict
                  "forProvider" (dict
                    "addressPrefixes" (list $zonesSubnet_addressPrefixes.subnet)
                    "defaultOutboundAccessEnabled" false
                    "resourceGroupName" $azure.resourceGroup
                    "virtualNetworkName" $name)
                  "managementPolicies" $policies) }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesSubnet "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

              {{- /* zonesEgress */}}
              {{- $waitsFor = list }}
              {{- $zonesEgress_externalName := $absent }}
              {{- if ne $existing.ids nil }}{{ $zonesEgress_externalName = index $existing.ids (printf "zones/%s/egress" (mustToJson $zones_row.zones_item)) }}{{ end }}
              {{- $zonesEgress_natGatewayId := $absent }}
              {{- $zonesEgress_natGatewayId_read := (($nat.resource.status).atProvider).id }}
              {{- if not (has $zonesEgress_natGatewayId_read $blank) }}
                {{- $zonesEgress_natGatewayId = $zonesEgress_natGatewayId_read }}
              {{- else }}
                {{- $zonesEgress_natGatewayId = (($zones_row.zonesEgress.resource.spec).forProvider).natGatewayId }}
                {{- $waitsFor = append $waitsFor $nat.key }}
              {{- end }}
              {{- $zonesEgress_subnetId := $absent }}
              {{- $zonesEgress_subnetId_read := (($zones_row.zonesSubnet.resource.status).atProvider).id }}
              {{- if not (has $zonesEgress_subnetId_read $blank) }}
                {{- $zonesEgress_subnetId = $zonesEgress_subnetId_read }}
              {{- else }}
                {{- $zonesEgress_subnetId = (($zones_row.zonesEgress.resource.spec).forProvider).subnetId }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesSubnet.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "network.azure.m.upbound.io/v1beta1"
                "kind" "SubnetNATGatewayAssociation"
                "metadata" (dict
                  "annotations" (dict "crossplane.io/external-name" $zonesEgress_externalName))
                "spec" (dict
                  "forProvider" (dict
                    "natGatewayId" $zonesEgress_natGatewayId
                    "subnetId" $zonesEgress_subnetId)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.metadata.annotations }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesEgress "desired" $desired "waitsFor" $waitsFor "uses" (list $nat $zones_row.zonesSubnet)) }}
            {{- end }}

            {{- /* postgres */}}
            {{- $waitsFor = list }}
            {{- if not $network.ready }}{{ $waitsFor = append $waitsFor $network.key }}{{ end }}
            {{- $postgres_addressPrefixes := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 3) }}
            {{- template "cidrSubnet" $postgres_addressPrefixes }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "Subnet"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" "postgres"))
              "spec" (dict
                "forProvider" (dict
                  "addressPrefixes" (list $postgres_addressPrefixes.subnet)
                  "delegation" (list
                    (dict
                      "name" "postgres"
                      "serviceDelegation" (dict
                        "actions" (list "Microsoft.Network/virtualNetworks/subnets/join/action")
                        "name" "Microsoft.DBforPostgreSQL/flexibleServers")))
                  "resourceGroupName" $azure.resourceGroup
                  "serviceEndpoints" (list "Microsoft.Storage")
                  "virtualNetworkName" $name)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $postgres "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* postgresDns */}}
            {{- $waitsFor = list }}
            {{- $postgresDns_privateDnsZoneName := splitList "/" $azure.postgresDnsZoneId }}
            {{- $postgresDns_privateDnsZoneName2 := first (or (and (gt (len (or $postgresDns_privateDnsZoneName list)) 8) (slice (or $postgresDns_privateDnsZoneName list) 8)) list) }}
            {{- if eq $postgresDns_privateDnsZoneName2 nil }}{{ fail "The EnvironmentConfig azure must give each DNS zone by its whole id." }}{{ end }}
            {{- $postgresDns_resourceGroupName := splitList "/" $azure.postgresDnsZoneId }}
            {{- $postgresDns_resourceGroupName2 := first (or (and (gt (len (or $postgresDns_resourceGroupName list)) 4) (slice (or $postgresDns_resourceGroupName list) 4)) list) }}
            {{- if eq $postgresDns_resourceGroupName2 nil }}{{ fail "The EnvironmentConfig azure must give each DNS zone by its whole id." }}{{ end }}
            {{- $postgresDns_virtualNetworkId := $absent }}
            {{- $postgresDns_virtualNetworkId_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $postgresDns_virtualNetworkId_read $blank) }}
              {{- $postgresDns_virtualNetworkId = $postgresDns_virtualNetworkId_read }}
            {{- else }}
              {{- $postgresDns_virtualNetworkId = (($postgresDns.resource.spec).forProvider).virtualNetworkId }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "PrivateDNSZoneVirtualNetworkLink"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "privateDnsZoneName" $postgresDns_privateDnsZoneName2
                  "registrationEnabled" false
                  "resourceGroupName" $postgresDns_resourceGroupName2
                  "tags" $tags
                  "virtualNetworkId" $postgresDns_virtualNetworkId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $postgresDns "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* redisDns */}}
            {{- $waitsFor = list }}
            {{- $redisDns_privateDnsZoneName := splitList "/" $azure.redisDnsZoneId }}
            {{- $redisDns_privateDnsZoneName2 := first (or (and (gt (len (or $redisDns_privateDnsZoneName list)) 8) (slice (or $redisDns_privateDnsZoneName list) 8)) list) }}
            {{- if eq $redisDns_privateDnsZoneName2 nil }}{{ fail "The EnvironmentConfig azure must give each DNS zone by its whole id." }}{{ end }}
            {{- $redisDns_resourceGroupName := splitList "/" $azure.redisDnsZoneId }}
            {{- $redisDns_resourceGroupName2 := first (or (and (gt (len (or $redisDns_resourceGroupName list)) 4) (slice (or $redisDns_resourceGroupName list) 4)) list) }}
            {{- if eq $redisDns_resourceGroupName2 nil }}{{ fail "The EnvironmentConfig azure must give each DNS zone by its whole id." }}{{ end }}
            {{- $redisDns_virtualNetworkId := $absent }}
            {{- $redisDns_virtualNetworkId_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $redisDns_virtualNetworkId_read $blank) }}
              {{- $redisDns_virtualNetworkId = $redisDns_virtualNetworkId_read }}
            {{- else }}
              {{- $redisDns_virtualNetworkId = (($redisDns.resource.spec).forProvider).virtualNetworkId }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "network.azure.m.upbound.io/v1beta1"
              "kind" "PrivateDNSZoneVirtualNetworkLink"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "privateDnsZoneName" $redisDns_privateDnsZoneName2
                  "registrationEnabled" false
                  "resourceGroupName" $redisDns_resourceGroupName2
                  "tags" $tags
                  "virtualNetworkId" $redisDns_virtualNetworkId)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $redisDns "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($network.resource.status).atProvider).id }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $status_privateSubnetIds := $absent }}
            {{- $status_privateSubnetIds_waits := len $waitsFor }}
            {{- $status_privateSubnetIds2 := list }}
            {{- range $zones_row := $zones_rows }}
              {{- $status_privateSubnetIds_read := (($zones_row.zonesSubnet.resource.status).atProvider).id }}
              {{- if not (has $status_privateSubnetIds_read $blank) }}
                {{- $status_privateSubnetIds2 = append $status_privateSubnetIds2 $status_privateSubnetIds_read }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesSubnet.key }}
              {{- end }}
            {{- end }}
            {{- if eq (len $waitsFor) $status_privateSubnetIds_waits }}
              {{- $status_privateSubnetIds = $status_privateSubnetIds2 }}
            {{- else }}
              {{- $status_privateSubnetIds = ($xr.status).privateSubnetIds }}
            {{- end }}
            {{- $status := dict
              "id" $status_id
              "cloud" "azure"
              "privateSubnetIds" $status_privateSubnetIds }}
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
            {{- define "cidrSubnet" }}
              {{- template "requireBlock" .block }}
              {{- $parts := splitList "/" .block }}
              {{- $length := add (atoi (last $parts)) .bits }}
              {{- if or (lt .bits 0) (gt .bits 32) (gt $length 32) }}{{ fail (printf "The prefix of %s cannot be made %d bits longer." .block .bits) }}{{ end }}
              {{- $count := 1 }}{{ range until (int .bits) }}{{ $count = mul $count 2 }}{{ end }}
              {{- if or (lt .number 0) (ge .number $count) }}
                {{- fail (printf "%s has no subnet %d: its /%d subnets are numbered from 0 to %d." .block .number $length (sub $count 1)) }}
              {{- end }}
              {{- $size := 1 }}{{ range until (int (sub 32 $length)) }}{{ $size = mul $size 2 }}{{ end }}
              {{- $address := 0 }}{{ range splitList "." (first $parts) }}{{ $address = add (mul $address 256) (atoi .) }}{{ end }}
              {{- $start := add (sub $address (mod $address (mul $size $count))) (mul .number $size) }}
              {{- $_ := set . "subnet" (printf "%d.%d.%d.%d/%d" (div $start 16777216) (mod (div $start 65536) 256) (mod (div $start 256) 256) (mod $start 256) $length) }}
            {{- end }}
            {{- define "requireBlock" }}
              {{- if not (regexMatch "^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])[.]){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])/(3[0-2]|[12]?[0-9])$" .) }}
                {{- fail (printf "%q is not an IPv4 block such as 10.0.0.0/16." .) }}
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
  name: gcp.networks.platform.example.org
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
    kind: Network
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
            {{- $request := dict "name" $xr.metadata.name "id" (printf "%s/%s/%s" "platform.example.org/Network" (or $xr.metadata.namespace "") $xr.metadata.name)
              "observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list }}
            {{- if eq $spec.availability nil }}{{ fail "The request has no spec.availability." }}{{ end }}
            {{- if not (has $spec.availability (list "development" "standard" "production")) }}{{ fail (printf "No case matches %s = %q." "spec.availability" $spec.availability) }}{{ end }}
            {{- if eq $spec.cidr nil }}{{ fail "The request has no spec.cidr." }}{{ end }}
            {{- if eq $spec.zones nil }}{{ fail "The request has no spec.zones." }}{{ end }}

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
            {{- template "requireText" list $gcp.project "EnvironmentConfig gcp: data.project" }}
            {{- template "requireText" list $gcp.region "EnvironmentConfig gcp: data.region" }}

            {{- /* What the cluster holds */}}
            {{- $network := dict "request" $request "key" "network" }}
            {{- template "ready-condition" $network }}
            {{- $router := dict "request" $request "key" "router" }}
            {{- template "ready-condition" $router }}
            {{- $nat := dict "request" $request "key" "nat" }}
            {{- template "ready-condition" $nat }}
            {{- $services := dict "request" $request "key" "services" }}
            {{- template "ready-condition" $services }}
            {{- $peering := dict "request" $request "key" "peering" }}
            {{- template "ready-condition" $peering }}

            {{- /* A row for each zones_item */}}
            {{- $zones_rows := list }}
            {{- $v := int $spec.zones }}
            {{- if or (lt $v 0) (gt $v 10000) }}{{ fail (printf "range takes a count from 0 to 10000, and got %d." $v) }}{{ end }}
            {{- range $zones_item := until $v }}

              {{- /* What the cluster holds */}}
              {{- if eq $zones_item nil }}{{ fail "An item of zones has no key." }}{{ end }}
              {{- $zonesSubnet := dict "request" $request "key" (printf "zones/%s/subnet" (mustToJson $zones_item)) }}
              {{- template "ready-condition" $zonesSubnet }}
              {{- $zones_rows = append $zones_rows (dict
                "_key" (mustToJson $zones_item)
                "zones_item" $zones_item
                "zonesSubnet" $zonesSubnet) }}
            {{- end }}

            {{- /* network */}}
            {{- $waitsFor = list }}
            {{- $existing := $absent }}
            {{- if ne $gcp.existing nil }}{{ $existing = index $gcp.existing (printf "Network/%s/%s" ($xr.metadata).namespace ($xr.metadata).name) }}{{ end }}
            {{- $name := $absent }}
            {{- if ne $existing.name nil }}
              {{- $name = $existing.name }}
            {{- else }}
              {{- $cloudName := print
                (regexReplaceAll "[^a-z0-9]+" (lower (printf "af-%s-%s" ($xr.metadata).namespace ($xr.metadata).name)) "-" | trunc 48 | trimSuffix "-")
                "-"
                (list $gcp.cluster "platform.example.org/Network" ($xr.metadata).namespace ($xr.metadata).name "" | mustToJson | sha256sum | trunc 12) }}
              {{- $name = $cloudName }}
            {{- end }}
            {{- $policies := ternary (list "Observe" "Create" "Update" "LateInitialize") (list "*") (eq $spec.availability "production") }}
            {{- $desired := dict
              "apiVersion" "compute.gcp.m.upbound.io/v1beta1"
              "kind" "Network"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "autoCreateSubnetworks" false
                  "project" $gcp.project)
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $network "desired" $desired "waitsFor" $waitsFor) }}

            {{- /* For each zones_row */}}
            {{- range $zones_row := $zones_rows }}

              {{- /* zonesSubnet */}}
              {{- $waitsFor = list }}
              {{- $zonesSubnet_ipCidrRange := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 $zones_row.zones_item) }}
              {{- template "cidrSubnet" $zonesSubnet_ipCidrRange }}
              {{- $zonesSubnet_network := $absent }}
              {{- $zonesSubnet_network_read := (($network.resource.status).atProvider).id }}
              {{- if not (has $zonesSubnet_network_read $blank) }}
                {{- $zonesSubnet_network = $zonesSubnet_network_read }}
              {{- else }}
                {{- $zonesSubnet_network = (($zones_row.zonesSubnet.resource.spec).forProvider).network }}
                {{- $waitsFor = append $waitsFor $network.key }}
              {{- end }}
              {{- $desired := dict
                "apiVersion" "compute.gcp.m.upbound.io/v1beta1"
                "kind" "Subnetwork"
                "metadata" (dict
                  "annotations" (dict
                    "crossplane.io/external-name" (printf "%s-%s" $name (mustToJson $zones_row.zones_item))))
                "spec" (dict
                  "forProvider" (dict
                    "ipCidrRange" $zonesSubnet_ipCidrRange.subnet
                    "network" $zonesSubnet_network
                    "privateIpGoogleAccess" true
                    "project" $gcp.project
                    "region" $gcp.region)
                  "managementPolicies" $policies) }}
              {{- template "omitAbsent" $desired.spec.forProvider }}
              {{- $plan = append $plan (dict "self" $zones_row.zonesSubnet "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}
            {{- end }}

            {{- /* router */}}
            {{- $waitsFor = list }}
            {{- $router_network := $absent }}
            {{- $router_network_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $router_network_read $blank) }}
              {{- $router_network = $router_network_read }}
            {{- else }}
              {{- $router_network = (($router.resource.spec).forProvider).network }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "compute.gcp.m.upbound.io/v1beta1"
              "kind" "Router"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "network" $router_network
                  "project" $gcp.project
                  "region" $gcp.region)
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $router "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* nat */}}
            {{- $waitsFor = list }}
            {{- if not $router.ready }}{{ $waitsFor = append $waitsFor $router.key }}{{ end }}
            {{- $desired := dict
              "apiVersion" "compute.gcp.m.upbound.io/v1beta1"
              "kind" "RouterNAT"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "natIpAllocateOption" "AUTO_ONLY"
                  "project" $gcp.project
                  "region" $gcp.region
                  "router" $name
                  "sourceSubnetworkIpRangesToNat" "ALL_SUBNETWORKS_ALL_IP_RANGES")
                "managementPolicies" $policies) }}
            {{- $plan = append $plan (dict "self" $nat "desired" $desired "waitsFor" $waitsFor "uses" (list $router)) }}

            {{- /* services */}}
            {{- $waitsFor = list }}
            {{- $services_address := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 3) }}
            {{- template "cidrSubnet" $services_address }}
            {{- $services_address2 := splitList "/" $services_address.subnet }}
            {{- $tags := dict
              "managed-by" "airframe"
              "product" "network"
              "namespace" ($xr.metadata).namespace
              "request" (replace "." "_" ($xr.metadata).name) }}
            {{- $services_network := $absent }}
            {{- $services_network_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $services_network_read $blank) }}
              {{- $services_network = $services_network_read }}
            {{- else }}
              {{- $services_network = (($services.resource.spec).forProvider).network }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $services_prefixLength := dict "block" $spec.cidr "bits" (int64 2) "number" (int64 3) }}
            {{- template "cidrSubnet" $services_prefixLength }}
            {{- template "requireBlock" $services_prefixLength.subnet }}
            {{- $desired := dict
              "apiVersion" "compute.gcp.m.upbound.io/v1beta1"
              "kind" "GlobalAddress"
              "metadata" (dict "annotations" (dict "crossplane.io/external-name" $name))
              "spec" (dict
                "forProvider" (dict
                  "address" (first (or $services_address2 list))
                  "addressType" "INTERNAL"
                  "labels" $tags
                  "network" $services_network
                  "prefixLength" (int64 (splitList "/" $services_prefixLength.subnet | last | atoi))
                  "project" $gcp.project
                  "purpose" "VPC_PEERING")
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $services "desired" $desired "waitsFor" $waitsFor "uses" (list $network)) }}

            {{- /* peering */}}
            {{- $waitsFor = list }}
            {{- if not $services.ready }}{{ $waitsFor = append $waitsFor $services.key }}{{ end }}
            {{- $peering_externalName := ($existing.ids).peering }}
            {{- $peering_network := $absent }}
            {{- $peering_network_read := (($network.resource.status).atProvider).id }}
            {{- if not (has $peering_network_read $blank) }}
              {{- $peering_network = $peering_network_read }}
            {{- else }}
              {{- $peering_network = (($peering.resource.spec).forProvider).network }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $desired := dict
              "apiVersion" "servicenetworking.gcp.m.upbound.io/v1beta1"
              "kind" "Connection"
              "metadata" (dict
                "annotations" (dict "crossplane.io/external-name" $peering_externalName))
              "spec" (dict
                "forProvider" (dict
                  "network" $peering_network
                  "reservedPeeringRanges" (list $name)
                  "service" "servicenetworking.googleapis.com")
                "managementPolicies" $policies) }}
            {{- template "omitAbsent" $desired.metadata.annotations }}
            {{- template "omitAbsent" $desired.spec.forProvider }}
            {{- $plan = append $plan (dict "self" $peering "desired" $desired "waitsFor" $waitsFor "uses" (list $network $services)) }}

            {{- /* The status of the request */}}
            {{- $waitsFor = list }}
            {{- $status_id := $absent }}
            {{- $status_id_read := (($network.resource.status).atProvider).id }}
            {{- if ne $status_id_read nil }}
              {{- $status_id = $status_id_read }}
            {{- else }}
              {{- $status_id = ($xr.status).id }}
              {{- $waitsFor = append $waitsFor $network.key }}
            {{- end }}
            {{- $status_privateSubnetIds := $absent }}
            {{- $status_privateSubnetIds_waits := len $waitsFor }}
            {{- $status_privateSubnetIds2 := list }}
            {{- range $zones_row := $zones_rows }}
              {{- $status_privateSubnetIds_read := (($zones_row.zonesSubnet.resource.status).atProvider).id }}
              {{- if not (has $status_privateSubnetIds_read $blank) }}
                {{- $status_privateSubnetIds2 = append $status_privateSubnetIds2 $status_privateSubnetIds_read }}
              {{- else }}
                {{- $waitsFor = append $waitsFor $zones_row.zonesSubnet.key }}
              {{- end }}
            {{- end }}
            {{- if eq (len $waitsFor) $status_privateSubnetIds_waits }}
              {{- $status_privateSubnetIds = $status_privateSubnetIds2 }}
            {{- else }}
              {{- $status_privateSubnetIds = ($xr.status).privateSubnetIds }}
            {{- end }}
            {{- $status := dict
              "id" $status_id
              "cloud" "gcp"
              "privateSubnetIds" $status_privateSubnetIds }}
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
            {{- define "cidrSubnet" }}
              {{- template "requireBlock" .block }}
              {{- $parts := splitList "/" .block }}
              {{- $length := add (atoi (last $parts)) .bits }}
              {{- if or (lt .bits 0) (gt .bits 32) (gt $length 32) }}{{ fail (printf "The prefix of %s cannot be made %d bits longer." .block .bits) }}{{ end }}
              {{- $count := 1 }}{{ range until (int .bits) }}{{ $count = mul $count 2 }}{{ end }}
              {{- if or (lt .number 0) (ge .number $count) }}
                {{- fail (printf "%s has no subnet %d: its /%d subnets are numbered from 0 to %d." .block .number $length (sub $count 1)) }}
              {{- end }}
              {{- $size := 1 }}{{ range until (int (sub 32 $length)) }}{{ $size = mul $size 2 }}{{ end }}
              {{- $address := 0 }}{{ range splitList "." (first $parts) }}{{ $address = add (mul $address 256) (atoi .) }}{{ end }}
              {{- $start := add (sub $address (mod $address (mul $size $count))) (mul .number $size) }}
              {{- $_ := set . "subnet" (printf "%d.%d.%d.%d/%d" (div $start 16777216) (mod (div $start 65536) 256) (mod (div $start 256) 256) (mod $start 256) $length) }}
            {{- end }}
            {{- define "requireBlock" }}
              {{- if not (regexMatch "^((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])[.]){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])/(3[0-2]|[12]?[0-9])$" .) }}
                {{- fail (printf "%q is not an IPv4 block such as 10.0.0.0/16." .) }}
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

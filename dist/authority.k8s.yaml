apiVersion: rbac.authorization.k8s.io/v1 # Airframe writes authority: edit the TypeScript, not this file.
kind: ClusterRole
metadata:
  name: airframe-curator
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
rules:
  - apiGroups:
      - apiextensions.crossplane.io
    resources:
      - compositeresourcedefinitions
      - compositions
      - environmentconfigs
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
  - apiGroups:
      - apiextensions.crossplane.io
    resources:
      - compositionrevisions
      - managedresourceactivationpolicies
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - authorization.azure.m.upbound.io
    resources:
      - managementlocks
      - roleassignments
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - cache.azure.m.upbound.io
    resources:
      - managedredis
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - cloudwatch.aws.m.upbound.io
    resources:
      - metricalarms
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - compute.gcp.m.upbound.io
    resources:
      - globaladdresses
      - networks
      - routernats
      - routers
      - subnetworks
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - dbforpostgresql.azure.m.upbound.io
    resources:
      - flexibleserverdatabases
      - flexibleservers
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ec2.aws.m.upbound.io
    resources:
      - eips
      - internetgateways
      - natgateways
      - routes
      - routetableassociations
      - routetables
      - securitygroupingressrules
      - securitygroups
      - subnets
      - vpcs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - elasticache.aws.m.upbound.io
    resources:
      - replicationgroups
      - subnetgroups
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - insights.azure.m.upbound.io
    resources:
      - monitormetricalerts
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - kubernetes.m.crossplane.io
    resources:
      - objects
      - providerconfigs
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - monitoring.gcp.m.upbound.io
    resources:
      - alertpolicies
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - network.azure.m.upbound.io
    resources:
      - natgatewaypublicipassociations
      - natgateways
      - privatednszonevirtualnetworklinks
      - privateendpoints
      - publicips
      - subnetnatgatewayassociations
      - subnets
      - virtualnetworks
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - opentofu.m.upbound.io
    resources:
      - workspaces
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - pkg.crossplane.io
    resources:
      - functionrevisions
      - functions
      - providerrevisions
      - providers
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.example.org
    resources:
      - buckets
      - caches
      - clusters
      - databases
      - networks
      - queues
      - webservices
      - workloads
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - protection.crossplane.io
    resources:
      - usages
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - pubsub.gcp.m.upbound.io
    resources:
      - subscriptioniammembers
      - subscriptions
      - topiciammembers
      - topics
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - rds.aws.m.upbound.io
    resources:
      - instances
      - parametergroups
      - subnetgroups
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - redis.gcp.m.upbound.io
    resources:
      - instances
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - s3.aws.m.upbound.io
    resources:
      - bucketlifecycleconfigurations
      - bucketpolicies
      - bucketpublicaccessblocks
      - buckets
      - bucketserversideencryptionconfigurations
      - bucketversionings
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - servicebus.azure.m.upbound.io
    resources:
      - queues
      - servicebusnamespaces
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - servicenetworking.gcp.m.upbound.io
    resources:
      - connections
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - sql.gcp.m.upbound.io
    resources:
      - databaseinstances
      - databases
      - users
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - sqs.aws.m.upbound.io
    resources:
      - queuepolicies
      - queues
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - storage.azure.m.upbound.io
    resources:
      - accounts
      - containers
      - managementpolicies
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - storage.gcp.m.upbound.io
    resources:
      - bucketiammembers
      - buckets
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: airframe-requester
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
rules:
  - apiGroups:
      - platform.example.org
    resources:
      - buckets
      - caches
      - clusters
      - databases
      - networks
      - queues
      - webservices
      - workloads
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: airframe-viewer
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
rules:
  - apiGroups:
      - platform.example.org
    resources:
      - buckets
      - caches
      - clusters
      - databases
      - networks
      - queues
      - webservices
      - workloads
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: airframe-curators
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: airframe-curator
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: platform-team
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: airframe-viewers
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: airframe-viewer
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: auditors
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: airframe-break-glass
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: airframe-requester
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: platform-break-glass
---
apiVersion: v1
kind: Namespace
metadata:
  name: maps
  labels:
    airframe/team: maps
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
---
apiVersion: v1
kind: Namespace
metadata:
  name: maps-sandbox
  labels:
    platform.example.org/tier: sandbox
    airframe/team: maps
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-git-only
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - buckets
          - buckets/scale
          - buckets/status
          - caches
          - caches/scale
          - caches/status
          - clusters
          - clusters/scale
          - clusters/status
          - databases
          - databases/scale
          - databases/status
          - networks
          - networks/scale
          - networks/status
          - queues
          - queues/scale
          - queues/status
          - webservices
          - webservices/scale
          - webservices/status
          - workloads
          - workloads/scale
          - workloads/status
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager","system:serviceaccount:kube-system:namespace-controller"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  validations:
    - expression: request.userInfo.username in ["system:serviceaccount:argocd:argocd-application-controller"]
      message: Only Argo CD writes requests. Make this change in Git.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-git-only
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-git-only
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - networks
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Network cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Network."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["aws.networks.platform.example.org","azure.networks.platform.example.org","gcp.networks.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["aws","azure","gcp"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: aws, azure, gcp."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Network is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.networks.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - databases
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Database cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Database."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["aws.databases.platform.example.org","azure.databases.platform.example.org","gcp.databases.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["aws","azure","gcp"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: aws, azure, gcp."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Database is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.databases.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - buckets
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Bucket cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Bucket."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["aws.buckets.platform.example.org","azure.buckets.platform.example.org","gcp.buckets.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["aws","azure","gcp"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: aws, azure, gcp."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Bucket is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.buckets.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - caches
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Cache cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Cache."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["aws.caches.platform.example.org","azure.caches.platform.example.org","gcp.caches.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["aws","azure","gcp"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: aws, azure, gcp."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Cache is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.caches.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - queues
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Queue cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Queue."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["aws.queues.platform.example.org","azure.queues.platform.example.org","gcp.queues.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["aws","azure","gcp"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: aws, azure, gcp."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Queue is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.queues.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - clusters
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Cluster cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Cluster."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["opentofu.clusters.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["opentofu"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: opentofu."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Cluster is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.clusters.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.workloads.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - workloads
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live Workload cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new Workload."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["remote.workloads.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["remote"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: remote."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a Workload is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.workloads.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.workloads.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-variant.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - webservices
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !(request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane"] ||
        request.userInfo.?groups.orValue([]).exists(group, group in ["platform-break-glass"]))
  variables:
    - name: now
      expression: dyn(object).?spec.?crossplane.orValue({})
    - name: before
      expression: "oldObject == null ? {} : dyn(oldObject).?spec.?crossplane.orValue({})"
  validations:
    - expression: |-
        !has(variables.before.compositionRef) ||
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector)
      message: "A live WebService cannot move to another variant: that would delete its resources. Leave spec.crossplane.compositionRef and compositionSelector as they are, and request a new WebService."
    - expression: |-
        (variables.now.?compositionRef == variables.before.?compositionRef && variables.now.?compositionSelector == variables.before.?compositionSelector) ||
        ((!has(variables.now.compositionRef) || variables.now.compositionRef.name in ["kubernetes.webservices.platform.example.org"]) &&
        (!has(variables.now.compositionSelector) || variables.now.compositionSelector.?matchLabels[?"airframe/variant"].orValue("") in ["kubernetes"]))
      message: "Choose a variant by the label airframe/variant in spec.crossplane.compositionSelector.matchLabels: kubernetes."
    - expression: variables.now.?compositionRevisionRef == variables.before.?compositionRevisionRef && variables.now.?resourceRefs == variables.before.?resourceRefs
      message: Only Crossplane writes spec.crossplane.compositionRevisionRef and resourceRefs.
    - expression: |-
        variables.now.?compositionRevisionSelector == variables.before.?compositionRevisionSelector &&
        variables.now.?compositionUpdatePolicy.orValue("Automatic") == variables.before.?compositionUpdatePolicy.orValue("Automatic")
      message: The platform decides when a WebService is updated, and its airframe/channel. Leave spec.crossplane.compositionRevisionSelector and compositionUpdatePolicy to it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-variant.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-variant.webservices.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - networks
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Network is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Network is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Network is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.networks.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Network
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Network. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Network, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.networks.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.networks.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - databases
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Database is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Database is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Database is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.databases.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Database
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Database. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Database, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.databases.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.databases.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - buckets
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Bucket is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Bucket is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Bucket is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.buckets.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Bucket
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Bucket. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Bucket, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.buckets.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.buckets.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - caches
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Cache is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Cache is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Cache is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.caches.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Cache
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Cache. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Cache, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.caches.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.caches.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - queues
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Queue is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Queue is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Queue is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.queues.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Queue
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Queue. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Queue, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.queues.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.queues.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - clusters
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This Cluster is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This Cluster is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This Cluster is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.clusters.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: Cluster
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected Cluster. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected Cluster, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.clusters.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.clusters.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - webservices
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        scope: "*"
  matchConditions:
    - name: not-exempt
      expression: |-
        !((request.userInfo.username in ["system:serviceaccount:crossplane-system:crossplane","system:serviceaccount:kube-system:generic-garbage-collector","system:kube-controller-manager"] && size(oldObject.metadata.?ownerReferences.orValue([])) > 0) ||
        has(oldObject.metadata.deletionTimestamp))
  variables:
    - name: guarded
      expression: (dyn(oldObject).?spec[?"availability"].orValue(dyn(null)) in ["production"]) && !(oldObject.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
    - name: stays
      expression: variables.guarded && object != null && !(object.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true")
  validations:
    - expression: "!variables.guarded || object != null"
      message: 'This WebService is protected, as spec.availability is "production". It cannot be deleted. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: '!variables.stays || dyn(object).?spec[?"availability"].orValue(dyn(null)) in ["production"]'
      message: 'This WebService is protected, as spec.availability is "production". This change would end the protection. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
    - expression: "!variables.stays || object.metadata.?ownerReferences.orValue([]) == oldObject.metadata.?ownerReferences.orValue([])"
      message: 'This WebService is protected, as spec.availability is "production". Its ownerReferences cannot change. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  policyName: airframe-protect.webservices.platform.example.org
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-protect-namespace.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: platform.example.org/v1alpha1
    kind: WebService
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: airframe/team
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        apiVersions:
          - "*"
        operations:
          - DELETE
        scope: "*"
  validations:
    - expression: |-
        !(dyn(params).?spec[?"availability"].orValue(dyn(null)) in ["production"]) || params.metadata.?annotations[?"airframe/allow-deletion"].orValue("") == "true" ||
        has(params.metadata.deletionTimestamp) || size(params.metadata.?ownerReferences.orValue([])) > 0
      message: 'This namespace holds a protected WebService. First set the annotation airframe/allow-deletion: "true" on it, in a reviewed change.'
      messageExpression: '"This namespace holds a protected WebService, " + params.metadata.name + ". First set the annotation airframe/allow-deletion: \"true\" on it, in a reviewed change."'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-protect-namespace.webservices.platform.example.org
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  policyName: airframe-protect-namespace.webservices.platform.example.org
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: airframe-classes.sandbox
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchLabels:
        platform.example.org/tier: sandbox
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.example.org
        resources:
          - buckets
          - caches
          - clusters
          - databases
          - networks
          - queues
          - webservices
          - workloads
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        scope: "*"
  validations:
    - expression: |-
        !(request.kind.kind in ["Database","Bucket","Cache","Cluster","Workload","WebService"]) ||
        !dyn(object).?spec[?"size"].hasValue() ||
        string(dyn(object).?spec[?"size"].value()) in ["small"] ||
        (oldObject != null && dyn(object).?spec[?"size"] == dyn(oldObject).?spec[?"size"])
      message: In a namespace labelled platform.example.org/tier=sandbox, spec.size must be small.
    - expression: |-
        !(request.kind.kind in ["Network","Database","Bucket","Cache","Queue","Cluster","Workload","WebService"]) ||
        !dyn(object).?spec[?"availability"].hasValue() ||
        string(dyn(object).?spec[?"availability"].value()) in ["development","standard"] ||
        (oldObject != null && dyn(object).?spec[?"availability"] == dyn(oldObject).?spec[?"availability"])
      message: In a namespace labelled platform.example.org/tier=sandbox, spec.availability must be development or standard.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: airframe-classes.sandbox
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  policyName: airframe-classes.sandbox
  validationActions:
    - Deny

apiVersion: apiextensions.crossplane.io/v1alpha1 # Airframe writes packages: edit the TypeScript, not this file.
kind: ManagedResourceActivationPolicy
metadata:
  name: airframe
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  activate:
    - accounts.storage.azure.m.upbound.io
    - alertpolicies.monitoring.gcp.m.upbound.io
    - bucketiammembers.storage.gcp.m.upbound.io
    - bucketlifecycleconfigurations.s3.aws.m.upbound.io
    - bucketpolicies.s3.aws.m.upbound.io
    - bucketpublicaccessblocks.s3.aws.m.upbound.io
    - buckets.s3.aws.m.upbound.io
    - buckets.storage.gcp.m.upbound.io
    - bucketserversideencryptionconfigurations.s3.aws.m.upbound.io
    - bucketversionings.s3.aws.m.upbound.io
    - connections.servicenetworking.gcp.m.upbound.io
    - containers.storage.azure.m.upbound.io
    - databaseinstances.sql.gcp.m.upbound.io
    - databases.sql.gcp.m.upbound.io
    - eips.ec2.aws.m.upbound.io
    - flexibleserverdatabases.dbforpostgresql.azure.m.upbound.io
    - flexibleservers.dbforpostgresql.azure.m.upbound.io
    - globaladdresses.compute.gcp.m.upbound.io
    - instances.rds.aws.m.upbound.io
    - instances.redis.gcp.m.upbound.io
    - internetgateways.ec2.aws.m.upbound.io
    - managedredis.cache.azure.m.upbound.io
    - managementlocks.authorization.azure.m.upbound.io
    - managementpolicies.storage.azure.m.upbound.io
    - metricalarms.cloudwatch.aws.m.upbound.io
    - monitormetricalerts.insights.azure.m.upbound.io
    - natgatewaypublicipassociations.network.azure.m.upbound.io
    - natgateways.ec2.aws.m.upbound.io
    - natgateways.network.azure.m.upbound.io
    - networks.compute.gcp.m.upbound.io
    - objects.kubernetes.m.crossplane.io
    - parametergroups.rds.aws.m.upbound.io
    - privatednszonevirtualnetworklinks.network.azure.m.upbound.io
    - privateendpoints.network.azure.m.upbound.io
    - publicips.network.azure.m.upbound.io
    - queuepolicies.sqs.aws.m.upbound.io
    - queues.servicebus.azure.m.upbound.io
    - queues.sqs.aws.m.upbound.io
    - replicationgroups.elasticache.aws.m.upbound.io
    - roleassignments.authorization.azure.m.upbound.io
    - routernats.compute.gcp.m.upbound.io
    - routers.compute.gcp.m.upbound.io
    - routes.ec2.aws.m.upbound.io
    - routetableassociations.ec2.aws.m.upbound.io
    - routetables.ec2.aws.m.upbound.io
    - securitygroupingressrules.ec2.aws.m.upbound.io
    - securitygroups.ec2.aws.m.upbound.io
    - servicebusnamespaces.servicebus.azure.m.upbound.io
    - subnetgroups.elasticache.aws.m.upbound.io
    - subnetgroups.rds.aws.m.upbound.io
    - subnetnatgatewayassociations.network.azure.m.upbound.io
    - subnets.ec2.aws.m.upbound.io
    - subnets.network.azure.m.upbound.io
    - subnetworks.compute.gcp.m.upbound.io
    - subscriptioniammembers.pubsub.gcp.m.upbound.io
    - subscriptions.pubsub.gcp.m.upbound.io
    - topiciammembers.pubsub.gcp.m.upbound.io
    - topics.pubsub.gcp.m.upbound.io
    - users.sql.gcp.m.upbound.io
    - virtualnetworks.network.azure.m.upbound.io
    - vpcs.ec2.aws.m.upbound.io
    - workspaces.opentofu.m.upbound.io
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: airframe-compose
  labels:
    rbac.crossplane.io/aggregate-to-crossplane: "true"
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-aws
  annotations:
    argocd.argoproj.io/sync-wave: "-5"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-aws:v2.6.0
  runtimeConfigRef:
    name: provider-family-aws
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-azure
  annotations:
    argocd.argoproj.io/sync-wave: "-5"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-azure:v2.7.0
  runtimeConfigRef:
    name: provider-family-azure
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: crossplane-contrib-provider-family-gcp
  annotations:
    argocd.argoproj.io/sync-wave: "-5"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-family-gcp:v3.0.0
  runtimeConfigRef:
    name: provider-family-gcp
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-cloudwatch
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-cloudwatch:v2.6.0
  runtimeConfigRef:
    name: provider-aws-cloudwatch
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-ec2
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-ec2:v2.6.0
  runtimeConfigRef:
    name: provider-aws-ec2
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-elasticache
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-elasticache:v2.6.0
  runtimeConfigRef:
    name: provider-aws-elasticache
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-rds
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v2.6.0
  runtimeConfigRef:
    name: provider-aws-rds
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-s3
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-s3:v2.6.0
  runtimeConfigRef:
    name: provider-aws-s3
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-sqs
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-aws-sqs:v2.6.0
  runtimeConfigRef:
    name: provider-aws-sqs
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-authorization
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-authorization:v2.7.0
  runtimeConfigRef:
    name: provider-azure-authorization
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-cache
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-cache:v2.7.0
  runtimeConfigRef:
    name: provider-azure-cache
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-dbforpostgresql
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-dbforpostgresql:v2.7.0
  runtimeConfigRef:
    name: provider-azure-dbforpostgresql
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-insights
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-insights:v2.7.0
  runtimeConfigRef:
    name: provider-azure-insights
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-network
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-network:v2.7.0
  runtimeConfigRef:
    name: provider-azure-network
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-servicebus
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-servicebus:v2.7.0
  runtimeConfigRef:
    name: provider-azure-servicebus
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-azure-storage
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-azure-storage:v2.7.0
  runtimeConfigRef:
    name: provider-azure-storage
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-compute
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-compute:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-compute
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-monitoring
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-monitoring:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-monitoring
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-pubsub
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-pubsub:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-pubsub
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-redis
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-redis:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-redis
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-servicenetworking
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-servicenetworking:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-servicenetworking
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-sql
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-sql:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-sql
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gcp-storage
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-gcp-storage:v3.0.0
  runtimeConfigRef:
    name: provider-gcp-storage
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-kubernetes
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/provider-kubernetes:v1.3.1
  runtimeConfigRef:
    name: provider-kubernetes
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-opentofu
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.upbound.io/upbound/provider-opentofu:v1.1.10
  runtimeConfigRef:
    name: provider-opentofu
---
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: function-go-templating
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.13.3

apiVersion: apiextensions.crossplane.io/v1alpha1 # Airframe writes packages: edit the TypeScript, not this file.
kind: ManagedResourceActivationPolicy
metadata:
  name: airframe
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
spec:
  activate:
    - alertpolicies.monitoring.gcp.m.upbound.io
    - databaseinstances.sql.gcp.m.upbound.io
    - databases.sql.gcp.m.upbound.io
    - flexibleserverdatabases.dbforpostgresql.azure.m.upbound.io
    - flexibleservers.dbforpostgresql.azure.m.upbound.io
    - instances.rds.aws.m.upbound.io
    - managementlocks.authorization.azure.m.upbound.io
    - metricalarms.cloudwatch.aws.m.upbound.io
    - monitormetricalerts.insights.azure.m.upbound.io
    - parametergroups.rds.aws.m.upbound.io
    - securitygroupingressrules.ec2.aws.m.upbound.io
    - securitygroups.ec2.aws.m.upbound.io
    - subnetgroups.rds.aws.m.upbound.io
    - users.sql.gcp.m.upbound.io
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
kind: Function
metadata:
  name: function-go-templating
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  package: xpkg.crossplane.io/crossplane-contrib/function-go-templating:v0.12.2

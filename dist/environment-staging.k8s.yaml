apiVersion: pkg.crossplane.io/v1beta1 # Airframe writes environment-staging: edit the TypeScript, not this file.
kind: DeploymentRuntimeConfig
metadata:
  name: provider-family-aws
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-family-aws
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-family-azure
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-family-azure
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-family-gcp
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-family-gcp
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-cloudwatch
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-cloudwatch
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-ec2
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-ec2
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-elasticache
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-elasticache
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-rds
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-rds
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-s3
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-s3
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-sqs
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-aws-sqs
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/crossplane
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-authorization
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-authorization
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-cache
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-cache
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-dbforpostgresql
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-dbforpostgresql
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-insights
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-insights
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-network
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-network
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-servicebus
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-servicebus
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-azure-storage
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-azure-storage
  deploymentTemplate:
    spec:
      selector: {}
      template:
        metadata:
          labels:
            azure.workload.identity/use: "true"
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-compute
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-compute
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-monitoring
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-monitoring
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-pubsub
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-pubsub
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-redis
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-redis
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-servicenetworking
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-servicenetworking
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-sql
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-sql
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-gcp-storage
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-gcp-storage
      annotations:
        iam.gke.io/gcp-service-account: crossplane@example-staging.iam.gserviceaccount.com
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-kubernetes
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-kubernetes
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: package-runtime
              args:
                - --enable-watches
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-opentofu
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  serviceAccountTemplate:
    metadata:
      name: provider-opentofu
      annotations:
        eks.amazonaws.com/role-arn: arn:aws:iam::111111111111:role/opentofu
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          containers:
            - name: package-runtime
              args:
                - --timeout=90m
                - --max-reconcile-rate=5
---
apiVersion: aws.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
spec:
  credentials:
    source: IRSA
---
apiVersion: azure.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
spec:
  credentials:
    source: OIDCTokenFile
  clientID: 11111111-0000-0000-0000-000000000002
  tenantID: 00000000-0000-0000-0000-000000000000
  subscriptionID: 11111111-0000-0000-0000-000000000001
---
apiVersion: gcp.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
spec:
  projectID: example-staging
  credentials:
    source: InjectedIdentity
---
apiVersion: opentofu.m.upbound.io/v1beta1
kind: ClusterProviderConfig
metadata:
  name: default
  annotations:
    argocd.argoproj.io/sync-wave: "-3"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
spec:
  configuration: |
    terraform {
      backend "s3" {
        bucket = "example-staging-state"
        key = "tofu"
        region = "eu-west-1"
        use_lockfile = true
      }
    }
  pluginCache: false
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: maps.staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-2"
spec:
  sourceRepos:
    - https://git.example.org/maps/requests.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: maps
    - server: https://kubernetes.default.svc
      namespace: maps-sandbox
  namespaceResourceWhitelist:
    - group: platform.example.org
      kind: Network
    - group: platform.example.org
      kind: Database
    - group: platform.example.org
      kind: Bucket
    - group: platform.example.org
      kind: Cache
    - group: platform.example.org
      kind: Queue
    - group: platform.example.org
      kind: Cluster
    - group: platform.example.org
      kind: Workload
    - group: platform.example.org
      kind: WebService
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: maps.staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/compare-options: ServerSideDiff=false
spec:
  project: maps.staging
  destination:
    server: https://kubernetes.default.svc
    namespace: maps
  source:
    repoURL: https://git.example.org/maps/requests.git
    path: environments/staging
    targetRevision: HEAD
    directory:
      recurse: true
      include: "{*.yaml,*.yml}"
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
      allowEmpty: true
    syncOptions:
      - ServerSideApply=true
      - Delete=false
      - SkipDryRunOnMissingResource=true
      - PruneLast=true
      - ApplyOutOfSyncOnly=true
    retry:
      limit: 120
      refresh: true
      backoff:
        duration: 2s
        factor: 2
        maxDuration: 30s

apiVersion: argoproj.io/v1alpha1 # Airframe writes bootstrap-staging: edit the TypeScript, not this file.
kind: AppProject
metadata:
  name: airframe-staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  sourceRepos:
    - https://git.example.org/platform/airframe.git
  destinations:
    - server: https://kubernetes.default.svc
      namespace: "*"
  clusterResourceWhitelist:
    - group: ""
      kind: Namespace
    - group: "*"
      kind: ClusterProviderConfig
    - group: admissionregistration.k8s.io
      kind: ValidatingAdmissionPolicy
    - group: admissionregistration.k8s.io
      kind: ValidatingAdmissionPolicyBinding
    - group: apiextensions.crossplane.io
      kind: CompositeResourceDefinition
    - group: apiextensions.crossplane.io
      kind: Composition
    - group: apiextensions.crossplane.io
      kind: EnvironmentConfig
    - group: apiextensions.crossplane.io
      kind: ManagedResourceActivationPolicy
    - group: pkg.crossplane.io
      kind: DeploymentRuntimeConfig
    - group: pkg.crossplane.io
      kind: Function
    - group: pkg.crossplane.io
      kind: ImageConfig
    - group: pkg.crossplane.io
      kind: Provider
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
    - group: rbac.authorization.k8s.io
      kind: ClusterRoleBinding
  namespaceResourceWhitelist:
    - group: ""
      kind: ConfigMap
    - group: argoproj.io
      kind: AppProject
    - group: argoproj.io
      kind: Application
    - group: rbac.authorization.k8s.io
      kind: RoleBinding
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: airframe-staging.bootstrap
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: ServerSideDiff=true
spec:
  project: airframe-staging
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
      - Delete=false
    retry:
      limit: 120
      refresh: true
      backoff:
        duration: 2s
        factor: 2
        maxDuration: 30s
  source:
    repoURL: https://git.example.org/platform/airframe.git
    path: dist
    targetRevision: HEAD
    directory:
      include: bootstrap-staging.k8s.yaml
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: airframe-staging
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: ServerSideDiff=true
spec:
  project: airframe-staging
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
      - Delete=false
    retry:
      limit: 120
      refresh: true
      backoff:
        duration: 2s
        factor: 2
        maxDuration: 30s
  sources:
    - repoURL: https://git.example.org/platform/airframe.git
      path: dist
      targetRevision: main
      directory:
        include: "*.yaml"
        exclude: "{bootstrap-*,environment-*,in-team-namespaces*}"
    - repoURL: https://git.example.org/platform/airframe.git
      path: dist
      targetRevision: main
      directory:
        include: environment-staging.k8s.yaml
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: airframe-staging.team-namespaces
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    argocd.argoproj.io/compare-options: ServerSideDiff=true
spec:
  project: airframe-staging
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
      allowEmpty: true
    syncOptions:
      - ServerSideApply=true
      - Delete=false
    retry:
      limit: -1
      refresh: true
      backoff:
        duration: 2s
        factor: 2
        maxDuration: 30s
  source:
    repoURL: https://git.example.org/platform/airframe.git
    path: dist
    targetRevision: main
    directory:
      include: in-team-namespaces*.yaml

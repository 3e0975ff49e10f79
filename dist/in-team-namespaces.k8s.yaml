apiVersion: rbac.authorization.k8s.io/v1 # Airframe writes in-team-namespaces: edit the TypeScript, not this file.
kind: RoleBinding
metadata:
  name: airframe-requesters
  namespace: maps
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: airframe-requester
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: maps-developers
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: airframe-requesters
  namespace: maps-sandbox
  annotations:
    argocd.argoproj.io/sync-wave: "-6"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: airframe-requester
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: Group
    name: maps-developers

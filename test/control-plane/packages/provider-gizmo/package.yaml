# A provider with one kind and no program. A test can make it unhealthy without harm to another test.
apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-gizmo
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gizmos.parts.example.org
spec:
  group: parts.example.org
  names: { kind: Gizmo, listKind: GizmoList, plural: gizmos, singular: gizmo }
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, x-kubernetes-preserve-unknown-fields: true }
            status: { type: object, x-kubernetes-preserve-unknown-fields: true }

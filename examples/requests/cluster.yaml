apiVersion: platform.example.org/v1alpha1
kind: Cluster
metadata:
  name: edge
  namespace: maps
spec:
  size: small

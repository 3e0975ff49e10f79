apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: places
  namespace: maps
spec:
  size: small
  availability: production

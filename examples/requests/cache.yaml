apiVersion: platform.example.org/v1alpha1
kind: Cache
metadata:
  name: routes
  namespace: maps
spec:
  size: small
  availability: production

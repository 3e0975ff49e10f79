apiVersion: platform.example.org/v1alpha1
kind: WebService
metadata:
  name: routes
  namespace: maps
spec:
  image: registry.example.org/maps/routes:2.0.1
  size: small

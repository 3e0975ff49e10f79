apiVersion: platform.example.org/v1alpha1
kind: Workload
metadata:
  name: tiles
  namespace: maps
spec:
  cluster: edge
  image: registry.example.org/maps/tiles:1.4.2
  size: small
  env:
    LOG_LEVEL: info

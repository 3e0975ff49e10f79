apiVersion: platform.example.org/v1alpha1
kind: Network
metadata:
  name: main
  namespace: maps
spec:
  cidr: 10.20.0.0/16
  zones: 2
  availability: production

apiVersion: platform.example.org/v1alpha1
kind: Queue
metadata:
  name: renders
  namespace: maps
spec:
  availability: production

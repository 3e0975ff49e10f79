apiVersion: platform.example.org/v1alpha1
kind: Bucket
metadata:
  name: tiles
  namespace: maps
spec:
  availability: production
  expireAfterDays: 365

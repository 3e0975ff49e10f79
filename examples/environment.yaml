# The EnvironmentConfigs of one cluster. render, verify and diff read this file; every value in it is made up.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: aws
data:
  cluster: example
  region: eu-west-1
  vpcId: vpc-0a1b2c3d4e5f60718
  subnetIds: [subnet-0a1b2c3d4e5f60711, subnet-0a1b2c3d4e5f60722]
  clientSecurityGroupId: sg-0a1b2c3d4e5f60733
  alarmTopicArn: arn:aws:sns:eu-west-1:111122223333:alarms
  identities:
    maps: arn:aws:iam::111122223333:role/maps
  # These requests take over resources that already exist. With them, verify reaches that part of each template.
  existing:
    Bucket/maps/legacy: { name: maps-legacy }
    Cache/maps/legacy: { name: maps-legacy }
    Database/maps/legacy: { name: maps-legacy, ids: { server: db-0A1B2C3D4E5F60718 } }
    Network/maps/legacy: { name: maps-legacy, ids: { network: vpc-0a1b2c3d4e5f60799 } }
    Queue/maps/legacy: { name: maps-legacy }
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: azure
data:
  cluster: example
  subscriptionId: 00000000-0000-0000-0000-000000000000
  resourceGroup: platform
  location: westeurope
  zone: "1"
  standbyZone: "2"
  postgresSubnetId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/virtualNetworks/main/subnets/postgres
  postgresDnsZoneId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/privateDnsZones/example.postgres.database.azure.com
  endpointSubnetId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/virtualNetworks/main/subnets/endpoints
  blobDnsZoneId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/privateDnsZones/privatelink.blob.core.windows.net
  redisDnsZoneId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Network/privateDnsZones/privatelink.redis.azure.net
  actionGroupId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/platform/providers/Microsoft.Insights/actionGroups/alarms
  identities:
    maps: 00000000-0000-0000-0000-00000000000a
  existing:
    Bucket/maps/legacy: { name: mapslegacy, ids: { container: files } }
    Cache/maps/legacy: { name: maps-legacy }
    Database/maps/legacy: { name: maps-legacy }
    Network/maps/legacy: { name: maps-legacy }
    Queue/maps/legacy: { name: maps-legacy }
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: gcp
data:
  cluster: example
  project: example-platform
  projectNumber: "123456789012"
  region: europe-west1
  network: projects/example-platform/global/networks/main
  notificationChannels: [projects/example-platform/notificationChannels/1234567890]
  identities:
    maps: serviceAccount:maps@example-platform.iam.gserviceaccount.com
  existing:
    Bucket/maps/legacy: { name: maps-legacy }
    Cache/maps/legacy: { name: maps-legacy }
    Database/maps/legacy: { name: maps-legacy }
    Network/maps/legacy: { name: maps-legacy }
    Queue/maps/legacy: { name: maps-legacy }
---
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: modules
data:
  cluster: example
  region: eu-west-1
  existing:
    Cluster/maps/legacy: { name: maps-legacy, ids: { stack: legacy-stack, bootstrap: legacy-bootstrap } }

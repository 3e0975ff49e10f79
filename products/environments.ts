import { Environment } from 'cdk8s-airframe';
import { z } from 'zod';

const id = z.string().min(1);

const everyCloud = {
  cluster: id.describe('Goes into every cloud name, so that clusters cannot collide. It must never change.'),
  // Here and not in a request: whoever names a server can take it over.
  existing: z
    .record(z.string(), z.object({ name: id, ids: z.record(z.string(), id).optional() }))
    .optional()
    .describe(
      'What to adopt, by "Kind/namespace/request": its name in the cloud, and by key the ids that the cloud assigned.',
    ),
};

export const aws = new Environment(
  'aws',
  z.object({
    ...everyCloud,
    region: id,
    vpcId: id,
    subnetIds: z.array(id).min(2).describe('Private subnets in two or more zones.'),
    clientSecurityGroupId: id.describe('The security group of the workloads that may connect.'),
    alarmTopicArn: id,
  }),
);

export const azure = new Environment(
  'azure',
  z.object({
    ...everyCloud,
    subscriptionId: id,
    resourceGroup: id,
    location: id.describe('A region with availability zones.'),
    zone: id,
    standbyZone: id,
    postgresSubnetId: id.describe(
      'Delegated to Microsoft.DBforPostgreSQL/flexibleServers. Its security group is the firewall.',
    ),
    postgresDnsZoneId: id.describe('A linked private zone whose name ends in .postgres.database.azure.com.'),
    actionGroupId: id,
  }),
);

export const gcp = new Environment(
  'gcp',
  z.object({
    ...everyCloud,
    project: id.describe("The same as the ProviderConfig's."),
    region: id,
    network: id.describe('The path of a network with private services access.'),
    notificationChannels: z.array(id).min(1),
  }),
);

export type Foundation = z.output<z.ZodObject<typeof everyCloud>>;

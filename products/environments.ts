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

// Here and not in a request: whoever names an identity gives it the data.
const identities = (what: string): z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodString>> =>
  z
    .record(z.string(), id)
    .optional()
    .describe(`By namespace, ${what} that may use the namespace's buckets and queues.`);

/**
 * The EnvironmentConfig that the products read on AWS.
 * @example const { region } = variant.environment(awsEnvironment);
 */
export const aws = new Environment(
  'aws',
  z.object({
    ...everyCloud,
    region: id,
    vpcId: id,
    subnetIds: z.array(id).min(2).describe('Private subnets in two or more zones.'),
    clientSecurityGroupId: id.describe('The security group of the workloads that may connect.'),
    availabilityZones: z
      .array(id)
      .min(1)
      .optional()
      .describe('The zones of a Network, in an order that never changes. Without it, a, b and c of the region.'),
    alarmTopicArn: id,
    identities: identities('the ARN of the IAM role'),
  }),
);

/**
 * The EnvironmentConfig that the products read on Azure.
 * @example const { location } = variant.environment(azureEnvironment);
 */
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
    endpointSubnetId: id.describe('For private endpoints. Its security group is their firewall.'),
    blobDnsZoneId: id.describe('The linked private zone privatelink.blob.core.windows.net.'),
    redisDnsZoneId: id.describe('The linked private zone privatelink.redis.azure.net.'),
    actionGroupId: id,
    identities: identities('the object id of the managed identity or group'),
  }),
);

/**
 * The EnvironmentConfig that the products read on GCP.
 * @example const { project } = variant.environment(gcpEnvironment);
 */
export const gcp = new Environment(
  'gcp',
  z.object({
    ...everyCloud,
    project: id.describe("The same as the ProviderConfig's."),
    projectNumber: z
      .string()
      .regex(/^[0-9]+$/)
      .optional()
      .describe('The number of that project, as text. A Queue needs it.'),
    region: id,
    network: id.describe('The path of a network with private services access.'),
    notificationChannels: z.array(id).min(1),
    identities: identities('the IAM member, such as serviceAccount:…,'),
  }),
);

export const modules = new Environment(
  'modules',
  z.object({ ...everyCloud, region: id.describe('Where the OpenTofu modules build.') }),
);

export type Foundation = z.output<z.ZodObject<typeof everyCloud>>;

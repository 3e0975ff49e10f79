import { defineContract, growOnly, immutable, rule } from 'cdk8s-airframe';
import { z } from 'zod';
import { availabilities } from '../shared/classes.js';

const OCTET = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])';
const PRIVATE_BLOCK = new RegExp(`^(10\\.${OCTET}|172\\.(1[6-9]|2[0-9]|3[01])|192\\.168)\\.${OCTET}\\.0/(1[6-9]|20)$`);

// No cloud takes a block that has bits set after its prefix.
const STARTS_ITS_BLOCK = [16, 17, 18, 19, 20]
  .map((prefix) => `(self.endsWith('/${prefix}') && int(self.split('.')[2]) % ${2 ** (24 - prefix)} == 0)`)
  .join(' || ');

export const contract = defineContract({
  group: 'platform.example.org',
  kind: 'Network',
  version: 'v1alpha1',
  description: 'A private network with a subnet for each zone. Its workloads reach the internet through NAT.',
  spec: rule(
    z.object({
      cidr: immutable(
        rule(
          z.string().max(18).regex(PRIVATE_BLOCK).meta({ example: '10.20.0.0/16' }),
          STARTS_ITS_BLOCK,
          'must be a private block from /16 to /20, written with its first address, such as 10.20.16.0/20',
        ),
      ).describe('A block from /16 to /20 within 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.'),
      zones: growOnly(z.int().min(1).max(3))
        .default(2)
        .describe('How many private subnets there are. Each is a quarter of the block. Adding one moves no other.'),
      availability: availabilities({
        development: 'The failure of one zone can cut every zone off from the internet.',
        standard: 'The failure of one zone can cut every zone off from the internet, as in development.',
        production: 'Two or more zones, which reach the internet even if one of them fails.',
      }).default('standard'),
    }),
    "self.availability != 'production' || self.zones >= 2",
    'production needs two or more zones',
  ),
  status: z.object({
    id: z.string().describe('What the cloud calls the network.'),
    cloud: z.string().describe('Where it is. A request that names this Network must be on the same cloud.'),
    privateSubnetIds: z.array(z.string()).describe('One for each zone, in a fixed order.'),
  }),
  columns: [
    { name: 'CIDR', jsonPath: '.spec.cidr' },
    { name: 'ZONES', jsonPath: '.spec.zones' },
    { name: 'AVAILABILITY', jsonPath: '.spec.availability' },
  ],
});

import { App } from 'cdk8s';
import { Platform } from 'cdk8s-airframe';
import { Bucket } from './bucket/index.js';
import { Cache } from './cache/index.js';
import { Cluster } from './cluster/index.js';
import { addControlPlane } from './control-plane.js';
import { Database } from './database/index.js';
import { Network } from './network/index.js';
import { Queue } from './queue/index.js';
import { WebService } from './web-service/index.js';
import { Workload } from './workload/index.js';

const settings = { group: 'platform.example.org', clouds: ['aws', 'azure', 'gcp'] } as const;

const app = new App();
const platform = new Platform(app, 'platform');
const network = new Network(platform, settings);
new Database(platform, { ...settings, network });
new Bucket(platform, settings);
new Cache(platform, { ...settings, network });
new Queue(platform, settings);
new Cluster(platform, settings);
new Workload(platform, settings);
new WebService(platform, settings);
addControlPlane(platform);
app.synth();

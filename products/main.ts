import { App } from 'cdk8s';
import { Platform } from 'cdk8s-airframe';
import { Bucket } from './bucket/index.js';
import { Cache } from './cache/index.js';
import { addControlPlane } from './control-plane.js';
import { Database } from './database/index.js';

const app = new App();
const platform = new Platform(app, 'platform');
new Database(platform);
new Bucket(platform);
new Cache(platform);
addControlPlane(platform);
app.synth();

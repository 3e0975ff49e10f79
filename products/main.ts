import { App } from 'cdk8s';
import { Platform } from 'cdk8s-airframe';
import { addControlPlane } from './control-plane.js';
import { Database } from './database/index.js';

const app = new App();
const platform = new Platform(app, 'platform');
new Database(platform);
addControlPlane(platform);
app.synth();

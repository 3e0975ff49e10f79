// `npm run control-plane`: keeps a control plane running, to run tests against it again and again.
import { parseArgs } from 'node:util';
import { startPlane } from './start.js';

const flag = { type: 'boolean', default: false } as const;
const { values } = parseArgs({ options: { 'no-argo-cd': flag, 'no-remote': flag } });
const plane = await startPlane({ argoCd: !values['no-argo-cd'], remote: !values['no-remote'] });
console.log(`export AIRFRAME_PLANE=${plane.folder} KUBECONFIG=${plane.kubeconfig}`);
console.log(`# The logs are in that folder. To stop, press Ctrl-C or run: kill ${process.pid}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void plane.stop().then(() => process.exit()));

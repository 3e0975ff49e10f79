import { once } from 'node:events';
import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { inject } from 'vitest';
import { Plane } from './plane.js';

export { bootstrap, documentedBurst } from './install.js';
export { accepted, type CloudContents, idOf, reference } from './layout.js';
export { application, AS_ARGO_CD, conditionOf, Plane } from './plane.js';
export { startPlane } from './start.js';

/**
 * The control plane that test files share: this repository's `staging`, bootstrapped through Argo CD, with a remote
 * cluster. A file leaves it as it found it. With AIRFRAME_PLANE it is the one that `npm run control-plane` keeps running.
 */
export async function sharedPlane(): Promise<Plane> {
  if (process.env.AIRFRAME_PLANE) return Plane.connect(process.env.AIRFRAME_PLANE);
  const [response] = await once(get(inject('sharedPlaneUrl'), { agent: false }), 'response');
  const answer = await text(response);
  if (response.statusCode !== 200) throw new Error(`The shared control plane did not start. ${answer}`);
  return Plane.connect(answer);
}

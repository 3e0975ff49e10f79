// The entry of a thread that `traceAll` starts.
import { parentPort, workerData } from 'node:worker_threads';
import { openBase } from '../base/open.js';
import { platformOf } from '../platforms.js';
import type { Assignment } from './trace-all.js';
import { tracer, traceShare } from './tracer.js';

const { origin, installed, pairs, next } = workerData as Assignment;
const platforms = {
  base: await platformOf(installed.base, origin.crds, origin.cwd),
  head: await platformOf(installed.head, origin.crds, origin.cwd),
};
const trace = tracer(platforms, () => openBase(origin.base, origin.dist, origin).earlierDists());
parentPort?.postMessage(traceShare(pairs, next, trace));

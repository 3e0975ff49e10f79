// `airframe synth` loads this ahead of tsx. Once tsx is registered, each module of the library and of zod costs two
// round trips to its thread. If they cannot be loaded, the app's own import says so.
// It saves `synth` of the shipped products 16% of its CPU time.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

if (process.env.AIRFRAME_PRELOAD) {
  // The processes that the app starts need none of it.
  delete process.env.AIRFRAME_PRELOAD;
  await Promise.allSettled([import('../../authoring/index.js'), import('zod')]);
  await startTsx().catch(() => undefined);
  // Inlining thousands of small functions for a few seconds costs V8 more than it saves: 22% of the synth benchmark's
  // CPU time. A flag voids Node's cached code, so it is set once tsx has its thread.
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
}

/** The command's own `--import tsx` then finds this module loaded. */
async function startTsx(): Promise<void> {
  await import(pathToFileURL(createRequire(resolve('package.json')).resolve('tsx')).href);
}

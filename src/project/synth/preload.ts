// `airframe synth` loads this ahead of tsx. Once tsx is registered, each of these few hundred modules costs two round
// trips to its thread. If they cannot be loaded, the app's own import says so.
// It saves `synth` of the shipped products 16% of its CPU time.
if (process.env.AIRFRAME_PRELOAD) {
  // The processes that the app starts need none of it.
  delete process.env.AIRFRAME_PRELOAD;
  // Inlining thousands of small functions for a few seconds costs V8 more than it saves: 22% of the synth benchmark's CPU time.
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
  await Promise.allSettled([import('../../authoring/index.js'), import('zod')]);
}

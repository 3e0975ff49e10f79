// `airframe synth` loads this ahead of tsx. Once tsx is registered, each of these few hundred modules costs two round
// trips to its thread. If they cannot be loaded, the app's own import says so.
if (process.env.AIRFRAME_PRELOAD) {
  // The processes that the app starts need none of it.
  delete process.env.AIRFRAME_PRELOAD;
  // The app ends before V8 has earned back the time that inlining takes.
  process.getBuiltinModule('node:v8').setFlagsFromString('--no-turbo-inlining');
  await Promise.allSettled([import('../../authoring/index.js'), import('zod')]);
}

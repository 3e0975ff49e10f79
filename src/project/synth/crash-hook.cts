// `airframe synth` preloads this into the app, so that an uncaught error reaches it as data and not as a stack trace.
// It is CommonJS because --import makes Node load the app as an ES module, past ts-node's hook.
import fs = require('node:fs');
import threads = require('node:worker_threads');
import type { Crash } from './crash.js';

const report = process.env.AIRFRAME_CRASH_FILE;

if (report && threads.isMainThread) {
  // The user's own frame can lie below many of the library's.
  Error.stackTraceLimit = 50;
  process.on('uncaughtException', (error: unknown) => {
    const { name, message, stack, findings } = Object(error) as Partial<Crash>;
    const crash: Crash = {
      name,
      message: message ?? String(error),
      stack,
      findings: Array.isArray(findings) ? findings : undefined,
    };
    fs.writeFileSync(report, JSON.stringify(crash));
    process.exit(1);
  });
}

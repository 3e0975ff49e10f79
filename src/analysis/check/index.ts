import { SidesReader } from '../diff/sides.js';
import type { PendingFiles } from '../diff/snapshots/folder.js';
import type { Surroundings } from '../diff/snapshots/open.js';
import { runVerify } from '../verify/index.js';
import type { CheckReport } from './report.js';
import { diffStep, runStep, validateStep, verifyStep, type CheckOptions, type StepResult } from './steps.js';

export interface DistResult extends StepResult {
  /** What `synth` would change in a stale `dist/`. */
  readonly pending?: PendingFiles;
}

export interface CheckHost extends Surroundings {
  /** Compares `dist/` with what the app writes. It is passed in because `analysis` runs no authoring code. */
  readonly checkDist: () => Promise<DistResult>;
  readonly onProgress: (text: string) => void;
}

/** Runs `synth --check`, `validate`, `verify` and `diff` on the work tree. Every step runs, whatever the others find. */
export async function check(
  options: CheckOptions,
  { cwd, env, checkDist, onProgress }: CheckHost,
): Promise<CheckReport> {
  const reader = new SidesReader(options, { cwd, env });
  // The app is another process, which works while this one simulates.
  const written = checkDist();
  const synth = runStep('synth', () => written);
  try {
    let diff = await diffStep(() => reader, options, onProgress);
    const validate = await validateStep(reader, options, diff.comparison);
    const verify = await verifyStep(reader, options, diff.comparison?.installed, (it, read) =>
      runVerify(it, onProgress, read),
    );
    // After an update of Airframe nothing in dist/ has changed yet, and "No effect" would be untrue.
    const pending = (await written.catch(() => undefined))?.pending;
    if (pending?.size) {
      const remark = ` This is for what the app writes now. validate and verify have read the stale ${options.dist}.`;
      diff = await diffStep(() => new SidesReader(options, { cwd, env }, pending), options, onProgress, remark);
    }
    const steps = [await synth, validate, verify.step, diff.step];
    return { steps, ...verify.variants, diff: diff.comparison?.report };
  } finally {
    await Promise.allSettled([synth]);
  }
}

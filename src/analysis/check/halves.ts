// What `check` does after the app has run, in two halves that `--watch` runs side by side. Both return plain data.
import { isReportedError } from '../../core/findings/errors.js';
import { resolveAddresses } from '../../simulator/functions/remote/addresses.js';
import type { Installed } from '../../simulator/platform/load.js';
import { installedByDist, readExampleEnvironment } from '../diff/platforms.js';
import type { DiffReport } from '../diff/report.js';
import { withRunning } from '../diff/running-functions.js';
import { SidesReader, type Sides } from '../diff/sides.js';
import type { Surroundings } from '../diff/snapshots/open.js';
import { ifReadable, requestFolders } from '../reach/real-requests.js';
import { verifyRemembering, type VerifyHost } from './remembered-outcomes.js';
import type { Step } from './report.js';
import { diffStep, validateStep, verifyStep, type CheckOptions, type Variants } from './steps.js';

type Host = Surroundings & VerifyHost;

export async function checkVariants(options: CheckOptions, host: Host): Promise<{ step: Step; variants: Variants }> {
  const reader = new SidesReader(options, { cwd: host.cwd, env: host.env });
  const installed = installedIfReadable(reader, options);
  return verifyStep(reader, options, installed, (assignment, read) => verifyRemembering(assignment, host, read));
}

export interface CheckedRequests {
  readonly validate: Step;
  readonly diff: Step;
  readonly report?: Omit<DiffReport, 'graphs'>;
  /** Where the clusters' requests are, which may be outside the project. */
  readonly folders: readonly string[];
}

export async function checkRequests(options: CheckOptions, { cwd, env, onProgress }: Host): Promise<CheckedRequests> {
  const reader = new SidesReader(options, { cwd, env });
  const { step, comparison } = await diffStep(() => reader, options, onProgress);
  const validate = await validateStep(reader, options, comparison);
  const folders = ifReadable(() => requestFolders(reader.dist(reader.head), reader.names.dist)).map(({ path }) => path);
  if (!comparison) return { validate, diff: step, folders };
  // Only Markdown shows the graphs.
  const { graphs: _, ...report } = comparison.report;
  return { validate, diff: step, report, folders };
}

/** The other half reports what cannot be read. */
function installedIfReadable(reader: SidesReader, options: CheckOptions): Sides<Installed> | undefined {
  try {
    const files = { base: reader.dist(reader.base), head: reader.dist(reader.head) };
    const installed = installedByDist(files, readExampleEnvironment(reader, options.environment));
    return withRunning(
      installed,
      resolveAddresses(options.function, [...installed.base.compositions, ...installed.head.compositions]),
    );
  } catch (error) {
    if (!isReportedError(error)) throw error;
    return undefined;
  }
}

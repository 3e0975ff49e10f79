import { isReportedError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import { productName, variantName } from '../../core/manifests/index.js';
import type { Installed } from '../../simulator/platform/load.js';
import type { PendingFiles } from '../diff/snapshots/folder.js';
import type { Surroundings } from '../diff/snapshots/open.js';
import { diffFindings } from '../diff/format/blocking.js';
import { summarizeDiff } from '../diff/format/describe.js';
import { compareSides, type Comparison, type DiffOptions } from '../diff/index.js';
import { SidesReader } from '../diff/sides.js';
import { unchangedCompositions } from '../shared/variant-inputs.js';
import { runVerify } from '../verify/index.js';
import type { VerifyArguments } from '../verify/load.js';
import type { CheckReport, Step, StepName } from './report.js';
import { skippableVariants, type Skipping } from './skipping.js';
import { validateRequests } from './validate.js';

/** These say that the command line is wrong, so no step has a result worth giving. */
const WRONG_USAGE = ['unknown-cluster', 'invalid-checkout', 'no-products', 'unknown-function', 'invalid-usage'];

export interface CheckOptions extends Omit<DiffOptions, 'head' | 'skipUnchanged'>, Pick<VerifyArguments, 'policies'> {
  /** Runs every variant, also those whose inputs are the same as in the base. */
  readonly all?: boolean;
}

/** What a step found. With `skipped`, it did not run. */
export interface StepResult {
  readonly summary: string;
  readonly findings?: readonly Finding[];
  readonly skipped?: boolean;
  /** What `synth` would change in a stale `dist/`. */
  readonly pending?: PendingFiles;
}

export interface CheckHost extends Surroundings {
  /** Compares `dist/` with what the app writes. It is passed in because `analysis` runs no authoring code. */
  readonly checkDist: () => Promise<StepResult>;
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
  const state: { comparison?: Comparison } & Pick<CheckReport, 'verified' | 'skipped' | 'waived'> = {
    verified: [],
    skipped: [],
    waived: [],
  };
  try {
    const runDiff = (sides: () => SidesReader, remark = ''): Promise<Step> =>
      runStep('diff', async () => {
        state.comparison = undefined;
        state.comparison = await compareSides(sides(), { ...options, skipUnchanged: !options.all }, onProgress);
        const { report, installed } = state.comparison;
        const unchanged = options.all ? 0 : unchangedCompositions(installed.base, installed.head).size;
        const note =
          unchanged > 0 ? ` ${count(unchanged, 'unchanged variant was', 'unchanged variants were')} skipped.` : '';
        return { summary: summarizeDiff(report) + note + remark, findings: diffFindings(report) };
      });
    let diff = await runDiff(() => reader);
    const { comparison } = state;
    const validate = await runStep('validate', () => {
      if (!comparison) return { skipped: true, summary: 'The requests could not be read.' };
      const result = validateRequests(reader, comparison, options);
      return result.requests + result.findings.length > 0
        ? result
        : { skipped: true, summary: 'No request was found.' };
    });
    const verify = await runStep('verify', async () => {
      const { dist, crds, environment, policies } = options;
      const given = {
        dist,
        crds,
        environment,
        policies,
        function: comparison ? runningOnHead(comparison.installed.head) : options.function,
      };
      const skipping =
        comparison && !options.all ? skippableVariants(reader, comparison.installed, given) : { compositions: [] };
      const { findings, waived, checked } = await runVerify(
        { given: { ...given, skip: skipping.compositions }, cwd },
        onProgress,
      );
      const skipped = comparison ? variantNames(comparison.installed.head, skipping.compositions) : [];
      Object.assign(state, { verified: checked, skipped, waived });
      return { findings, summary: describeVerified(state, skipping, findings, reader.base.name) };
    });
    // After an update of Airframe nothing in dist/ has changed yet, and "No effect" would be untrue.
    const pending = (await written.catch(() => undefined))?.pending;
    if (pending?.size) {
      const remark = ` This is for what the app writes now. validate and verify have read the stale ${options.dist}.`;
      diff = await runDiff(() => new SidesReader(options, { cwd, env }, pending), remark);
    }
    const { verified, skipped, waived } = state;
    return { steps: [await synth, validate, verify, diff], verified, skipped, waived, diff: state.comparison?.report };
  } finally {
    await Promise.allSettled([synth]);
  }
}

/** A function that only the base calls was started for `diff`, and `verify` would refuse its name. */
function runningOnHead(head: Installed): Installed['running'] {
  const steps = head.compositions.flatMap(({ spec }) => spec.pipeline ?? []);
  return head.running.filter(({ name }) => steps.some(({ functionRef }) => functionRef.name === name));
}

async function runStep(name: StepName, work: () => StepResult | Promise<StepResult>): Promise<Step> {
  try {
    const { summary, findings = [], skipped = false } = await work();
    return { name, status: skipped ? 'skipped' : hasErrors(findings) ? 'failed' : 'passed', summary, findings };
  } catch (error) {
    if (!isReportedError(error) || error.findings.some(({ code }) => WRONG_USAGE.includes(code))) throw error;
    const status = error.exitCode === 2 ? 'unreadable' : 'failed';
    return { name, status, summary: 'It stopped before it had checked everything.', findings: error.findings };
  }
}

function variantNames({ xrds, compositions }: Installed, names: readonly string[]): string[] {
  return compositions
    .filter(({ metadata }) => names.includes(metadata.name))
    .map((composition) => {
      const xrd = xrds.find(({ spec }) => spec.names.kind === composition.spec.compositeTypeRef.kind);
      return [xrd ? productName(xrd) : [], variantName(composition)].flat().join('/');
    });
}

function describeVerified(
  { verified, skipped, waived }: Pick<CheckReport, 'verified' | 'skipped' | 'waived'>,
  { reason }: Skipping,
  findings: readonly Finding[],
  base: string,
): string {
  const cases = verified.reduce((sum, row) => sum + row.cases, 0);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = errors > 0 ? count(errors, 'error') : 'no errors';
  const unreached = verified.reduce((sum, { branches }) => sum + branches.total - branches.reached, 0);
  const names = verified.length <= 3 ? ` (${verified.map((it) => `${it.product}/${it.variant}`).join(', ')})` : '';
  return [
    verified.length > 0 ? `${count(cases, 'case')} on ${count(verified.length, 'variant')}${names}: ${verdict}.` : [],
    verified.length === 0 && errors > 0 ? `${verdict}.` : [],
    unreached > 0 && errors === 0
      ? `No case reaches ${count(unreached, 'branch', 'branches')} of the templates, which \`airframe verify\` lists.`
      : [],
    waived.length > 0 ? `${count(waived.length, 'finding')} waived.` : [],
    skipped.length > 0 ? `Skipped, because their inputs are the same in ${base}: ${skipped.join(', ')}.` : [],
    reason === undefined ? [] : `No variant was skipped, because ${reason}.`,
  ]
    .flat()
    .join(' ');
}

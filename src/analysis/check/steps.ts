import { isReportedError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import { distFromDocuments, productName, variantName, type Dist } from '../../core/manifests/index.js';
import type { Installed } from '../../simulator/platform/load.js';
import { diffFindings } from '../diff/format/blocking.js';
import { summarizeDiff } from '../diff/format/describe.js';
import { compareSides, type Comparison, type DiffOptions } from '../diff/index.js';
import type { Sides, SidesReader } from '../diff/sides.js';
import { unchangedCompositions } from '../../simulator/platform/variant-inputs.js';
import type { Assignment, VerifyArguments } from '../verify/load.js';
import type { Verification } from '../verify/verify.js';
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
}

export type Variants = Pick<CheckReport, 'verified' | 'skipped' | 'waived'>;

export const NO_VARIANTS: Variants = { verified: [], skipped: [], waived: [] };

export async function runStep(name: StepName, work: () => StepResult | Promise<StepResult>): Promise<Step> {
  try {
    const { summary, findings = [], skipped = false } = await work();
    return { name, status: skipped ? 'skipped' : hasErrors(findings) ? 'failed' : 'passed', summary, findings };
  } catch (error) {
    if (!isReportedError(error) || error.findings.some(({ code }) => WRONG_USAGE.includes(code))) throw error;
    const status = error.exitCode === 2 ? 'unreadable' : 'failed';
    return { name, status, summary: 'It stopped before it had checked everything.', findings: error.findings };
  }
}

export async function diffStep(
  reader: () => SidesReader,
  options: CheckOptions,
  onProgress: (text: string) => void,
  remark = '',
): Promise<{ step: Step; comparison?: Comparison }> {
  let comparison: Comparison | undefined;
  const step = await runStep('diff', async () => {
    comparison = await compareSides(reader(), { ...options, skipUnchanged: !options.all }, onProgress);
    const { report, installed } = comparison;
    const unchanged = options.all ? 0 : unchangedCompositions(installed.base, installed.head).size;
    const note =
      unchanged > 0 ? ` ${count(unchanged, 'unchanged variant was', 'unchanged variants were')} skipped.` : '';
    return { summary: summarizeDiff(report) + note + remark, findings: diffFindings(report) };
  });
  return { step, comparison };
}

export function validateStep(reader: SidesReader, options: CheckOptions, comparison?: Comparison): Promise<Step> {
  return runStep('validate', () => {
    if (!comparison) return { skipped: true, summary: 'The requests could not be read.' };
    const result = validateRequests(reader, comparison, options);
    return result.requests + result.findings.length > 0 ? result : { skipped: true, summary: 'No request was found.' };
  });
}

/** Without `installed`, no variant is skipped. */
export async function verifyStep(
  reader: SidesReader,
  options: CheckOptions,
  installed: Sides<Installed> | undefined,
  verify: (assignment: Assignment, read: Dist) => Promise<Verification>,
): Promise<{ step: Step; variants: Variants }> {
  let variants = NO_VARIANTS;
  const step = await runStep('verify', async () => {
    const { dist, crds, environment, policies } = options;
    const running = installed ? runningOnHead(installed.head) : options.function;
    const given = { dist, crds, environment, policies, function: running };
    const skipping = installed && !options.all ? skippableVariants(reader, installed, given) : { compositions: [] };
    const { cwd } = reader.surroundings;
    const read = distFromDocuments(reader.dist(reader.head).flatMap(({ documents }) => documents));
    const { findings, waived, checked } = await verify({ given: { ...given, skip: skipping.compositions }, cwd }, read);
    const skipped = installed ? variantNames(installed.head, skipping.compositions) : [];
    variants = { verified: checked, skipped, waived };
    return { findings, summary: describeVerified(variants, skipping, findings, reader.base.name) };
  });
  return { step, variants };
}

/** A function that only the base calls was started for `diff`, and `verify` would refuse its name. */
function runningOnHead(head: Installed): Installed['running'] {
  const steps = head.compositions.flatMap(({ spec }) => spec.pipeline ?? []);
  return head.running.filter(({ name }) => steps.some(({ functionRef }) => functionRef.name === name));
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
  { verified, skipped, waived }: Variants,
  { reason }: Skipping,
  findings: readonly Finding[],
  base: string,
): string {
  const cases = verified.reduce((sum, row) => sum + row.cases, 0);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = errors > 0 ? count(errors, 'error') : 'no errors';
  const unreached = verified.reduce((sum, { branches }) => sum + branches.total - branches.reached, 0);
  const shortened = cases - verified.reduce((sum, row) => sum + row.inFull, 0);
  const names = verified.length <= 3 ? ` (${verified.map((it) => `${it.product}/${it.variant}`).join(', ')})` : '';
  return [
    verified.length > 0 ? `${count(cases, 'case')} on ${count(verified.length, 'variant')}${names}: ${verdict}.` : [],
    verified.length === 0 && errors > 0 ? `${verdict}.` : [],
    unreached > 0 && errors === 0
      ? `No case reaches ${count(unreached, 'branch', 'branches')} of the templates, which \`airframe verify\` lists.`
      : [],
    shortened > 0 && errors === 0
      ? `${count(shortened, 'case')} had fewer faults than \`airframe verify --thorough\` tries.`
      : [],
    waived.length > 0 ? `${count(waived.length, 'finding')} waived.` : [],
    skipped.length > 0 ? `Skipped, because their inputs are the same in ${base}: ${skipped.join(', ')}.` : [],
    reason === undefined ? [] : `No variant was skipped, because ${reason}.`,
  ]
    .flat()
    .join(' ');
}

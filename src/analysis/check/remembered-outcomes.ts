// `verify` for a thread of `check --watch`. The thread is replaced when a policy or a schema changes.
import type { Finding } from '../../core/findings/finding.js';
import { isManifest, type Located } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import { digest } from '../../core/model/encoding.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { remembered } from '../../core/run-memory.js';
import { digestOfInputs } from '../../simulator/platform/variant-inputs.js';
import { invalidPatches, patchFaults } from '../verify/checks/patches.js';
import { loadChecks, type Assignment } from '../verify/load.js';
import type { VariantChecks, VariantOutcome } from '../verify/variant-checks.js';
import { verify, type Verification } from '../verify/verify.js';

/** Runs only the variants whose inputs differ from those of the last run, and reports on all. */
export async function verifyRemembering(
  assignment: Assignment,
  onProgress: (text: string) => void,
): Promise<Verification> {
  const checks = await loadChecks(assignment, onProgress);
  // Nothing says whether the code of a running function has changed.
  if (assignment.given.function?.length) return verify(checks);
  const outcomes = checks.jobs.map(([xrd, composition], job) => {
    const { file, line } = composition.locate();
    const known = remembered(
      () => keyOf(checks, xrd, composition),
      () => ({ outcome: checks.run(job), line }),
    );
    return moved(known.outcome, file, line - known.line);
  });
  return verify(checks, outcomes);
}

function keyOf({ platform, options }: VariantChecks, xrd: Xrd, composition: Located<Composition>): string {
  const requests = (options.realRequests?.() ?? []).filter(
    ({ value }) => isManifest(value) && value.kind === xrd.spec.names.kind,
  );
  const faults = [...invalidPatches(composition.value), ...patchFaults(platform, composition.value)];
  const places = [['metadata', 'name'], ...faults.map(({ at }) => at)];
  const inputs = [
    digestOfInputs(platform, composition.value),
    composition.file,
    places.map((path) => composition.locate(path).line - composition.locate().line),
    options.controlPlanes,
    requests.map(({ file, value }) => [file, value]),
    // They bring policies and schemas.
    catalogProductsIn(platform.xrds),
  ];
  return `outcome ${digest(JSON.stringify(inputs))}`;
}

/** A Composition moves within its file when one above it grows. */
function moved(outcome: VariantOutcome, file: string, lines: number): VariantOutcome {
  const move = <T extends Finding>(finding: T): T =>
    finding.file === file && finding.line !== undefined ? { ...finding, line: finding.line + lines } : finding;
  const causes = Array.from(outcome.causes, ([id, it]) => [id, { ...it, finding: move(it.finding) }] as const);
  return { ...outcome, obstacles: outcome.obstacles.map(move), causes: new Map(causes) };
}

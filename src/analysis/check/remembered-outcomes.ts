// `verify` for the threads of `check --watch`. They are replaced when a policy or a schema changes.
import type { Finding } from '../../core/findings/finding.js';
import { isManifest, type Dist, type Located } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import { digest } from '../../core/model/encoding.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { isRemembered, remembered } from '../../core/run-memory.js';
import { digestOfInputs, nestedProducts } from '../../simulator/platform/variant-inputs.js';
import { invalidPatches, patchFaults } from '../verify/checks/patches.js';
import { loadChecks, type Assignment } from '../verify/load.js';
import type { VariantChecks, VariantOutcome } from '../verify/variant-checks.js';
import { verify, type Verification } from '../verify/verify.js';

/** Variants that two threads run. Each takes the next one that is open. */
export interface OpenVariants {
  readonly assignment: Assignment;
  /** A key names all inputs, so a thread that has read other files finds no such variant. */
  readonly keys: readonly string[];
  /** How many have been taken. */
  readonly taken: Int32Array;
}

/** An outcome, and the line at which its Composition then began. */
interface PlacedOutcome {
  readonly outcome: VariantOutcome;
  readonly line: number;
}

/** By their keys. */
export type Outcomes = ReadonlyMap<string, PlacedOutcome>;

export interface VerifyHost {
  readonly onProgress: (text: string) => void;
  /** Has another thread call `runOpenVariants` once it is free. It gives nothing if that fails. */
  readonly askForHelp: (open: OpenVariants) => Promise<Outcomes>;
}

/** Runs only the variants whose inputs differ from those of the last run, and reports on all. */
export async function verifyRemembering(
  assignment: Assignment,
  { onProgress, askForHelp }: VerifyHost,
  read?: Dist,
): Promise<Verification> {
  const checks = await loadChecks(assignment, onProgress, read);
  // Nothing says whether the code of a running function has changed.
  if (assignment.given.function?.length) return verify(checks);
  const variants = variantsOf(checks);
  // One that nests others takes longest, so it starts first.
  const nests = ({ composition }: Variant): number => nestedProducts(checks.platform, composition.value).size;
  const unknown = variants.filter(({ key }) => !isRemembered(key)).toSorted((one, other) => nests(other) - nests(one));
  const open = { assignment, keys: unknown.map(({ key }) => key), taken: new Int32Array(new SharedArrayBuffer(4)) };
  const helped = unknown.length > 1 ? askForHelp(open) : undefined;
  try {
    for (const variant of taking(open, variants)) remember(variant);
  } finally {
    // After a failure, the other thread need not go on.
    Atomics.store(open.taken, 0, open.keys.length);
  }
  const others = unknown.every(({ key }) => isRemembered(key)) ? undefined : await helped;
  const outcomes = variants.map((variant) => {
    const { outcome, line } = remember(variant, others?.get(variant.key));
    const now = variant.composition.locate();
    return moved(outcome, now.file, now.line - line);
  });
  return verify(checks, outcomes);
}

/** Runs those that the other thread has not taken yet. */
export async function runOpenVariants(open: OpenVariants, onProgress: (text: string) => void): Promise<Outcomes> {
  if (Atomics.load(open.taken, 0) >= open.keys.length) return new Map();
  const variants = variantsOf(await loadChecks(open.assignment, onProgress));
  return new Map(Array.from(taking(open, variants), ({ key, run }) => [key, run()]));
}

interface Variant {
  readonly key: string;
  readonly composition: Located<Composition>;
  readonly run: () => PlacedOutcome;
}

function variantsOf(checks: VariantChecks): Variant[] {
  return checks.jobs.map(([xrd, composition], job) => ({
    key: keyOf(checks, xrd, composition),
    composition,
    run: () => ({ outcome: checks.run(job), line: composition.locate().line }),
  }));
}

function* taking({ keys, taken }: OpenVariants, variants: readonly Variant[]): Generator<Variant> {
  for (let at = Atomics.add(taken, 0, 1); at < keys.length; at = Atomics.add(taken, 0, 1))
    yield* variants.filter(({ key }) => key === keys[at]);
}

function remember({ key, run }: Variant, given?: PlacedOutcome): PlacedOutcome {
  return remembered(
    () => key,
    () => given ?? run(),
  );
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

// Runs `diff` from the original manifests to what the adopted code synthesizes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { diff, type DiffOptions } from '../../analysis/diff/index.js';
import type { DiffReport } from '../../analysis/diff/report.js';
import type { Host } from '../../core/host.js';
import { printYaml, writeFolder } from '../../core/manifests/index.js';
import { USAGE_API_VERSION } from '../../core/model/crossplane.js';
import { DEFAULT_ACKNOWLEDGEMENTS, DEFAULT_DIST } from '../../core/project-paths.js';

export type ComparisonOptions = Partial<Pick<DiffOptions, 'requests' | 'crds' | 'environment' | 'function'>>;

export interface Manifests {
  readonly original: readonly unknown[];
  readonly adopted: ReadonlyMap<string, Uint8Array>;
  /** The Functions and EnvironmentConfigs that stood beside the original, and that both sides run with. */
  readonly shared: readonly unknown[];
}

export async function compareWithOriginal(
  { original, adopted, shared }: Manifests,
  { requests = [], crds = [], ...options }: ComparisonOptions,
  io: Host,
  onProgress: (text: string) => void,
): Promise<DiffReport> {
  const scratch = mkdtempSync(join(tmpdir(), 'airframe-adopt-'));
  try {
    const [base, head] = [join(scratch, 'original'), join(scratch, 'adopted')];
    const both = shared.length > 0 ? [['shared.yaml', printYaml(shared)] as const] : [];
    writeFolder(base, new Map([['original.yaml', printYaml(original)], ...both]));
    writeFolder(head, new Map<string, string | Uint8Array>([...adopted, ...both]));
    const sides = { base, head, dist: DEFAULT_DIST, acknowledgements: DEFAULT_ACKNOWLEDGEMENTS };
    const report = await diff({ ...options, ...sides, requests, crds }, io, onProgress);
    return {
      ...report,
      // The requests are the same on both sides by design.
      notes: report.notes.filter(({ code }) => code !== 'requests-not-in-base'),
      base: { ...report.base, name: 'the original' },
      head: { ...report.head, name: 'the adopted code' },
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** How many things the report shows that a conversion must not change. An added Usage only orders deletion. */
export function differencesIn({ contract, effects, objects }: DiffReport): number {
  const isAddedUsage = ({ grade, apiVersion }: DiffReport['effects'][number]): boolean =>
    grade === 'created' && apiVersion === USAGE_API_VERSION;
  return [
    ...contract,
    ...effects.filter((effect) => !isAddedUsage(effect)),
    ...objects.filter(({ blocking, differs }) => blocking || differs),
  ].length;
}

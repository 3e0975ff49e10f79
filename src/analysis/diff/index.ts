import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Finding } from '../../core/findings/finding.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { Acknowledgements, parseAcknowledgements } from './acknowledgements.js';
import type { Base } from './base/base.js';
import { openBase, type Surroundings } from './base/open.js';
import { compareContracts } from './contract/compare.js';
import { blastRadius } from './effects/blast-radius.js';
import { derivePairs } from './effects/derived.js';
import { pairRequests, type RequestPair } from './effects/requests.js';
import { traceAll } from './effects/trace-all.js';
import { loadPlatforms } from './platforms.js';
import type { ContractChange, Report } from './report.js';
import { readSides, type Sides } from './sides.js';

export interface DiffOptions {
  /** A Git revision or a folder. */
  readonly base: string;
  readonly dist: string;
  /** Without any, the requests are derived from the contracts. */
  readonly requests: readonly string[];
  readonly crds: readonly string[];
  readonly environment?: string;
  readonly acknowledgements: string;
}

/** What the work tree does to the contracts and the live requests of the base. */
export async function diff(
  options: DiffOptions,
  { cwd, env }: Surroundings,
  onProgress: (text: string) => void,
): Promise<Report> {
  const base = openBase(options.base, options.dist, { cwd, env });
  const { platforms, digests, warnings } = loadPlatforms(base, options, cwd);
  const acknowledgementsFile = options.acknowledgements;
  const acknowledgements = readAcknowledgements(base, acknowledgementsFile, cwd);
  const given = options.requests.length > 0;
  const { pairs, findings } = given
    ? readRequests(base, options.requests, platforms, cwd)
    : derivePairs(platforms.base, platforms.head);

  const changes = compareContracts(platforms.base.xrds, platforms.head.xrds);
  const origin = { base: base.commit ?? base.name, dist: options.dist, crds: options.crds, cwd, env: { ...env } };
  const radius = blastRadius(await traceAll({ platforms, base, origin }, pairs, onProgress));
  const contract = changes.map((change) => acknowledgements.judge(change, change.verdict !== 'safe'));
  const effects = radius.effects.map((effect) => acknowledgements.judge(effect, effect.risky));
  return {
    base: { name: base.name, commit: base.commit, digest: digests.base },
    head: { dist: options.dist, digest: digests.head },
    checked: { source: given ? 'requests' : 'cases', count: pairs.length, affected: radius.affected },
    contract,
    effects,
    heldBack: radius.heldBack,
    acknowledgementsFile,
    notes: [
      ...base.warnings,
      ...warnings,
      ...findings,
      ...changes.flatMap(storageWarning),
      ...radius.warnings,
      ...acknowledgements.findings(),
    ],
  };
}

function readRequests(
  base: Base,
  paths: readonly string[],
  platforms: Sides<LoadedPlatform>,
  cwd: string,
): { pairs: RequestPair[]; findings: Finding[] } {
  const read = paths.map((path) => ({ path, ...readSides(base, path, cwd) }));
  const documents = { base: read.flatMap((sides) => sides.base), head: read.flatMap((sides) => sides.head) };
  const { pairs, findings } = pairRequests(documents, [platforms.base, platforms.head]);
  const warnings = read.flatMap(({ path, recorded, base: before }): Finding[] => {
    if (recorded && (before.length > 0 || platforms.base.xrds.length === 0)) return [];
    const message = recorded
      ? `${base.name} has no request in ${path}, so all of them count as new.`
      : `${base.name} has no record of ${path}, so its requests count as live and unchanged.`;
    return [{ code: 'requests-not-in-base', severity: 'warning', message }];
  });
  return { pairs, findings: [...read.flatMap((sides) => sides.warnings), ...warnings, ...findings] };
}

function readAcknowledgements(base: Base, file: string, cwd: string): Acknowledgements {
  // A file that is yet to be written holds no entry, and approves nothing.
  if (!existsSync(resolve(cwd, file))) return new Acknowledgements([], []);
  const { base: before, head, recorded } = readSides(base, file, cwd);
  return new Acknowledgements(parseAcknowledgements(head), recorded ? before : []);
}

function storageWarning({ code, product }: ContractChange): Finding[] {
  if (code !== 'referenceable-moved') return [];
  const message = `The referenceable version of ${product} moves, and the API server refuses to change a Composition's compositeTypeRef. Its requests stall until their Compositions are replaced.`;
  return [
    { code, severity: 'warning', message, fix: 'Delete each Composition and apply it again under the same name.' },
  ];
}

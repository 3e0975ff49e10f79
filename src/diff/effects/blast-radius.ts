import type { Finding } from '../../findings/finding.js';
import { variantName } from '../../manifests/index.js';
import { jsonEqual } from '../../model/json.js';
import type { Manifest } from '../../model/objects.js';
import type { LoadedPlatform } from '../../simulate/index.js';
import { byCodeUnit } from '../fingerprint.js';
import type { Effect, HeldBack } from '../report.js';
import type { Context } from './context.js';
import { EffectGroups } from './group.js';
import type { RequestPair } from './requests.js';
import type { Revisions } from './revisions.js';
import { Redactor } from './secrets.js';
import { traceRequest } from './trace.js';

/** A warning can name a request, and so differ for each. */
const MOST_WARNINGS = 20;

export interface BlastRadius {
  readonly effects: readonly Effect[];
  readonly affected: number;
  readonly heldBack: readonly HeldBack[];
  readonly warnings: readonly Finding[];
}

export function blastRadius(
  { base, head }: { readonly base: LoadedPlatform; readonly head: LoadedPlatform },
  pairs: readonly RequestPair[],
  revisions: Revisions,
  onProgress: (text: string) => void,
): BlastRadius {
  const groups = new EffectGroups();
  const warnings = new Map<string, Finding>();
  const held = new Map<string, HeldBack & { requests: string[] }>();
  const parts = ({ xrds, compositions, environment }: LoadedPlatform): unknown => [xrds, compositions, environment];
  const samePlatform = jsonEqual(parts(base), parts(head));
  let affected = 0;
  for (const [at, pair] of pairs.entries()) {
    if (samePlatform && jsonEqual(pair.base, pair.head)) continue;
    onProgress(`Simulating request ${at + 1} of ${pairs.length}`);
    const context: Context = {
      base,
      head,
      secrets: new Redactor(),
      warn: (warning) => warnings.set(warning.message, { severity: 'warning', ...warning }),
      holdBack(composition, reason) {
        const entry = held.get(composition + reason) ?? { composition, reason, requests: [] };
        if (entry.requests.at(-1) !== pair.name) entry.requests.push(pair.name);
        held.set(composition + reason, entry);
      },
    };
    const { composition, outcomes } = traceRequest(context, pair, revisions);
    const { kind } = (pair.base ?? pair.head) as Manifest;
    const subject = { name: pair.name, product: kind, variant: composition && variantName(composition) };
    for (const outcome of outcomes) groups.add(subject, outcome);
    if (outcomes.length > 0) affected++;
  }
  return {
    effects: groups.effects(),
    affected,
    heldBack: [...held.values()].map((entry) => ({ ...entry, requests: entry.requests.toSorted(byCodeUnit) })),
    warnings: capped([...warnings.values()]),
  };
}

function capped(warnings: readonly Finding[]): readonly Finding[] {
  if (warnings.length <= MOST_WARNINGS) return warnings;
  const message = `${warnings.length - MOST_WARNINGS} more warnings are left out.`;
  return [...warnings.slice(0, MOST_WARNINGS), { code: 'more-warnings', severity: 'warning', message }];
}

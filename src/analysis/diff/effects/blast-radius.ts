import type { Finding } from '../../../core/findings/finding.js';
import { byCodeUnit } from '../fingerprint.js';
import type { Effect, HeldBack } from '../report.js';
import { EffectGroups } from './group.js';
import type { Traced } from './tracer.js';

/** Warnings are capped because one that names a request can repeat for thousands. */
const MOST_WARNINGS = 20;

export interface BlastRadius {
  readonly effects: readonly Effect[];
  readonly affected: number;
  readonly heldBack: readonly HeldBack[];
  readonly warnings: readonly Finding[];
}

/** Sums up what happens to each request. */
export function blastRadius(requests: readonly Traced[]): BlastRadius {
  const groups = new EffectGroups();
  const warnings = new Map<string, Finding>();
  const held = new Map<string, HeldBack & { requests: string[] }>();
  for (const { subject, outcomes, warnings: own, holds } of requests) {
    for (const outcome of outcomes) groups.add(subject, outcome);
    for (const warning of own) warnings.set(warning.message, warning);
    for (const [composition, reason] of holds) {
      const entry = held.get(composition + reason) ?? { composition, reason, requests: [] };
      entry.requests.push(subject.name);
      held.set(composition + reason, entry);
    }
  }
  const affected = new Set(requests.filter(({ outcomes }) => outcomes.length > 0));
  const extras = requests.flatMap((request) =>
    request.extraOutcomes
      .filter((outcome) => !groups.has(request.subject, outcome))
      .map((outcome) => ({ request, outcome })),
  );
  for (const { request, outcome } of extras) {
    groups.add(request.subject, outcome);
    affected.add(request);
  }
  return {
    effects: groups.effects(),
    affected: affected.size,
    heldBack: [...held.values()].map((entry) => ({ ...entry, requests: entry.requests.toSorted(byCodeUnit) })),
    warnings: capped([...warnings.values()]),
  };
}

function capped(warnings: readonly Finding[]): readonly Finding[] {
  if (warnings.length <= MOST_WARNINGS) return warnings;
  const message = `${warnings.length - MOST_WARNINGS} more warnings are left out.`;
  return [...warnings.slice(0, MOST_WARNINGS), { code: 'more-warnings', severity: 'warning', message }];
}

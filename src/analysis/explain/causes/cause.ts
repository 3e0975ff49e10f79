import type { FindingText } from '../../../core/findings/finding.js';
import { describeId } from '../sources/source.js';
import type { Member } from '../tree.js';

/**
 * How much a cause explains, most first. `request`: Crossplane cannot work on a request at all. `resource`: something
 * needs a person. `provider`: a provider is down. `lag`: a controller has yet to act. `progress`: it may only take time.
 */
export const RANKS = ['request', 'resource', 'provider', 'lag', 'progress', 'unknown'] as const;

export interface Cause extends FindingText {
  readonly member: Member;
  /** A note says something worth knowing, and does not keep the request from being Ready. */
  readonly rank: (typeof RANKS)[number] | 'note';
  /** The request does not say that it waits for this. */
  readonly isIncidental?: boolean;
}

/** `server (Instance maps/places-server)`. */
export function describeMember({ key, id }: Member): string {
  return key === undefined ? describeId(id) : `${key} (${describeId(id)})`;
}

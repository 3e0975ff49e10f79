import type { Json } from '../model/json.js';
import { quantityInNanos } from '../model/ordering.js';

const HAS_UNIT = /^\d+(\.\d+)?[kKMGTPE]i?$/;

/** Whether `to` is less than `from`, as numbers, quantities (`10Gi`) or versions (`16.4`, `POSTGRES_17`). */
export function shrinks(from: Json | undefined, to: Json | undefined): boolean {
  if (typeof from === 'number' && typeof to === 'number') return to < from;
  if (typeof from !== 'string' || typeof to !== 'string') return false;
  if (HAS_UNIT.test(from) || HAS_UNIT.test(to)) return amount(to) < amount(from);
  // Values of different families, such as two kinds of SKU, have no order.
  if (/^\D*/.exec(from)?.[0] !== /^\D*/.exec(to)?.[0]) return false;
  const [before, after] = [numbers(from), numbers(to)];
  // `17` means any 17.x, so it is not less than `17.4`.
  const at = after.slice(0, before.length).findIndex((part, index) => part !== before[index]);
  return at !== -1 && (after[at] ?? 0) < (before[at] ?? 0);
}

function numbers(version: string): number[] {
  return (version.match(/\d+/g) ?? []).map(Number);
}

/** Clouds also write `10K`, which Kubernetes spells `10k`. NaN for a text that is no quantity. */
function amount(quantity: string): number {
  return Number(quantityInNanos(quantity.replace(/K$/, 'k').replace(/ki$/, 'Ki')));
}

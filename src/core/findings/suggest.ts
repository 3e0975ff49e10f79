import { distance } from 'fastest-levenshtein';

const LONGEST_WORD = 100;

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  // Two swapped letters cost two edits, so short words get two.
  let bestDistance = Math.max(word.length < 3 ? 1 : 2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const [given, known] = [word.toLowerCase(), candidate.toLowerCase()];
    const plain = distance(given, known);
    // Of two candidates that are as far, the one with the same letters in another order is meant.
    const edits = plain === 2 && sorted(given) === sorted(known) ? 1.5 : plain;
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

/** ` Did you mean "tier"?`, or nothing: made to be appended to a message. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = closest(word, candidates);
  return match === undefined ? '' : ` Did you mean ${JSON.stringify(match)}?`;
}

function sorted(word: string): string {
  return word.split('').sort().join('');
}

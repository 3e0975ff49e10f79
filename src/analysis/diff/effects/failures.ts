// How a failure of a request is worded. Its message is part of its acknowledgement id, so the id keeps the first wording.

export const FAILURES = {
  refused: 'After the change, the API server refuses the request',
  fatal: 'After the change, the request fails to render, so nothing is reconciled',
  unstable: 'After the change, its resources change on every reconcile.',
  neverReady: 'It is Ready before the change, and never becomes Ready after it.',
  still: 'The request fails after the change, as it did before',
} as const;

const IN_IDS = new Map<string, string>([
  [FAILURES.refused, 'The head refuses the request'],
  [FAILURES.fatal, 'The head fails to render, so nothing is reconciled'],
  [FAILURES.unstable, 'On the head its resources change on every reconcile.'],
  [FAILURES.neverReady, 'It is Ready on the base, and never becomes Ready on the head.'],
  [FAILURES.still, 'The request fails on the head, as it did on the base'],
]);

/** The message of a failure as acknowledgement ids hold it. */
export function asInIds(message: string | undefined): string | undefined {
  for (const [start, first] of IN_IDS) if (message?.startsWith(start)) return first + message.slice(start.length);
  return message;
}

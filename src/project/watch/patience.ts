/** Calls `act` some time after the signal is aborted, and returns the function that prevents it. */
export function afterAbort(signal: AbortSignal, milliseconds: number, act: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const start = (): void => void (timer = setTimeout(act, milliseconds));
  if (signal.aborted) start();
  else signal.addEventListener('abort', start);
  return () => {
    signal.removeEventListener('abort', start);
    clearTimeout(timer);
  };
}

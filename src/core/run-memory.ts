// What a thread or the app of `check --watch` keeps from one run to the next. In any other command nothing is kept.

let memory: { current: Map<string, unknown>; earlier: Map<string, unknown> } | undefined;

/** Marks the end of a run, or the start of the first. What that run did not use is forgotten. */
export function forgetUnused(): void {
  memory = { current: new Map(), earlier: memory?.current ?? new Map() };
}

export function isRemembering(): boolean {
  return memory !== undefined;
}

/** Whether this run or the last has a value for the key. */
export function isRemembered(key: string): boolean {
  return memory !== undefined && (memory.current.has(key) || memory.earlier.has(key));
}

/** What `make` gives, or gave in this run or the last. The key must name all that the result depends on. */
export function remembered<T>(key: () => string, make: () => T): T {
  if (!memory) return make();
  const { current, earlier } = memory;
  const name = key();
  const value = (current.get(name) ?? earlier.get(name) ?? make()) as T;
  current.set(name, value);
  // A failure may not recur.
  if (value instanceof Promise) value.catch(() => current.delete(name));
  return value;
}

/** Loads a package at its first use. Most runs need none, and their callers cannot wait for `import()`. */
export function lazily<T>(name: string): () => T {
  let loaded: T | undefined;
  return () => (loaded ??= process.getBuiltinModule('node:module').createRequire(import.meta.url)(name) as T);
}

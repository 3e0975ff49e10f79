/** What Airframe refuses to read. Each is far beyond what an API server stores; docs/reference/limits.md lists them. */
export const LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  documentCharacters: 16 * 1024 * 1024,
  depth: 200,
  /** What the aliases of one file may add to it: values, and characters of text. */
  aliasedValues: 500_000,
  aliasedCharacters: 16 * 1024 * 1024,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MiB`;
}

/** A command's whole view of its process, so that tests can run commands in theirs. */
export interface Io {
  /** Relative paths start here. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: AsyncIterable<Uint8Array | string>;
  readonly stdout: Stream;
  readonly stderr: Stream;
  exitCode: number;
}

export interface Stream {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

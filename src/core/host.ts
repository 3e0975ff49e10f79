/** What a command reads of its process. Only `cli` gets the streams of `Io`, so nothing below it can print. */
export interface Host {
  /** Relative paths start here. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly stdin: AsyncIterable<Uint8Array | string>;
}

/** A command's whole view of its process, so that tests can run commands in theirs. */
export interface Io extends Host {
  readonly stdout: Stream;
  readonly stderr: Stream;
  exitCode: number;
}

export interface Stream {
  readonly isTTY?: boolean;
  write(text: string): unknown;
  /** Empties the screen, if this is a terminal. */
  clear?(): unknown;
}

/** Why a patch, a transform or a readiness check gave no result. */
export class PatchFailure {
  constructor(
    readonly message: string,
    /** A field is absent, which most patches pass over. Everything else is an error. */
    readonly isNotFound = false,
  ) {}
}

export function fail(message: string): never {
  throw new PatchFailure(message);
}

/** The failure of `work`, if it has one. */
export function failureOf(work: () => void): PatchFailure | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof PatchFailure) return error;
    throw error;
  }
}

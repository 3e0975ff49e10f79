/** The name that function-go-templating gives its template. */
export const ROOT_TEMPLATE = 'manifests';

/**
 * `parse`, `fail` and `execution` fail in the cluster too. `unsupported` and `limit` are ours:
 * they say nothing about what the cluster would do.
 */
export type TemplateErrorKind = 'parse' | 'fail' | 'execution' | 'unsupported' | 'limit';

export class TemplateError extends Error {
  override readonly name = 'TemplateError';

  constructor(
    readonly kind: TemplateErrorKind,
    readonly line: number,
    /** The message without its position; for `fail`, the template's own words. */
    readonly reason: string,
    calling?: string,
  ) {
    super(`template: ${ROOT_TEMPLATE}:${line}: ${calling ? `error calling ${calling}: ` : ''}${reason}`);
  }
}

/** A failure in code that does not know where in the template it is. The run adds that. */
export class Fault extends Error {
  constructor(
    reason: string,
    readonly kind: TemplateErrorKind = 'execution',
  ) {
    super(reason);
  }
}

export function refuse(reason: string): never {
  throw new Fault(reason);
}

/** Go can do `what`, and we will not guess at the result. */
export function unsupported(what: string): never {
  throw new Fault(`${what} is not supported by Airframe's template interpreter`, 'unsupported');
}

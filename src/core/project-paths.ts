// Where a user's project keeps things, unless a flag says otherwise.

/** Read where it exists and `--environment` is not given, whatever `--dist` is. */
export const DEFAULT_ENVIRONMENT = 'examples/environment.yaml';

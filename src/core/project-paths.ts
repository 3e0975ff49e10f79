// Where a user's project keeps things, unless a flag says otherwise.

export const DEFAULT_DIST = 'dist';
export const IMPORTS = 'imports';
export const PRODUCTS = 'products';
export const DEFAULT_ACKNOWLEDGEMENTS = 'acknowledgements.yaml';

/** Read where it exists and `--environment` is not given, whatever `--dist` is. */
export const DEFAULT_ENVIRONMENT = 'examples/environment.yaml';

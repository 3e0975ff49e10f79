// Where a user's project keeps things, unless a flag says otherwise.

export const DEFAULT_DIST = 'dist';
export const IMPORTS = 'imports';
export const PRODUCTS = 'products';
/** Holds a folder for each team, unless the team names another place. */
export const TEAM_REQUESTS = 'requests';
export const EXAMPLE_REQUESTS = 'examples/requests';
export const DEFAULT_ACKNOWLEDGEMENTS = 'acknowledgements.yaml';

/** Read where it exists and `--environment` is not given, whatever `--dist` is. */
export const DEFAULT_ENVIRONMENT = 'examples/environment.yaml';

/** Starts the name of a cluster's file in `dist/` that is applied once by hand, then synced from the main branch. */
export const BOOTSTRAP_PREFIX = 'bootstrap-';

/** Starts the name of the file with what differs from one cluster to the next. Objects of one name recur in these. */
export const ENVIRONMENT_PREFIX = 'environment-';

const CLUSTER_FILE = new RegExp(
  String.raw`(?:^|[\\/:])(?:${BOOTSTRAP_PREFIX}|${ENVIRONMENT_PREFIX})([^.\\/]+)\.k8s\.yaml$`,
);

/** The cluster that a file of `dist/` is for, or undefined if every cluster gets it. */
export function clusterOfFile(file: string): string | undefined {
  return CLUSTER_FILE.exec(file)?.[1];
}

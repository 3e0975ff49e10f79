import { resolve } from 'node:path';
import { readDist, type Dist, type Document } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { DEFAULT_DIST } from '../../core/project-paths.js';
import type { FunctionAddress } from '../../simulator/functions/remote/addresses.js';
import { installedFrom, noProducts, platformOf, readEnvironment } from '../../simulator/platform/load.js';
import { distFilesOf } from '../clusters/cluster.js';
import { readRequests, requestFolders } from '../reach/real-requests.js';
import { controlPlanesOf } from './control-plane.js';
import { catalogPolicies, loadPolicies } from './load-policies.js';
import { PolicySet } from './policy-set.js';
import { VariantChecks } from './variant-checks.js';

export interface VerifyArguments {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly environment?: string;
  readonly function?: readonly FunctionAddress[];
  readonly product?: readonly string[];
  readonly variant?: readonly string[];
  /** False for `--no-policies`. */
  readonly policies?: readonly string[] | false;
  readonly maxCases?: number;
  readonly thorough?: boolean;
  /** The names of Compositions whose cases are not run. */
  readonly skip?: readonly string[];
}

/** What a thread needs to load the same run. */
export interface Assignment {
  readonly given: VerifyArguments;
  readonly cwd: string;
  /** Once it has been read: it can come from a pipe. */
  readonly environment?: readonly Manifest[];
}

export function isOwnDist({ given, cwd }: Assignment): boolean {
  return resolve(cwd, given.dist) === resolve(cwd, DEFAULT_DIST);
}

/** `read` is the folder's content, where another command has read it and compiled its templates. */
export async function loadChecks(
  assignment: Assignment,
  onProgress?: (text: string) => void,
  read?: Dist,
): Promise<VariantChecks> {
  const { given, cwd } = assignment;
  const { crds, maxCases, thorough } = given;
  const dist = read ?? readDist(given.dist, cwd);
  // A Composition without its XRD is a finding of its own.
  if (dist.xrds.length + dist.compositions.length === 0) throw noProducts(given.dist);
  const environment = assignment.environment ?? readEnvironment(given.environment, cwd, dist);
  const platform = platformOf(installedFrom(dist, environment, given.function), { cwd, crds });
  const loaded =
    given.policies === false
      ? []
      : [...(await catalogPolicies(platform.xrds, cwd)), ...(await loadPolicies(given.policies ?? [], cwd))];
  const policies = new PolicySet(loaded, !isOwnDist(assignment) && given.policies === undefined);
  const filter = { products: given.product, variants: given.variant, skip: given.skip };
  const controlPlanes = controlPlanesOf(dist, given.dist);
  // The folder can be a whole repository, with its own examples.
  let requests: Document[] | undefined;
  const realRequests = (): Document[] =>
    (requests ??= [
      ...readRequests(requestFolders(distFilesOf(dist.others, given.dist), given.dist), cwd),
      ...dist.others,
    ]);
  return new VariantChecks(platform, dist, {
    ...filter,
    controlPlanes,
    realRequests,
    thorough,
    policies,
    maxCases,
    onProgress,
  });
}

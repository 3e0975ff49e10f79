import { resolve } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { readDist } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { loadSchemas } from '../../apiserver/schema/load.js';
import { LoadedPlatform } from '../../simulator/index.js';
import { readEnvironment } from '../../simulator/platform/load.js';
import { loadPolicies } from './load-policies.js';
import { PolicySet } from './policy-set.js';
import { VariantChecks } from './variant-checks.js';

export interface VerifyArguments {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly environment?: string;
  readonly product?: readonly string[];
  readonly variant?: readonly string[];
  /** False for `--no-policies`. */
  readonly policies?: readonly string[] | false;
  readonly maxCases?: number;
  readonly thorough?: boolean;
}

/** What a thread needs to load the same run. */
export interface Assignment {
  readonly given: VerifyArguments;
  readonly cwd: string;
  /** Once it has been read: it can come from a pipe. */
  readonly environment?: readonly Manifest[];
}

export function isOwnDist({ given, cwd }: Assignment): boolean {
  return resolve(cwd, given.dist) === resolve(cwd, 'dist');
}

export async function loadChecks(assignment: Assignment, onProgress?: (text: string) => void): Promise<VariantChecks> {
  const { given, cwd } = assignment;
  const { crds, maxCases, thorough } = given;
  const dist = readDist(given.dist, cwd);
  if (dist.xrds.length + dist.compositions.length === 0) {
    const message = 'There is no XRD or Composition here, so there is nothing to verify.';
    throw new InputError({
      code: 'nothing-to-verify',
      file: given.dist,
      message,
      fix: 'Run `airframe synth`, or check --dist.',
    });
  }
  const xrds = dist.xrds.map(({ value }) => value);
  const platform = new LoadedPlatform({
    xrds,
    compositions: dist.compositions.map(({ value }) => value),
    schemas: await loadSchemas({ cwd, crds, xrds }),
    environment: assignment.environment ?? readEnvironment(given.environment, cwd),
  });
  const loaded = given.policies === false ? [] : await loadPolicies(given.policies ?? [], cwd);
  const policies = new PolicySet(loaded, !isOwnDist(assignment) && given.policies === undefined);
  const filter = { products: given.product, variants: given.variant };
  return new VariantChecks(platform, dist, { ...filter, thorough, policies, maxCases, onProgress });
}

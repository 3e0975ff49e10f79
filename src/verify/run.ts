import { resolve } from 'node:path';
import { DEFAULT_CASE_LIMIT } from '../cases/cases.js';
import type { Io } from '../cli/io.js';
import type { Format } from '../cli/options.js';
import { colorsFor, printFindings, startProgress } from '../cli/output.js';
import { InputError } from '../findings/errors.js';
import { readDist } from '../manifests/index.js';
import { loadSchemas } from '../schema/load.js';
import { LoadedPlatform } from '../simulate/index.js';
import { readEnvironment } from '../simulate/load.js';
import { loadPolicies } from './load-policies.js';
import { PolicySet } from './policy-set.js';
import { summaryOf, withReplay } from './report.js';
import { verify, type Verification } from './verify.js';

export interface VerifyArguments {
  readonly dist: string;
  readonly crds: readonly string[];
  readonly environment?: string;
  readonly format: Format;
  readonly product?: readonly string[];
  readonly variant?: readonly string[];
  /** False for `--no-policies`. */
  readonly policies?: readonly string[] | false;
  readonly maxCases?: number;
  readonly thorough?: boolean;
}

/** `airframe verify`. */
export async function runVerify(given: VerifyArguments, io: Io): Promise<void> {
  const { cwd } = io;
  const { crds, environment, format, maxCases = DEFAULT_CASE_LIMIT } = given;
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
    environment: readEnvironment(environment, cwd),
  });
  const isOwnDist = resolve(cwd, given.dist) === resolve(cwd, 'dist');
  const loaded = given.policies === false ? [] : await loadPolicies(given.policies ?? [], cwd);
  const policies = new PolicySet(loaded, !isOwnDist && given.policies === undefined);

  const progress = startProgress(io);
  let result: Verification;
  try {
    const filter = { products: given.product, variants: given.variant, thorough: given.thorough };
    result = verify(platform, dist, { ...filter, policies, maxCases, onProgress: (text) => progress.update(text) });
  } finally {
    progress.done();
  }

  const flags = [
    ...(isOwnDist ? [] : ['--dist', given.dist]),
    ...crds.flatMap((folder) => ['--crds', folder]),
    ...(environment === undefined ? [] : ['--environment', environment]),
  ];
  printFindings(
    io,
    format,
    result.findings.map((finding) => withReplay(finding, flags)),
    {
      summary: summaryOf(result, maxCases, colorsFor(io)),
      json: { checked: result.checked },
    },
  );
}

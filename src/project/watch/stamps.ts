// Describes the files that a process or a thread loads once, so that it can be replaced when one of them changes.
import { resolve } from 'node:path';
import { modulesOfPolicies } from '../../analysis/check/policy-sources.js';
import type { CheckOptions } from '../../analysis/check/steps.js';
import { toolchainFiles } from '../../analysis/check/toolchain.js';
import { policyFiles } from '../../analysis/verify/load-policies.js';
import { listFiles, statIfAny } from '../../core/manifests/index.js';
import { IMPORTS } from '../../core/project-paths.js';

/** Each is undefined where it cannot be told which files count. */
export type Stamps = Readonly<Record<'app' | 'requests' | 'variants', string | undefined>>;

/** `ofPolicies` are the modules of the policies, as far as they can be found. */
export function stampsOf({ crds, policies = [] }: CheckOptions, cwd: string): Stamps & { ofPolicies: string[] } {
  const ofPolicies: string[] = [];
  const stamp = (earlier: string | undefined, list: () => Iterable<string> | undefined): string | undefined => {
    try {
      const files = list();
      if (earlier === undefined || !files) return undefined;
      return earlier + Array.from(files, (file) => stampOf(resolve(cwd, file))).join('');
    } catch {
      // The step that reads the file reports it.
      return undefined;
    }
  };
  const app = stamp('', () => toolchainFiles(cwd));
  const schemas = [`${IMPORTS}/schemas`, ...crds].filter((path) => statIfAny(resolve(cwd, path)));
  const requests = stamp(app, () => listFiles(schemas, cwd));
  const variants = stamp(requests, () => {
    const { files, isWhole } = modulesOfPolicies(policies === false ? [] : policyFiles(policies, cwd), cwd);
    ofPolicies.push(...files);
    return isWhole ? files : undefined;
  });
  return { app, requests, variants, ofPolicies };
}

function stampOf(path: string): string {
  const stats = statIfAny(path);
  return `${path} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}\n`;
}

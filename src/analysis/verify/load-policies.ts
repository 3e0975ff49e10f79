import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, isReportedError, messageOf } from '../../core/findings/errors.js';
import { listFiles } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import { DNS_LABEL } from '../../core/model/names.js';
import type { Xrd } from '../../core/model/objects.js';
import { packagePath } from '../../core/package-root.js';
import { PRODUCTS } from '../../core/project-paths.js';
import { isPolicy } from '../policy/types.js';
import { confine, withinTime, type Culprit } from './confine.js';
import type { LoadedPolicy } from './policy-set.js';

const LOADING_SECONDS = 30;
export const POLICY_FILE = /^policies\.[cm]?[jt]s$/;

/** The named files, and the policy files of the named folders or else of `products/`. */
export function policyFiles(paths: readonly string[], cwd: string): string[] {
  const roots = paths.length > 0 || !existsSync(resolve(cwd, PRODUCTS)) ? paths : [PRODUCTS];
  return listFiles(roots, cwd, POLICY_FILE);
}

/** The policies of the named files and folders, or else those below `products/`. */
export async function loadPolicies(paths: readonly string[], cwd: string): Promise<LoadedPolicy[]> {
  const empty = paths.find((path) => listFiles([path], cwd, POLICY_FILE).length === 0);
  if (empty !== undefined) {
    throw new InputError({ code: 'no-policies', file: empty, message: 'There is no policies.ts in this folder.' });
  }
  const loaded: LoadedPolicy[] = [];
  const files = policyFiles(paths, cwd);
  // What tsc left beside a source is the same policies, or an older state of them.
  const isCompiled = (file: string): boolean => file.endsWith('js') && files.includes(file.replace(/js$/, 'ts'));
  for (const file of files.filter((each) => !isCompiled(each))) {
    const exported = await moduleAt(file, cwd);
    // A CommonJS file may export one policy and nothing around it.
    const policies = [exported, ...Object.values(exported)].flat().filter(isPolicy);
    if (policies.length === 0) {
      const fix = "Export what `policy()` of 'cdk8s-airframe/policy' returns, by name or in a list.";
      throw new InputError({ code: 'no-policies', file, message: 'This file exports no policy.', fix });
    }
    for (const policy of policies) if (!loaded.some((known) => known.policy === policy)) loaded.push({ policy, file });
  }
  return loaded;
}

/** The policies that come with the products that the project takes from `cdk8s-airframe/products`. */
export async function catalogPolicies(xrds: readonly Xrd[], cwd: string): Promise<LoadedPolicy[]> {
  const loaded: LoadedPolicy[] = [];
  for (const product of catalogProductsIn(xrds)) {
    const built = packagePath(`lib/${PRODUCTS}/${product}/policies.js`);
    if (!DNS_LABEL.test(product) || !existsSync(built)) {
      const message = `An XRD says that it is the product ${JSON.stringify(product)}, which this Airframe does not have.`;
      throw new InputError({ code: 'no-policies', message, fix: 'Run npm install, and then airframe synth.' });
    }
    const file = relative(cwd, packagePath(`${PRODUCTS}/${product}/policies.ts`));
    const policies = Object.values(await moduleAt(built, cwd))
      .flat()
      .filter(isPolicy);
    loaded.push(...policies.map((policy) => ({ policy, file })));
  }
  return loaded;
}

async function moduleAt(file: string, cwd: string): Promise<Record<string, unknown>> {
  const path = resolve(cwd, file);
  const tsx = /\.[cm]?js$/.test(file) ? undefined : tsxOf(file, cwd);
  // tsx's hook for `require` needs no loader thread, as `import` would, and unlike `tsx.require` it uses tsx's cache.
  const unregister = tsx?.register();
  const culprit: Culprit = () => ({ message: 'Loading this file', file });
  try {
    // Only what `require` runs can be confined, so `import` is for the files that need it.
    const required = confine(() => requireIfPossible(path), LOADING_SECONDS, culprit);
    return Object(required ?? (await withinTime(import(pathToFileURL(path).href), LOADING_SECONDS, culprit)));
  } catch (error) {
    if (isReportedError(error)) throw error;
    const message = `The policies cannot be loaded: ${messageOf(error).replace(/\nRequire stack:.*/s, '')}`;
    throw new InputError({ code: 'invalid-policies', file, message });
  } finally {
    unregister?.();
  }
}

/** The exports of a file, or nothing for a module that uses `await` or that this Node cannot `require`. */
function requireIfPossible(path: string): unknown {
  try {
    return createRequire(path)(path);
  } catch (error) {
    if (/^ERR_REQUIRE_(ASYNC_MODULE|ESM)$/.test(String(Object(error).code))) return undefined;
    throw error;
  }
}

function tsxOf(file: string, cwd: string): { register(): () => void } {
  for (const from of [join(cwd, 'package.json'), import.meta.url]) {
    try {
      return createRequire(from)('tsx/cjs/api') as ReturnType<typeof tsxOf>;
    } catch {
      // The next place may have it.
    }
  }
  const message = 'Policies in TypeScript need the package tsx, which this project lacks.';
  throw new InputError({ code: 'invalid-policies', file, message, fix: 'Run `npm install --save-dev tsx`.' });
}

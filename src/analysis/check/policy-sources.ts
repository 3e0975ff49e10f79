// The files that a project's policies are made of.
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';

const IMPORT = /\b(?:from|import|require)\s*(?:\(\s*)?(?:\/\*[^*]*\*\/\s*|\/\/.*\n\s*)?(['"])([^'"\n]+)\1/g;
const TYPE_IMPORT = /^(?:import|export) type\s*(?:\{[^{}'"]*\}|\*(?: as [\w$]+)?|\s[\w$]+)\s*from\s*(['"])[^'"\n]+\1/gm;
const COMPUTED_IMPORT = /\b(?:import|require)\s*\(\s*(?!['"][^'"\n]+['"]\s*\))/;
const SELF_CONTAINED = /^(node:)?(assert|buffer|crypto|net|path|url|util)(\/|$)/;
/** Any other package may read a file for a policy, as `Yaml.load` of cdk8s does. */
const SELF_CONTAINED_PACKAGE = /^(?:cdk8s-airframe(?!\/testing)|constructs|zod)(?:\/|$)/;
const ENDINGS = ['', '.ts', '.tsx', '.js', '.json', '/index.ts', '/index.js'];

/**
 * The given modules and all that they import from the project, as absolute paths. Undefined if that cannot be told:
 * a module computes an import, or imports a package or a module of Node that may read files.
 */
export function sourcesOfPolicies(files: readonly string[], cwd: string): Set<string> | undefined {
  const modules = modulesOfPolicies(files, cwd);
  return modules.isWhole ? modules.files : undefined;
}

/** As many of those sources as can be found. */
export function modulesOfPolicies(files: readonly string[], cwd: string): { files: Set<string>; isWhole: boolean } {
  let isWhole = true;
  const found = new Set(files.map((file) => resolve(cwd, file)));
  for (const file of found) {
    // Node finds the imports of a linked module beside its target.
    const target = realpathSync(file);
    found.add(target);
    if (target !== file || file.endsWith('.json')) continue;
    const text = readFileSync(file, 'utf8').replace(TYPE_IMPORT, '');
    if (COMPUTED_IMPORT.test(text)) isWhole = false;
    for (const [, , name = ''] of text.matchAll(IMPORT)) {
      if (name.startsWith('.')) {
        const path = resolve(dirname(file), name);
        const candidates = [path.replace(/js$/, 'ts'), ...ENDINGS.map((ending) => path + ending)];
        const modules = candidates.filter((it) => existsSync(it) && statSync(it).isFile());
        if (modules.length === 0) isWhole = false;
        for (const module of modules) found.add(module);
      } else if (!/\s/.test(name) && !isSelfContained(name, file)) {
        isWhole = false;
      }
    }
  }
  return { files: found, isWhole };
}

function isSelfContained(name: string, from: string): boolean {
  return isBuiltin(name) ? SELF_CONTAINED.test(name) : SELF_CONTAINED_PACKAGE.test(name) && isInstalled(name, from);
}

/** Whether the lock file decides what this import is. A workspace's package is a link to sources that it does not cover. */
function isInstalled(specifier: string, from: string): boolean {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  if (name === 'cdk8s-airframe') return true;
  const folder = (createRequire(from).resolve.paths(name) ?? []).map((it) => join(it, name)).find(existsSync);
  return folder !== undefined && realpathSync(folder).split(sep).includes('node_modules');
}

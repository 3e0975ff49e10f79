// Converts Compositions until `synth` accepts the code. What it refuses falls back to a plain resource, or to patches.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix, relative, sep } from 'node:path';
import { isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Host } from '../../core/host.js';
import { writeFolder } from '../../core/manifests/index.js';
import { IMPORTS } from '../../core/project-paths.js';
import { runApp } from '../synth/run-app.js';
import { convert, type Conversion } from './conversion.js';
import { MAIN_FILE, printMainModule, type AdoptedProduct, type AdoptedVariant } from './products.js';
import { classesOf } from './variant/classes.js';
import { constructIdOf, printVariantModule } from './variant/module.js';

const NEEDED_PACKAGES = ['cdk8s-airframe', 'cdk8s', 'zod', 'tsx'];
/** These are faults of the original, which `verify` also reports. The code says the same, with a waiver. */
const WAIVED = new Set(['secret-conflict', 'unsupported-policies']);

export interface AdoptedPlatform {
  readonly conversions: ReadonlyMap<AdoptedVariant, Conversion>;
  /** The variants and the app, by their paths from the output folder. */
  readonly files: ReadonlyMap<string, string>;
  /** What the app writes, unless it could not be run. */
  readonly dist?: ReadonlyMap<string, Uint8Array>;
  /** Why it could not. */
  readonly errors: readonly Finding[];
}

/** Runs the app at a path of the project, and gives the files that it writes. */
export type Synthesizer = (main: string, io: Host) => Promise<ReadonlyMap<string, Uint8Array>>;

const inOwnProcess: Synthesizer = async (main, io) =>
  (await runApp(`node --import tsx ${main}`, io, () => undefined)).written;

export async function adoptPlatform(
  products: readonly AdoptedProduct[],
  contracts: ReadonlyMap<string, string>,
  folder: string,
  io: Host,
  synthesize: Synthesizer = inOwnProcess,
): Promise<AdoptedPlatform> {
  const findClass = classesOf(io.cwd, new Map(products.map(({ file, xrd }) => [file, xrd])));
  const convertAll = (): Map<AdoptedVariant, Conversion> =>
    new Map(
      products.flatMap(({ variants }) => variants.map((variant) => [variant, convert(variant, findClass)] as const)),
    );
  const filesIn = (root: string, conversions: ReadonlyMap<AdoptedVariant, Conversion>): Map<string, string> => {
    const modules = [...conversions].map(([{ file }, conversion]) => {
      const imports = relative(dirname(join(root, file)), join(io.cwd, IMPORTS)).replaceAll(sep, '/');
      const specifiers = {
        contract: `../${posix.dirname(file)}.js`,
        imports: imports.startsWith('..') ? imports : `./${imports}`,
      };
      return [file, printVariantModule(conversion, specifiers)] as const;
    });
    return new Map([...modules, [MAIN_FILE, printMainModule(products)]]);
  };
  let conversions = convertAll();
  const result = (rest: Pick<AdoptedPlatform, 'dist' | 'errors'>): AdoptedPlatform => ({
    conversions,
    files: filesIn(folder, conversions),
    ...rest,
  });
  for (;;) {
    // Inside the project, where the app finds its packages.
    const trial = mkdtempSync(join(io.cwd, '.airframe-adopt-'));
    const name = relative(io.cwd, trial);
    try {
      writeFolder(trial, new Map([...contracts, ...filesIn(trial, conversions)]));
      return result({ dist: await synthesize(`${name}/${MAIN_FILE}`, io), errors: [] });
    } catch (error) {
      if (!isReportedError(error)) throw error;
      const errors = error.findings.filter(({ severity }) => severity === 'error');
      const missing = NEEDED_PACKAGES.filter((it) => !isInstalled(it, io.cwd));
      if (missing.length > 0 && errors.some(({ code }) => code === 'app-failed'))
        return result({ errors: [notRun(missing)] });
      const progress = products.flatMap((product) =>
        product.variants.map((it) => giveWay(product, it, conversions.get(it), errors)),
      );
      const shown = relative(io.cwd, folder);
      if (!progress.includes(true))
        return result({ errors: errors.map((it) => ({ ...it, file: it.file?.replace(name, shown) })) });
      conversions = convertAll();
    } finally {
      rmSync(trial, { recursive: true, force: true });
    }
  }
}

function notRun(missing: readonly string[]): Finding {
  const message = `The code was not run, and so not compared with the original: this folder has no ${missing.join(', ')}.`;
  return {
    code: 'not-run',
    severity: 'error',
    message,
    fix: `Run npm install ${missing.join(' ')}, and adopt again.`,
  };
}

function isInstalled(name: string, cwd: string): boolean {
  const folders = createRequire(join(cwd, 'package.json')).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

/** Notes the least retreat that may end a variant's errors, and tells whether there was one. */
function giveWay(
  product: AdoptedProduct,
  { id, file, setbacks }: AdoptedVariant,
  conversion: Conversion | undefined,
  errors: readonly Finding[],
): boolean {
  const own = errors.filter(
    (it) => it.where?.[0] === `${product.id}/${id}` || it.file?.replaceAll(sep, '/').endsWith(`/${file}`),
  );
  if (own.length === 0 || !conversion || setbacks.whole !== undefined) return false;
  const describe = ({ field, message }: Finding): string => (field ? `${field}: ${message}` : message);
  const keyOf = ({ where }: Finding): string | undefined =>
    conversion.converted.resources.find(({ key }) => constructIdOf(key) === where?.[1])?.key;
  const waived = conversion.waivers.map(({ code, resource }) => `${code} ${resource}`);
  for (const error of own) {
    const [key, { code, field }] = [keyOf(error), error];
    if (key === undefined) continue;
    if (WAIVED.has(code) && !waived.includes(`${code} ${key}`))
      setbacks.waivers.push({ code, resource: key, field, reason: 'The original Composition does the same.' });
    else if (!conversion.classOf(key)) setbacks.kept.set(key, describe(error));
    else if (!setbacks.untyped.has(key)) setbacks.untyped.set(key, describe(error));
  }
  if (own.some((error) => keyOf(error) !== undefined)) return true;
  // The type of a class can also be what the status or a connection detail does not take.
  const typed = conversion.converted.resources.filter(({ key }) => conversion.classOf(key));
  const reason = own.map(describe).join(' ');
  for (const { key } of typed) setbacks.untyped.set(key, reason);
  if (typed.length === 0) setbacks.whole = reason;
  return true;
}

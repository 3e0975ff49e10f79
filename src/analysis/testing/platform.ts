import { FindingsError, InputError } from '../../core/findings/errors.js';
import { distFromDocuments, parseDocuments, readDist, readFiles } from '../../core/manifests/index.js';
import type { Dist, Document } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { DEFAULT_DIST } from '../../core/project-paths.js';
import { Cloud, simulationFindings, Simulation as Core } from '../../simulator/index.js';
import { installedFrom, manifestsOf, platformOf, readEnvironment } from '../../simulator/platform/load.js';
import { Stepper, LOADED } from './stepper.js';
import type { Rendered, SimulateOptions, Simulation } from './types.js';

/** A folder of XRDs and Compositions, the manifests themselves, or a cdk8s App or Chart. */
export type PlatformSource = string | readonly object[] | { synthYaml(): string } | { toJson(): readonly object[] };

export interface PlatformOptions {
  /** EnvironmentConfigs, or a file of them. @default 'examples/environment.yaml', where it exists */
  readonly environment?: string | readonly object[];
  /** Folders of CRD files, beside the schemas in `imports/`. @default none */
  readonly crds?: readonly string[];
  /** Where relative paths and `imports/` are. @default the working folder */
  readonly cwd?: string;
}

/** A loaded platform. Its methods take a request as an object, as YAML text, or as the path of a file. */
export interface TestPlatform {
  /** What a request becomes once converged. Throws if it is invalid, its template fails, or it never converges. */
  render(request: object | string, options?: SimulateOptions): Rendered;
  /** A request that has just been created, before its first reconcile. */
  simulate(request: object | string, options?: SimulateOptions): Simulation;
}

/**
 * Loads a platform for tests. Load it once and share it, because it keeps the parsed templates.
 * @example loadPlatform('dist').render('examples/requests/database.yaml', { variant: 'aws' }).resources.server;
 */
export function loadPlatform(source: PlatformSource = DEFAULT_DIST, options: PlatformOptions = {}): TestPlatform {
  const { cwd = process.cwd(), crds = [], environment } = options;
  const dist = distOf(source, cwd);
  const configs =
    typeof environment === 'object'
      ? manifestsOf(documentsOf(environment, '<environment>'))
      : readEnvironment(environment, cwd, dist);
  const loaded = platformOf(installedFrom(dist, configs), { cwd, crds });
  const start = (
    request: object | string,
    { cloud, overrides = {}, variant, cluster }: SimulateOptions = {},
  ): [Stepper, Core] => {
    if (cloud !== undefined && !(cloud instanceof Cloud)) {
      throw new InputError({
        code: 'invalid-cloud',
        message: 'The `cloud` option takes the `cloud` of another simulation.',
      });
    }
    // A test gives the values that its template waits for, and may check what happens without them.
    const core = new Core(loaded, requestOf(request, cwd), { cloud, variant, cluster, keepsPlaceholders: true });
    const stepper = new Stepper(core);
    for (const [key, values] of Object.entries(overrides)) stepper.override(key, values);
    return [stepper, core];
  };
  const platform: TestPlatform = {
    simulate: (request, settings) => start(request, settings)[0],
    render(request, settings) {
      const [stepper, core] = start(request, settings);
      stepper.converge();
      const errors = simulationFindings(core).filter(({ severity }) => severity === 'error');
      if (errors.length > 0) throw new FindingsError(errors);
      return stepper;
    },
  };
  LOADED.set(platform, loaded);
  return platform;
}

function distOf(source: PlatformSource, cwd: string): Dist {
  if (typeof source === 'string') return readDist(source, cwd);
  if ('synthYaml' in source) return distFromDocuments(parseDocuments(source.synthYaml(), '<app>'));
  const manifests: unknown = 'toJson' in source ? source.toJson() : source;
  if (Array.isArray(manifests)) return distFromDocuments(documentsOf(manifests, '<manifests>'));
  const expected = 'a folder, a list of manifests, or a cdk8s App or Chart';
  throw new InputError({ code: 'invalid-platform', message: 'loadPlatform cannot read this source.', expected });
}

/** Reads objects as if from a file, which copies them and applies the same limits. */
function documentsOf(objects: readonly unknown[], name: string): Document[] {
  return objects.flatMap((object) => parseDocuments(JSON.stringify(object), name));
}

function requestOf(request: object | string, cwd: string): Manifest {
  let documents: Document[];
  if (typeof request !== 'string') documents = documentsOf([request], '<request>');
  else documents = /\n|^\s*\{/.test(request) ? parseDocuments(request, '<request>') : readFiles([request], cwd);
  const [manifest, ...others] = manifestsOf(documents);
  if (manifest && others.length === 0) return manifest;
  throw new InputError({
    code: 'not-one-request',
    message: `A simulation takes one request, not ${documents.length}.`,
  });
}

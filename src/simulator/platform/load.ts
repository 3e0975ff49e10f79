import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_DIST, DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import { FindingsError, InputError } from '../../core/findings/errors.js';
import {
  duplicateKeys,
  isManifest,
  readDist,
  readFiles,
  unappliedPatches,
  type Dist,
  type Document,
} from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { asServed } from '../../apiserver/schema/crossplane-v1.js';
import { loadSchemas, type SchemaOptions } from '../../apiserver/schema/load.js';
import { functionsIn } from '../functions/recognition.js';
import { resolveAddresses, type FunctionAddress } from '../functions/remote/addresses.js';
import { commonEnvironment, joinEnvironments } from './environment.js';
import { LoadedPlatform } from './platform.js';
import type { Finding } from '../../core/findings/finding.js';

export interface PlatformSources {
  readonly cwd: string;
  /** @default 'dist' */
  readonly dist?: string;
  /** Folders of plain CRD files. */
  readonly crds?: readonly string[];
  /** @default 'examples/environment.yaml', where it exists */
  readonly environment?: string;
  /** The functions that the user has started. */
  readonly function?: readonly FunctionAddress[];
}

/** What a control plane has installed, as plain data that can be sent to another thread. */
export type Installed = Pick<
  LoadedPlatform,
  'xrds' | 'compositions' | 'environment' | 'installedFunctions' | 'running'
>;

/** Reads a platform from the files that a command's flags name. A folder without an XRD is refused. It adds to `warnings`. */
export function loadPlatform(sources: PlatformSources, warnings: Finding[] = []): LoadedPlatform {
  return platformFrom(readDist(sources.dist ?? DEFAULT_DIST, sources.cwd), sources, warnings);
}

/** The same, for a folder that has been read already. */
export function platformFrom(
  found: Dist,
  sources: PlatformSources & Pick<SchemaOptions, 'withCatalog'>,
  warnings: Finding[],
): LoadedPlatform {
  const { cwd, dist = DEFAULT_DIST, environment } = sources;
  if (found.xrds.length === 0) throw noProducts(dist);
  warnings.push(...[...found.xrds, ...found.compositions].flatMap(duplicateKeys), ...unappliedPatches(found.others));
  return platformOf(installedFrom(found, readEnvironment(environment, cwd, found), sources.function), sources);
}

export function installedFrom(
  dist: Dist,
  environment: readonly Manifest[],
  addresses?: readonly FunctionAddress[],
): Installed {
  const [xrds, compositions] = [dist.xrds.map(({ value }) => value), dist.compositions.map(({ value }) => value)];
  const running = resolveAddresses(addresses, compositions);
  return { xrds, compositions, environment, installedFunctions: functionsIn(dist.others), running };
}

/** Makes a platform of manifests that have been read already, with the project's schemas. */
export function platformOf(
  installed: Installed,
  { cwd, crds, withCatalog }: Omit<SchemaOptions, 'xrds'>,
): LoadedPlatform {
  const xrds = asServed(installed.xrds, installed.compositions);
  return new LoadedPlatform({ ...installed, schemas: loadSchemas({ cwd, crds, withCatalog, xrds }) });
}

/** The error of every command that is given a folder without an XRD. */
export function noProducts(
  dist: string,
  message = 'There is no XRD here, so nothing says what a request is.',
): InputError {
  const fix = 'Run `airframe synth`, or name the folder with --dist.';
  return new InputError({ code: 'no-products', file: dist, message, fix });
}

/** The objects of the environment file, and the EnvironmentConfigs of `dist`. A file that is named has the last word. */
export function readEnvironment(file: string | undefined, cwd: string, dist?: Dist): Manifest[] {
  const isAbsent = file === undefined && !existsSync(resolve(cwd, DEFAULT_ENVIRONMENT));
  const objects = isAbsent ? [] : manifestsOf(readFiles([file ?? DEFAULT_ENVIRONMENT], cwd));
  return joinEnvironments(file === undefined ? [] : objects, commonEnvironment(dist?.others ?? [], objects));
}

/** The documents' objects. Anything else is refused, and so is a duplicate key. */
export function manifestsOf(documents: readonly Document[]): Manifest[] {
  return documents.map((document) => {
    if (document.findings.length > 0) throw new FindingsError(document.findings);
    if (isManifest(document.value)) return document.value;
    throw new InputError({
      code: 'not-a-manifest',
      ...document.locate(),
      message: 'This document is no Kubernetes object.',
      expected: 'a map with apiVersion and kind',
    });
  });
}

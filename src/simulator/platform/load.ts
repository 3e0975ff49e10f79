import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import { FindingsError, InputError } from '../../core/findings/errors.js';
import { isManifest, readDist, readFiles, type Document } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { loadSchemas } from '../../apiserver/schema/load.js';
import { LoadedPlatform } from './platform.js';

export interface PlatformSources {
  readonly cwd: string;
  /** @default 'dist' */
  readonly dist?: string;
  /** Folders of plain CRD files. */
  readonly crds?: string[];
  /** @default 'examples/environment.yaml', where it exists */
  readonly environment?: string;
}

export async function loadPlatform({
  cwd,
  dist = 'dist',
  crds,
  environment,
}: PlatformSources): Promise<LoadedPlatform> {
  const found = readDist(dist, cwd);
  const xrds = found.xrds.map((document) => document.value);
  return new LoadedPlatform({
    xrds,
    compositions: found.compositions.map((document) => document.value),
    schemas: await loadSchemas({ cwd, crds, xrds }),
    environment: readEnvironment(environment, cwd),
  });
}

export function readEnvironment(file: string | undefined, cwd: string): Manifest[] {
  if (file === undefined && !existsSync(resolve(cwd, DEFAULT_ENVIRONMENT))) return [];
  return manifestsOf(readFiles([file ?? DEFAULT_ENVIRONMENT], cwd));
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

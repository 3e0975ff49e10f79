import { basename, dirname, resolve } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import type { Host } from '../../core/host.js';
import { isManifestPath, writeFolder } from '../../core/manifests/index.js';
import { formatReference, parseReference, type PackageReference } from '../../core/model/package-reference.js';
import { packageFile, packageImage } from '../oci/image.js';
import { Registry } from '../oci/registry.js';
import { buildConfiguration, type Configuration, type ConfigurationSources } from './configuration.js';

export interface PackageOptions extends Omit<ConfigurationSources, 'cwd'> {
  readonly output: string;
  /** `REGISTRY/REPOSITORY:TAG` */
  readonly push?: string;
}

export interface PackageResult extends Omit<Configuration, 'stream'> {
  /** That of the image's manifest, by which a registry knows it. */
  readonly digest: string;
  readonly pushed?: string;
}

/** Writes `dist/` as a Crossplane Configuration, and uploads it if asked to. */
export async function writePackage(options: PackageOptions, { cwd, env }: Host): Promise<PackageResult> {
  const target = options.push === undefined ? undefined : checkedTarget(options.push);
  const path = checkedOutput(options.output, cwd);
  const { stream, ...configuration } = buildConfiguration({ ...options, cwd });
  const image = await packageImage(stream);
  writeFolder(dirname(path), new Map([[basename(path), await packageFile(image)]]));
  if (target) await new Registry(target, env, 'push').push(image);
  const { digest } = image.manifest;
  return { ...configuration, digest, pushed: target && formatReference({ ...target, digest }) };
}

function checkedTarget(text: string): PackageReference {
  const reference = parseReference(text.replace(/^oci:\/\//, ''));
  if (reference && reference.digest === undefined) return reference;
  throw new InputError({
    code: 'invalid-usage',
    message: '--push needs a registry, a repository and a tag.',
    found: text,
    expected: 'a reference such as ghcr.io/acme/platform:v1.0.0',
  });
}

function checkedOutput(output: string, cwd: string): string {
  if (!/(^-?|^\.|[\\/])$/.test(output) && !isManifestPath(basename(output))) return resolve(cwd, output);
  const message = '--output needs the name of a file for the package, which is an archive and not YAML.';
  throw new InputError({
    code: 'invalid-usage',
    message,
    found: JSON.stringify(output),
    expected: 'a name such as platform.xpkg',
  });
}

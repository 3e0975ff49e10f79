import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, relative } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { onTestFinished } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { ROOT } from '../../support/files.js';

export const text = { type: 'string' };
export const object = (properties: object, rest: object = {}) => ({ type: 'object', properties, ...rest });

export function version(name: string, spec: object = object({ size: text }), rest: object = {}) {
  const status = object({ id: text });
  return { name, served: true, storage: true, schema: { openAPIV3Schema: object({ spec, status }) }, ...rest };
}

export function crd(
  kind: string,
  { group = 'example.org', spec = undefined as object | undefined, versions = [version('v1', spec)] as object[] } = {},
) {
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, names: { kind, plural }, scope: 'Namespaced', versions },
  };
}

export const yaml = (...documents: object[]) => printYaml(documents);

/** Every file below a folder. */
export function filesOf(...path: string[]): Record<string, string> {
  const folder = join(...path);
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name)).sort();
  return Object.fromEntries(paths.map((file) => [relative(folder, file), readFileSync(file, 'utf8')]));
}

export const recordOf = (cwd: string) => JSON.parse(readFileSync(join(cwd, 'imports/imports.json'), 'utf8'));
export const kindsOf = (cwd: string) => Object.keys(recordOf(cwd).kinds);
export const moduleOf = (cwd: string, group = 'example.org') => readFileSync(join(cwd, `imports/${group}.ts`), 'utf8');

/** What the compiler says about a scratch project. The library's own source is for `npm run typecheck`. */
export function tsc(cwd: string, ...args: string[]): string {
  const { stdout, stderr } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), args, { cwd, encoding: 'utf8' });
  return stdout.replace(/^\.\.\/.*\n( .*\n)*/gm, '') + stderr;
}

/** Runs a TypeScript file of a scratch project, and returns what it prints. */
export function tsx(cwd: string, file: string): string {
  return execFileSync(process.execPath, ['--import', 'tsx', file], { cwd, encoding: 'utf8' });
}

/** The host and port of a server on loopback that lives until the running test ends. */
export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const sha256 = (content: string | Uint8Array) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

export async function layer(files: Record<string, string>): Promise<Buffer> {
  const pack = tar.pack();
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, content);
  pack.finalize();
  return gzipSync(await buffer(pack));
}

export const packageYaml = (...crds: object[]) =>
  yaml({ apiVersion: 'meta.pkg.crossplane.io/v1', kind: 'Provider', metadata: { name: 'provider-example' } }, ...crds);

const IMAGE = 'application/vnd.oci.image.manifest.v1+json';
const INDEX = 'application/vnd.oci.image.index.v1+json';
export const CONFIG = '{}';

function descriptor(mediaType: string, content: string | Buffer, rest: object = {}) {
  return { mediaType, digest: sha256(content), size: Buffer.byteLength(content), ...rest };
}

/** An image manifest; `base` are the layers that carry the xpkg annotation. */
export function image(layers: Buffer[], ...base: Buffer[]): string {
  const marks = (content: Buffer) => (base.includes(content) ? { annotations: { 'io.crossplane.xpkg': 'base' } } : {});
  return JSON.stringify({
    schemaVersion: 2,
    mediaType: IMAGE,
    config: descriptor('application/vnd.oci.image.config.v1+json', CONFIG),
    layers: layers.map((content) => descriptor('application/vnd.oci.image.layer.v1.tar+gzip', content, marks(content))),
  });
}

/** An index of image manifests by `os/architecture`. */
export function index(images: Record<string, string>): string {
  const manifests = Object.entries(images).map(([platform, manifest]) => {
    const [os, architecture] = platform.split('/');
    return descriptor(IMAGE, manifest, { platform: { os, architecture } });
  });
  return JSON.stringify({ schemaVersion: 2, mediaType: INDEX, manifests });
}

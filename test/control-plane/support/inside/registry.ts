import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { TOOLS } from '../../../cluster/support/programs.js';

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';

/** Packages that only tests install. */
const PACKAGES = join(import.meta.dirname, '../../packages');

const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** The last part of an image's repository, such as `provider-aws-rds`. */
export const packageName = (image: string) => basename(image).replace(/[:@].*/, '');

/** A registry that has every package at every version: its metadata and its CRDs, and no program. It also takes pushes. */
export class Registry {
  readonly #blobs = new Map<string, Buffer>();
  /** The manifests, by the path to which they were pushed. */
  readonly #pushed = new Map<string, Buffer>();

  constructor(
    private readonly project: string,
    /** What it lists for any repository, when Crossplane resolves a dependency. */
    private readonly tags: string[],
  ) {}

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url, method } = request;
    if (url === '/v2/') return void response.end('{}');
    if (url!.includes('/tags/list')) return void response.end(JSON.stringify({ tags: this.tags }));
    if (method === 'POST') return void response.writeHead(202, { location: url }).end();
    if (method === 'PUT') {
      const bytes = await buffer(request);
      this.#blobs.set(digestOf(bytes), bytes);
      if (url!.includes('/manifests/')) this.#pushed.set(url!, bytes);
      return void response.writeHead(201).end();
    }
    const [, repository = '', part, version = ''] = /^\/v2\/(.+)\/(manifests|blobs)\/(.+)$/.exec(url!) ?? [];
    const isTag = part === 'manifests' && !version.startsWith('sha256:');
    const body = isTag
      ? (this.#pushed.get(url!) ?? (await this.#image(packageName(repository), version)))
      : this.#blobs.get(version);
    if (!body) return void response.writeHead(404).end();
    const type = part === 'manifests' ? MANIFEST : 'application/octet-stream';
    const headers = { 'content-type': type, 'content-length': body.length, 'docker-content-digest': digestOf(body) };
    response.writeHead(200, headers).end(body);
  }

  async #image(name: string, version: string): Promise<Buffer> {
    const archive = pack();
    archive.entry({ name: 'package.yaml', mtime: new Date(0) }, this.#documents(name).join('\n---\n'));
    archive.finalize();
    const layer = await buffer(archive);
    const rootfs = { type: 'layers', diff_ids: [digestOf(layer)] };
    const config = Buffer.from(JSON.stringify({ os: 'linux', config: { Labels: { version } }, rootfs }));
    const base = this.#store('application/vnd.oci.image.layer.v1.tar+gzip', gzipSync(layer));
    const manifest = {
      schemaVersion: 2,
      mediaType: MANIFEST,
      config: this.#store('application/vnd.oci.image.config.v1+json', config),
      layers: [{ ...base, annotations: { 'io.crossplane.xpkg': 'base' } }],
    };
    const bytes = Buffer.from(JSON.stringify(manifest));
    this.#store(MANIFEST, bytes);
    return bytes;
  }

  #store(mediaType: string, bytes: Buffer) {
    this.#blobs.set(digestOf(bytes), bytes);
    return { mediaType, size: bytes.length, digest: digestOf(bytes) };
  }

  /** The package's own files where its program is installed, else the CRDs that were imported from it. */
  #documents(name: string): string[] {
    const own = [join(TOOLS, 'share', name, 'package'), join(PACKAGES, name)].find(existsSync);
    if (own) {
      const files = readdirSync(own, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.yaml'));
      // The API server could not reach a conversion webhook. Only provider-kubernetes's legacy Object has one.
      return files
        .map((file) => readFileSync(join(own, file), 'utf8'))
        .filter((text) => !text.includes('strategy: Webhook'));
    }
    // A project imports only the kinds that it composes. This repository has the provider configs as well.
    const crds = new Map(
      [join(TOOLS, '..'), this.project].flatMap((project) => {
        const imports = join(project, 'imports');
        if (!existsSync(imports)) return [];
        const { kinds } = JSON.parse(readFileSync(join(imports, 'imports.json'), 'utf8'));
        const own = Object.keys(kinds).filter((crd) => packageName(kinds[crd].package ?? '') === name);
        return own.map((crd) => [crd, join(imports, 'schemas', `${crd}.json`)] as const);
      }),
    );
    const kind = name.startsWith('function-') ? 'Function' : 'Provider';
    const spec = kind === 'Provider' ? { capabilities: ['SafeStart'] } : {};
    return [
      JSON.stringify({ apiVersion: 'meta.pkg.crossplane.io/v1', kind, metadata: { name }, spec }),
      ...Array.from(crds.values(), (file) => JSON.stringify(JSON.parse(readFileSync(file, 'utf8')))),
    ];
  }
}

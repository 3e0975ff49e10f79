// A Crossplane package as an OCI image. Nothing in it depends on the time or on the machine.
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'fflate';
import tar from 'tar-stream';
import { digestOf, XPKG_ANNOTATION, type Content, type Image } from './registry.js';

/** The image whose only layer holds this YAML stream as `package.yaml`. */
export async function packageImage(stream: string): Promise<Image> {
  const files = await archive([['package.yaml', Buffer.from(stream)]]);
  // Node's own zlib compresses differently from one processor to the next.
  const layer = content('application/vnd.oci.image.layer.v1.tar+gzip', gzipSync(files, { mtime: 0 }));
  const config = content('application/vnd.oci.image.config.v1+json', {
    architecture: 'amd64',
    os: 'linux',
    // A package file has no annotations. Crossplane's CLI makes them from these labels when it pushes one.
    config: { Labels: { [`${XPKG_ANNOTATION}:${layer.digest}`]: 'base' } },
    rootfs: { type: 'layers', diff_ids: [digestOf(files)] },
  });
  const descriptor = ({ mediaType, digest, bytes }: Content): object => ({ mediaType, digest, size: bytes.length });
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = content(mediaType, {
    schemaVersion: 2,
    mediaType,
    config: descriptor(config),
    layers: [{ ...descriptor(layer), annotations: { [XPKG_ANNOTATION]: 'base' } }],
  });
  return { manifest, config, layer };
}

/** The image as an `.xpkg` file, which has the layout of `docker save`. */
export function packageFile({ config, layer }: Image): Promise<Buffer> {
  const layerName = `${layer.digest.replace('sha256:', '')}.tar.gz`;
  const index = [{ Config: config.digest, RepoTags: null, Layers: [layerName] }];
  return archive([
    [config.digest, config.bytes],
    [layerName, layer.bytes],
    ['manifest.json', Buffer.from(JSON.stringify(index))],
  ]);
}

function content(mediaType: string, value: Uint8Array | object): Content {
  const bytes = value instanceof Uint8Array ? value : Buffer.from(JSON.stringify(value));
  return { mediaType, digest: digestOf(bytes), bytes };
}

function archive(files: readonly (readonly [name: string, bytes: Uint8Array])[]): Promise<Buffer> {
  const pack = tar.pack();
  for (const [name, bytes] of files) pack.entry({ name, mode: 0o644, mtime: new Date(0) }, Buffer.from(bytes));
  pack.finalize();
  return buffer(pack);
}

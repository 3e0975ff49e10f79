import type { Host } from '../../core/host.js';
import { messageOf } from '../../core/findings/errors.js';
import { parseJson, valueAt, type Json } from '../../core/model/json.js';
import type { PackageReference } from '../../core/model/package-reference.js';
import { bytes } from './http.js';
import { packageFileIn } from './layer.js';
import { digestOf, Registry, XPKG_ANNOTATION } from './registry.js';

const MANIFEST = {
  accept: [
    'application/vnd.oci.image.index.v1+json',
    'application/vnd.oci.image.manifest.v1+json',
    'application/vnd.docker.distribution.manifest.list.v2+json',
    'application/vnd.docker.distribution.manifest.v2+json',
  ].join(', '),
  mostBytes: 4 * 1024 * 1024,
};
const LAYER_BYTES = 512 * 1024 * 1024;
const DEEPEST_INDEX = 3;
const MOST_LAYERS = 128;

/** The YAML stream of a Crossplane package, found as the xpkg specification says, and the package's digest. */
export async function pullPackage(
  reference: PackageReference,
  env: Host['env'],
): Promise<{ stream: Uint8Array; digest: string }> {
  const registry = new Registry(reference, env);
  const top = await registry.read('manifests', reference.digest ?? reference.tag ?? '', MANIFEST);
  const layers = await layersOf(registry, top, 0);
  const base = layers.filter((layer) => valueAt(layer, ['annotations', XPKG_ANNOTATION]) === 'base');
  if (base.length > 1) throw registry.error('invalid-package', 'More than one layer is marked as the base layer.');

  // Without a marked layer the file is that of the whole image, which the last layer to touch it decides.
  for (const layer of base.length === 1 ? base : layers.toReversed()) {
    const stream = await readLayer(registry, layer);
    if (stream === 'deleted') break;
    if (stream) return { stream, digest: reference.digest ?? digestOf(top) };
  }
  throw registry.error('invalid-package', 'This image has no package.yaml, so it is not a Crossplane package.', {
    fix: "For an operator, import the CRD files or the URL of its release's manifests.",
  });
}

async function layersOf(registry: Registry, content: Buffer, depth: number): Promise<Json[]> {
  const manifest = parseJson(content.toString());
  const [layers, images] = [valueAt(manifest, ['layers']), valueAt(manifest, ['manifests'])];
  if (Array.isArray(layers) && layers.length <= MOST_LAYERS) return layers;
  if (!Array.isArray(images) || images.length === 0 || depth === DEEPEST_INDEX) {
    throw registry.error('invalid-package', 'The registry sent no image that can be read.', {
      expected: `an OCI or Docker v2 image of at most ${MOST_LAYERS} layers, or an index of such images`,
    });
  }
  const platform = (image: Json): string =>
    ['os', 'architecture'].map((part) => valueAt(image, ['platform', part]) as string | undefined).join('/');
  // Crossplane reads linux/amd64. The CRDs are the same for every platform, but attestations are listed here too.
  const image =
    images.find((each) => platform(each) === 'linux/amd64') ??
    images.find((each) => platform(each).startsWith('linux/')) ??
    images[0];
  return layersOf(registry, await registry.read('manifests', digestIn(registry, image), MANIFEST), depth + 1);
}

async function readLayer(registry: Registry, layer: Json): ReturnType<typeof packageFileIn> {
  const digest = digestIn(registry, layer);
  const size = valueAt(layer, ['size']);
  if (typeof size !== 'number' || size > LAYER_BYTES) {
    const details = { found: `${JSON.stringify(size)} bytes`, expected: `at most ${bytes(LAYER_BYTES)}` };
    throw registry.error('too-large', `The size of the layer ${digest} is past the limit.`, details);
  }
  const content = await registry.read('blobs', digest, { mostBytes: size });
  return packageFileIn(content).catch((error: unknown) => {
    throw registry.error('invalid-package', `The layer ${digest} cannot be unpacked: ${messageOf(error)}.`);
  });
}

function digestIn(registry: Registry, descriptor: Json | undefined): string {
  const digest = valueAt(descriptor, ['digest']);
  if (typeof digest === 'string' && /^(sha256:[\da-f]{64}|sha512:[\da-f]{128})$/.test(digest)) return digest;
  const details = { found: JSON.stringify(digest ?? null).slice(0, 200), expected: 'a sha256 or sha512 digest' };
  throw registry.error('invalid-package', 'The image refers to content that cannot be checked.', details);
}

import { posix } from 'node:path';
import { PassThrough, Transform, pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import tar from 'tar-stream';
import { LIMITS } from '../../core/manifests/limits.js';
import { bytes } from './http.js';

/** A layer may hold a provider's whole binary. It is only streamed past. */
const UNPACKED_BYTES = 2048 * 1024 * 1024;
const FILE = '/package.yaml';
const WHITEOUTS = ['/.wh.package.yaml', '/.wh..wh..opq'];

/** `package.yaml` of a layer, or that the layer deletes the one below. Nothing is written to disk. */
export async function packageFileIn(layer: Buffer): Promise<Uint8Array | 'deleted' | undefined> {
  const magic = layer.toString('hex', 0, 4);
  if (magic === '28b52ffd') throw new Error('it is compressed with zstd, and only gzip is supported');
  const unpack = magic.startsWith('1f8b') ? createGunzip({ chunkSize: 1024 * 1024 }) : new PassThrough();
  const entries = tar.extract();
  // A failure on the way ends the loop below with that error.
  pipeline(unpack, limited(UNPACKED_BYTES), entries, () => undefined);
  unpack.end(layer);

  let found: Uint8Array | 'deleted' | undefined;
  for await (const entry of entries) {
    const { name, type, size } = entry.header;
    const path = posix.join('/', name);
    if (WHITEOUTS.includes(path)) found ??= 'deleted';
    if (path !== FILE) entry.resume();
    else if (type !== 'file') throw new Error(`package.yaml is a ${type}, not a file`);
    else if (size > LIMITS.fileBytes)
      throw new Error(`package.yaml is larger than the limit of ${bytes(LIMITS.fileBytes)}`);
    else found = await buffer(entry);
  }
  return found;
}

function limited(most: number): Transform {
  let size = 0;
  return new Transform({
    transform(chunk: Buffer, _, done): void {
      size += chunk.length;
      done(size > most ? new Error(`it is larger than the limit of ${bytes(most)}`) : null, chunk);
    },
  });
}

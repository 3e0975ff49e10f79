import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { PACKAGE_ROOT } from '../../core/package-root.js';
import { PACKAGE_NAME, shippedFiles, shippedManifest } from './shipped.js';

export function vendoredName(): string {
  return `vendor/${PACKAGE_NAME}-${shippedManifest().version}.tgz`;
}

/** The installed package as a tarball again. `npm pack` would run its build, whose sources are not installed. */
export async function packInstalled(): Promise<Uint8Array> {
  const archive = pack();
  const bytes = buffer(archive);
  for (const name of shippedFiles('')) {
    archive.entry({ name: `package/${name}`, mtime: new Date(0) }, readFileSync(join(PACKAGE_ROOT, name)));
  }
  archive.finalize();
  return gzipSync(await bytes);
}

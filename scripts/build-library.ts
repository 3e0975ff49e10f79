// Bundles cdk8s-airframe and cdk8s-airframe/kubernetes: Node takes longer to find their modules than to run them.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { withSharedShapes } from './shared-shapes.js';

const ENTRIES = ['authoring/index.js', 'authoring/builtin/index.js'];

/** Messages name classes, and esbuild renames some. Its own remedy, `keepNames`, slows every closure down. */
const RESTORE_NAMES = `import * as exported from './index.js';
for (const [name, value] of Object.entries(exported))
  if (typeof value === 'function' && value.name !== name) Object.defineProperty(value, 'name', { value: name });
`;

/**
 * Replaces the two entries in `lib/authoring`. What they share, such as `Resource`, is in chunks, which lie as deep as
 * core/package-root.ts. Their names hold a hash, so the entries change whenever they do.
 */
export async function bundleLibrary(lib: string): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: lib,
    // The watch's resident app tells the bundle's own run-memory when a run has ended.
    entryPoints: [...ENTRIES, 'core/run-memory.js'].map((path) => ({
      in: path,
      out: path.replace(/^\w+\/|\.js$/g, ''),
    })),
    outdir: 'authoring',
    write: false,
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  for (const { path, text } of outputFiles) writeFileSync(path, withSharedShapes(text));
  for (const entry of ENTRIES) appendFileSync(join(lib, entry), RESTORE_NAMES);
}

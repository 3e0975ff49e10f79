import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { listFiles, readBytes, readDist, type Enters } from '../../../core/manifests/index.js';
import { DEFAULT_DIST } from '../../../core/project-paths.js';
import type { Snapshot, Side, SourceFile } from './snapshot.js';
import { pathInside } from './repository.js';

const PROJECT_FILES = ['.git', 'cdk8s.yaml', 'package.json'];

/** The manifests at a path on disk. */
export function readPath(path: string, cwd: string, enters?: Enters): SourceFile[] {
  return listFiles([path], cwd, undefined, enters).map((file) => ({
    name: relative(resolve(cwd, path), resolve(cwd, file)).split(sep).join('/'),
    content: readBytes(file, cwd),
  }));
}

/** By their names in `dist`, the files that `synth` would write, and without content those that it would remove. */
export type PendingFiles = ReadonlyMap<string, Uint8Array | undefined>;

/** The project as it is on disk, or as it will be once the `pending` files are written. */
export function workTree(cwd: string, dist: string, pending: PendingFiles = new Map()): Snapshot {
  let files: SourceFile[] | undefined;
  return {
    name: 'the work tree',
    warnings: [],
    get dist() {
      // For its error, which says how to make the folder.
      if (!existsSync(resolve(cwd, dist))) readDist(dist, cwd);
      return (files ??= [
        ...readPath(dist, cwd).filter(({ name }) => !pending.has(name)),
        ...[...pending].flatMap(([name, content]) =>
          content && /\.(ya?ml|json)$/.test(name) ? { name, content } : [],
        ),
      ]);
    },
    show: (path) => path,
    read: (path, enters) => (existsSync(resolve(cwd, path)) ? readPath(path, cwd, enters) : []),
    earlierDists: () => [],
  };
}

/** A copy of the project, or of its dist folder alone. */
export function folderSnapshot(folder: string, cwd: string, dist: string, side: Side): Snapshot {
  const has = (inside: string): boolean => existsSync(resolve(cwd, folder, inside));
  // The head may be a copy too: `--base old --dist new/dist --requests new/requests`.
  const copyOf = (path: string, roots = [cwd, dirname(resolve(cwd, dist))]): string | undefined => {
    const inside = roots.flatMap((root) => pathInside(root, resolve(cwd, path)) ?? []).find(has);
    return inside === undefined ? undefined : join(folder, inside);
  };
  const distCopy = copyOf(dist, [cwd]) ?? copyOf(DEFAULT_DIST, [cwd]);
  const isProject = distCopy !== undefined || PROJECT_FILES.some(has);
  const distFolder = isProject ? distCopy : folder;
  return {
    name: folder,
    warnings: [],
    dist: distFolder === undefined ? [] : readPath(distFolder, cwd),
    show: (path) => (isProject ? join(folder, path) : join(folder, relative(dist, path))),
    // A path that a copy lacks may just not have been copied. Each side reads that in the way that hides no deletion.
    read(path, enters) {
      const copy = isProject ? copyOf(path) : undefined;
      if (copy !== undefined) return readPath(copy, cwd, enters);
      return side === 'head' && isProject && pathInside(cwd, resolve(cwd, path)) !== undefined ? [] : undefined;
    },
    earlierDists: () => [],
  };
}

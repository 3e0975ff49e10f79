import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { listFiles, readBytes } from '../../../core/manifests/index.js';
import { DEFAULT_DIST } from '../../../core/project-paths.js';
import type { Base, SourceFile } from './base.js';
import { pathInside } from './repository.js';

const PROJECT_FILES = ['.git', 'cdk8s.yaml', 'package.json'];

/** The manifests at a path on disk. */
export function readPath(path: string, cwd: string): SourceFile[] {
  return listFiles([path], cwd).map((file) => ({
    name: relative(resolve(cwd, path), resolve(cwd, file)).split(sep).join('/'),
    content: readBytes(file, cwd),
  }));
}

/** A copy of the project, or of its dist folder alone. */
export function folderBase(folder: string, cwd: string, dist: string): Base {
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
    // A path that the copy lacks may just not have been copied. To call its requests new would hide every deletion.
    read(path) {
      const copy = isProject ? copyOf(path) : undefined;
      return copy === undefined ? undefined : readPath(copy, cwd);
    },
    earlierDists: () => [],
  };
}

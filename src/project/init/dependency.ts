import type { Finding } from '../../core/findings/finding.js';
import { dependencyOn, namedOrigin, originOf } from './origin.js';
import { PACKAGE_ROOT } from '../../core/package-root.js';
import { packInstalled, vendoredName } from './vendor.js';

/** How a project comes by Airframe. */
export interface Dependency {
  /** As package.json holds it. */
  readonly spec: string;
  readonly isLinked: boolean;
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly findings: readonly Finding[];
}

/** On what `from` names, or else on the copy that is running. */
export async function dependencyFor(project: string, from: string | undefined, cwd: string): Promise<Dependency> {
  const origin = from === undefined ? originOf(PACKAGE_ROOT) : namedOrigin(from, cwd);
  if (!origin) {
    const name = vendoredName();
    const message = `Where this Airframe came from cannot be told, so the project depends on a copy of it: ${name}.`;
    const fix = 'Commit that file. To depend on a tarball, a checkout or a Git URL instead, pass it as --from.';
    return {
      spec: `file:${name}`,
      isLinked: false,
      files: new Map([[name, await packInstalled()]]),
      findings: [{ code: 'vendored', severity: 'warning', message, fix }],
    };
  }
  const spec = dependencyOn(origin, project);
  const local: Finding = {
    code: 'local-dependency',
    severity: 'warning',
    message: `The project depends on Airframe at ${spec}, which other machines do not have.`,
    fix: 'Before you push, run npm install with a Git URL of Airframe, or with a tarball that you commit.',
  };
  const isLocal = /^(git\+)?file:(\/|[a-z]:)/i.test(spec);
  return { spec, isLinked: origin.kind === 'folder', files: new Map(), findings: isLocal ? [local] : [] };
}

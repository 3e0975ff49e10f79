import { canonicalJson } from '../../core/model/json.js';
import type { SourceFile } from './snapshots/snapshot.js';
import { digest } from '../../core/model/encoding.js';

export function byCodeUnit(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** The id by which a change is acknowledged. It is stored in users' files: keep it stable. */
export function fingerprint(label: string, facts: readonly unknown[]): string {
  return `${label}-${digest(canonicalJson([label, facts])).slice(0, 16)}`;
}

/** The id of a change that is found for one cluster alone. */
export function idInCluster(id: string, cluster: string): string {
  return fingerprint(id.slice(0, id.lastIndexOf('-')), [cluster, id]);
}

/** What `sha256sum FILES | sha256sum` prints for the sorted files, so that anyone can check it. */
export function digestOf(files: readonly SourceFile[]): string {
  const sorted = files.toSorted((left, right) => byCodeUnit(left.name, right.name));
  return `sha256:${digest(sorted.map(({ name, content }) => `${digest(content)}  ${name}\n`).join(''))}`;
}

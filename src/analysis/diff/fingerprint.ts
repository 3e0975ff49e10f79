import { createHash } from 'node:crypto';
import { canonicalJson } from '../../core/model/json.js';
import type { SourceFile } from './snapshots/snapshot.js';

function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export function byCodeUnit(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

/** The id by which a change is acknowledged. It is stored in users' files: keep it stable. */
export function fingerprint(label: string, facts: readonly unknown[]): string {
  return `${label}-${sha256(canonicalJson([label, facts])).slice(0, 16)}`;
}

/** The id of a change that is found for one cluster alone. */
export function idInCluster(id: string, cluster: string): string {
  return fingerprint(id.slice(0, id.lastIndexOf('-')), [cluster, id]);
}

/** What `sha256sum FILES | sha256sum` prints for the sorted files, so that anyone can check it. */
export function digestOf(files: readonly SourceFile[]): string {
  const sorted = files.toSorted((left, right) => byCodeUnit(left.name, right.name));
  return `sha256:${sha256(sorted.map(({ name, content }) => `${sha256(content)}  ${name}\n`).join(''))}`;
}

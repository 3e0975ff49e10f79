import type { Owner } from '../../constructs/tags.js';
import { call, literal, read, type Node } from '../../expr/nodes.js';
import { EXTERNAL_NAME_ANNOTATION } from '../../../core/model/crossplane.js';

interface StateOptions {
  /** `<apiVersion>/<kind>` and the id of the Workspace. */
  readonly kind: string;
  readonly resource: string;
  readonly owner: Owner;
  readonly cluster: Node;
  readonly adopted: Node;
}

/**
 * The external name, which selects the state: `<namespace>.<name>.<key>.<hash>`. A live Workspace keeps the one that
 * it has, because under another it would build everything again and forget what it built before.
 */
export function stateName({ kind, resource, owner, cluster, adopted }: StateOptions): Node {
  const key = read({ from: 'identity', resource }, 'key');
  const words = [owner.namespace, owner.name].flatMap((word) => (word ? [word, literal('.')] : []));
  const identity = [cluster, literal(`${owner.group}/${owner.kind}`), owner.namespace ?? literal(''), owner.name, key];
  const derived = call('stateName', call('text', ...words, key), ...identity);
  return {
    op: 'coalesce',
    value: read({ from: 'current', kind }, 'metadata', 'annotations', EXTERNAL_NAME_ANNOTATION),
    fallback: adopted.op === 'absent' ? derived : { op: 'coalesce', value: adopted, fallback: derived },
  };
}

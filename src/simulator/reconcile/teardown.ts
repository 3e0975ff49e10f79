// Deleting a request in the foreground. No pipeline runs: everything goes at once, except what a Usage protects.
import { groupOf, nameOf } from '../../core/model/objects.js';
import { afterDeleting, fateOf, type Cloud } from '../providers/cloud.js';
import { mapOf } from '../../core/model/json.js';
import type { Live } from './live.js';
import type { State } from './state.js';
import { endOf, isUsage } from './usages.js';

/** A key inside a nested request follows that request's key and a slash. */
export interface Teardown {
  /** The waves in which the resources leave the cluster. */
  readonly order: readonly (readonly string[])[];
  /** Gone from the cluster and from the cloud. */
  readonly deleted: readonly string[];
  /** Gone from the cluster, but still in the cloud. */
  readonly orphaned: readonly string[];
  /** Still in the cluster: protected from deletion, left without its provider config, or waiting for one that is. */
  readonly stuck: readonly string[];
}

interface Node {
  readonly key: string;
  readonly live: Live;
  /** What must be gone first. */
  readonly after: Node[];
  /** The composed provider config without which it cannot be deleted. */
  config?: Node;
}

export function tearDown(state: State, before: Cloud): { teardown: Teardown; cloud: Cloud } {
  const nodes = nodesOf(state, '', []);
  const gone = new Set<Node>();
  const order: string[][] = [];
  let cloud = before;
  for (;;) {
    const asked = nodes.filter((node) => !gone.has(node) && node.after.every((other) => gone.has(other)));
    const wave = asked.filter(({ live, config }) => {
      const fate = fateOf(live);
      return fate === 'orphaned' || (fate === 'deleted' && !(config && (gone.has(config) || asked.includes(config))));
    });
    if (wave.length === 0) break;
    order.push(wave.map((node) => node.key));
    for (const node of wave) {
      gone.add(node);
      cloud = afterDeleting(cloud, node.live);
    }
  }
  const withFate = (fate: string): string[] =>
    [...gone].filter((node) => fateOf(node.live) === fate).map((node) => node.key);
  const stuck = nodes.filter((node) => !gone.has(node)).map((node) => node.key);
  return { teardown: { order, deleted: withFate('deleted'), orphaned: withFate('orphaned'), stuck }, cloud };
}

function nodesOf({ resources, nested }: State, prefix: string, inherited: readonly Node[]): Node[] {
  const own = new Map<string | undefined, Node>();
  for (const [key, live] of resources) own.set(key, { key: `${prefix}${key}`, live, after: [...inherited] });
  const nodes = [...own.values()];
  for (const node of nodes) {
    const { stored } = node.live;
    const { name, kind = 'ProviderConfig' } = mapOf(mapOf(stored.spec).providerConfigRef);
    node.config = nodes.find(
      ({ live: { desired } }) =>
        desired.kind === kind && nameOf(desired) === name && sameProvider(stored.apiVersion, desired.apiVersion),
    );
    if (!isUsage(stored)) continue;
    own.get(endOf(stored, 'of', resources))?.after.push(node);
    const user = own.get(endOf(stored, 'by', resources));
    if (user) node.after.push(user);
  }
  for (const [key, state] of nested) {
    const parent = own.get(key);
    const children = nodesOf(state, `${prefix}${key}/`, parent?.after ?? []);
    parent?.after.push(...children);
    nodes.push(...children);
  }
  return nodes;
}

/** `s3.aws.m.upbound.io` takes its configs from `aws.m.upbound.io`. */
function sameProvider(user: string, config: string): boolean {
  return `.${groupOf(user)}`.endsWith(`.${groupOf(config)}`);
}

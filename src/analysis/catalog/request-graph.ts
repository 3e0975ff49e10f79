import { isUsage, requestTree, type Simulation } from '../../simulator/index.js';
import { endOf } from '../../simulator/reconcile/usages.js';

export interface GraphNode {
  /** Within a nested request, after that request's key and a slash. */
  readonly key: string;
  readonly kind: string;
  /** 1 for what the first reconcile creates, 2 for what waits for that, and so on. */
  readonly round: number;
  /** What a change does to it. */
  readonly change?: { readonly label: string; readonly blocking: boolean };
}

export type Edge = readonly [from: string, to: string];

/** The resources of one request, without its Usages. */
export interface RequestGraph {
  readonly nodes: readonly GraphNode[];
  /** From a resource to one that needs it. */
  readonly uses: readonly Edge[];
  /** From a nested request to those of its resources that need no other. */
  readonly composes: readonly Edge[];
}

/** What the Usages of a request say, from the resource that is used to its user. */
export function usageEdges({ resources }: Simulation): Edge[] {
  return [...resources.values()].flatMap(({ desired }) => {
    if (!isUsage(desired)) return [];
    const [used, by] = (['of', 'by'] as const).map((end) => endOf(desired, end, resources));
    return used === undefined || by === undefined ? [] : [[used, by] as const];
  });
}

/** Runs a copy of a new simulation until nothing changes, and notes when each resource appears. */
export function requestGraph(start: Simulation): RequestGraph {
  const root = start.fork();
  const resources = (): { key: string; kind: string; owner: string }[] =>
    requestTree(root).flatMap(({ keys, simulation }) =>
      [...simulation.resources]
        .filter(([, { desired }]) => !isUsage(desired))
        .map(([key, { desired }]) => ({ key: [...keys, key].join('/'), kind: desired.kind, owner: keys.join('/') })),
    );
  const rounds = new Map<string, number>();
  let round = 0;
  const onStep = (): void => {
    const fresh = resources().filter(({ key }) => !rounds.has(key));
    if (fresh.length > 0) round++;
    for (const { key } of fresh) rounds.set(key, round);
  };
  root.converge({ onStep });
  const last = resources();
  const uses = requestTree(root).flatMap(({ keys, simulation }) =>
    usageEdges(simulation).map(([used, by]): Edge => [[...keys, used].join('/'), [...keys, by].join('/')]),
  );
  const users = new Set(uses.map(([, by]) => by));
  return {
    nodes: last.map(({ key, kind }) => ({ key, kind, round: rounds.get(key) ?? round })),
    uses,
    composes: last.filter(({ owner, key }) => owner !== '' && !users.has(key)).map(({ owner, key }) => [owner, key]),
  };
}

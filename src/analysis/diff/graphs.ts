// The requests that the comment on a blocked pull request draws.
import { Simulation, type LoadedPlatform } from '../../simulator/index.js';
import type { Manifest } from '../../core/model/objects.js';
import { requestGraph, type GraphNode, type RequestGraph } from '../catalog/request-graph.js';
import { orFailure } from './effects/run.js';
import { idInCluster } from './fingerprint.js';
import type { ChangeGraph, DiffReport } from './report.js';
import type { Simulated } from './simulate.js';

const MOST_GRAPHS = 3;
const EMPTY: RequestGraph = { nodes: [], uses: [], composes: [] };

type JudgedEffect = DiffReport['effects'][number];

export interface RunInCluster {
  readonly run: Simulated;
  readonly cluster?: string;
}

interface Candidate extends RunInCluster {
  readonly request: string;
  /** Those on this request's resources, the gravest first. */
  readonly effects: [JudgedEffect, ...JudgedEffect[]];
}

/** One request for each of the variants that are hit hardest: a real one if there is one, with the most that blocks. */
export function changeGraphs(effects: readonly JudgedEffect[], runs: readonly RunInCluster[]): ChangeGraph[] {
  const blocking = (it: Candidate): number => it.effects.filter((effect) => effect.blocking).length;
  const ranked = runs
    .flatMap((run) => candidatesOf(run, effects))
    .toSorted(
      (left, right) =>
        Math.sign(blocking(right)) - Math.sign(blocking(left)) ||
        Number(left.run.derived) - Number(right.run.derived) ||
        blocking(right) - blocking(left) ||
        right.effects.length - left.effects.length ||
        left.request.length - right.request.length,
    );
  const byVariant = new Map<string, Candidate>();
  for (const candidate of ranked) {
    const [{ product, variant }] = candidate.effects;
    if (!byVariant.has(`${product}/${variant}`)) byVariant.set(`${product}/${variant}`, candidate);
  }
  return [...byVariant.values()].slice(0, MOST_GRAPHS).flatMap(draw);
}

function candidatesOf({ run, cluster }: RunInCluster, effects: readonly JudgedEffect[]): Candidate[] {
  const ids = new Set(run.effects.map(({ id }) => (cluster === undefined ? id : idInCluster(id, cluster))));
  const candidates = new Map<string, Candidate>();
  for (const effect of effects.filter(({ id, key }) => key !== undefined && ids.has(id))) {
    for (const request of effect.requests) {
      const known = candidates.get(`${effect.product} ${effect.variant} ${request}`);
      if (known) known.effects.push(effect);
      else
        candidates.set(`${effect.product} ${effect.variant} ${request}`, { run, cluster, request, effects: [effect] });
    }
  }
  return [...candidates.values()];
}

/** The resources of both sides in one graph, so that what the change removes can be seen too. */
function draw({ run, cluster, request, effects }: Candidate): ChangeGraph[] {
  const [{ product, variant }] = effects;
  const pair = run.pairs.find(({ name, base, head }) => name === request && (base ?? head).kind === product);
  const sides = [graphOn(run.platforms.base, pair?.base), graphOn(run.platforms.head, pair?.head)];
  const nodes = new Map(sides.flatMap((side) => side.nodes).map((node): [string, GraphNode] => [node.key, node]));
  if (nodes.size === 0) return [];
  for (const key of new Set(effects.flatMap((effect) => effect.key ?? []))) {
    const own = effects.filter((effect) => effect.key === key);
    const { grade, blocking, kind } = own.find((effect) => effect.blocking) ?? (own[0] as JudgedEffect);
    // A request that is held back on an earlier revision can have a resource that a new one lacks.
    const node = { key, kind: '', round: 1, ...nodes.get(key) };
    // A key can hold another kind on each side, and the mark is about one of them.
    nodes.set(key, { ...node, kind: kind ?? node.kind, change: { label: grade, blocking } });
  }
  const edges = { uses: sides.flatMap(({ uses }) => uses), composes: sides.flatMap(({ composes }) => composes) };
  return [{ cluster, product, variant, request, derived: run.derived, nodes: [...nodes.values()], ...edges }];
}

function graphOn(platform: LoadedPlatform, request: Manifest | undefined): RequestGraph {
  const graph = request && orFailure(() => requestGraph(new Simulation(platform, request)));
  return graph && 'nodes' in graph ? graph : EMPTY;
}

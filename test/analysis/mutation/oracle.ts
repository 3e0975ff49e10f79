// Decides whether an edit changes what a cluster holds. It draws its own requests, and uses nothing of `diff` or `verify`.
import { readFiles } from '../../../src/core/manifests/index.js';
import { requestTree, Simulation, type LoadedPlatform } from '../../../src/simulator/index.js';
import { ROOT } from '../../support/files.js';
import { pick, type Random } from './mutations.js';

const EXAMPLES = readFiles(['examples/requests'], ROOT).map(({ value }) => value as any);

function drawn(schema: any, given: unknown, random: Random): unknown {
  if (schema.enum) return pick(random, schema.enum);
  if (schema.type === 'boolean') return random(2) === 0;
  if (schema.type === 'integer')
    return (schema.minimum ?? 1) + random(Math.min(30, (schema.maximum ?? 99) - (schema.minimum ?? 1) + 1));
  if (schema.additionalProperties?.type === 'string') return { MODE: `value${random(9)}` };
  return given;
}

/** The product's example under other names and with other values, at rest. Those that the contract refuses are left out. */
export function liveRequests(platform: LoadedPlatform, composition: any, random: Random, count: number): Simulation[] {
  const example = EXAMPLES.find(({ kind }) => kind === composition.spec.compositeTypeRef.kind);
  const { properties } = (platform.xrdOf(example) as any).spec.versions[0].schema.openAPIV3Schema.properties.spec;
  const live: Simulation[] = [];
  for (let attempt = 0; live.length < count && attempt < 50 * count; attempt++) {
    const fields = Object.entries(properties).flatMap(([name, schema]) => {
      const value = random(4) === 0 ? example.spec[name] : drawn(schema, example.spec[name], random);
      return value === undefined ? [] : [[name, value]];
    });
    const metadata = {
      name: pick(random, ['orders', 'legacy', 'tile-cache']),
      namespace: ['maps', 'billing'][live.length % 2],
    };
    try {
      const request = { ...example, metadata, spec: Object.fromEntries(fields) };
      live.push(new Simulation(platform, request, { variant: composition.metadata.name }));
    } catch {
      continue;
    }
    live.at(-1)!.converge();
  }
  return live;
}

function held(root: Simulation): string {
  return JSON.stringify(
    requestTree(root).map(({ simulation: { resources, request, ready, last } }) => [
      [...resources.keys()].sort().map((key) => [key, resources.get(key)!.desired]),
      { ...(request.status as object), conditions: undefined },
      ready,
      last?.fatal !== undefined,
    ]),
  );
}

/** Whether a live request, or the same one created anew, comes to rest with other objects or another status. */
export function changesCluster(live: readonly Simulation[], edited: LoadedPlatform): boolean {
  return live.some((before) => {
    const variant = before.composition!.metadata.name;
    return [before.fork().usePlatform(edited), new Simulation(edited, before.stated, { variant })].some((after) => {
      after.converge();
      return held(after) !== held(before);
    });
  });
}

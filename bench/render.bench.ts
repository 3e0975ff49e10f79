import { execFileSync } from 'node:child_process';
import { composedResources } from '../src/analysis/render/resources.js';
import { admit } from '../src/apiserver/schema/index.js';
import { Simulation, type Reconcile } from '../src/simulator/index.js';
import { loadPlatform } from '../src/simulator/platform/load.js';
import { buildGoEngine, runGoEngineOnce } from '../test/cluster/support/go-engine.js';
import { crdsFor, program, startApiServer } from '../test/cluster/support/index.js';
import { measure, ROOT, scratch, type Row } from './harness.js';

const BATCH = 200;
const RUNS = 5;

/** The last reconcile of a production Database on AWS, in which every resource is emitted. */
export default async function render(): Promise<Row[]> {
  const platform = loadPlatform({ cwd: ROOT });
  const converged = (name: string): Simulation => {
    const spec = { size: 'small', availability: 'production' };
    const request = {
      apiVersion: 'platform.example.org/v1alpha1',
      kind: 'Database',
      metadata: { name, namespace: 'maps' },
      spec,
    };
    const simulation = new Simulation(platform, request, { variant: 'aws' });
    if (!simulation.converge().last.ready) throw new Error('The Database does not turn Ready.');
    return simulation;
  };

  // Each is reconciled once, from objects as a cluster gives them, so that no cache of documents answers.
  const waiting = Array.from({ length: BATCH * (RUNS + 1) }, (_, at) => {
    const simulation = converged(`places-${at}`);
    return simulation.observe(composedResources(simulation, true));
  });
  const batch = await measure(() => {
    for (const simulation of waiting.splice(0, BATCH)) {
      for (const { manifest } of simulation.reconcile().desired.values()) {
        const [problem] = admit(platform.schemas.find(manifest.apiVersion, manifest.kind)!, manifest, {
          apply: true,
        }).problems;
        if (problem) throw new Error(problem.message);
      }
    }
  }, RUNS);

  const baseline = await realPrograms(converged('places').last!);
  return [
    {
      measure: 'render and check one reconcile',
      value: batch / BATCH,
      unit: 'ms',
      baseline: { name: 'Go program + kubectl --dry-run=server', value: baseline },
      target: { atMost: baseline / 50 },
    },
  ];
}

/** One process of each, against an API server that is already running. */
async function realPrograms({ runs, desired, request }: Reconcile): Promise<number> {
  const { step, input } = runs[0]!;
  const { inline, options } = step.input as { inline: { template: string }; options?: string[] };
  const engine = await buildGoEngine();
  const server = await startApiServer();
  try {
    await server.installCrds(crdsFor([...desired.values()].map(({ manifest }) => manifest)));
    await server.createNamespace('maps');
    const apply = [
      '--kubeconfig',
      server.kubeconfig,
      '--cache-dir',
      scratch(),
      'apply',
      '--server-side',
      '--dry-run=server',
      '-n',
      'maps',
      '-f',
      '-',
    ];
    return await measure(() => {
      const { documents = [], error } = runGoEngineOnce(engine, { template: inline.template, options, request: input });
      const items = documents.filter(({ kind }) => kind !== request.kind && kind !== 'ClaimConditions');
      if (items.length !== desired.size)
        throw new Error(`The Go program gave ${items.length} resources. ${error ?? ''}`);
      execFileSync(program('kubectl'), apply, { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
    }, RUNS);
  } finally {
    await server.stop();
  }
}

import { join } from 'node:path';
import { composedResources } from '../src/analysis/render/resources.js';
import { admit } from '../src/apiserver/schema/index.js';
import { parseDocuments, printYaml } from '../src/core/manifests/index.js';
import { GO_TEMPLATING, RESOURCE_KEY_ANNOTATION } from '../src/core/model/crossplane.js';
import { canonicalJson, valueAt } from '../src/core/model/json.js';
import type { Manifest } from '../src/core/model/objects.js';
import { DEFAULT_ENVIRONMENT } from '../src/core/project-paths.js';
import { Simulation } from '../src/simulator/index.js';
import { loadPlatform } from '../src/simulator/platform/load.js';
import { startFunction, type RealFunction } from '../test/cluster/support/function.js';
import { program } from '../test/cluster/support/programs.js';
import { CLI, measure, measureCli, measureInTurn, ROOT, scratch, type Row } from './harness.js';
import { reconcilesIn } from './verify.bench.js';

const BATCH = 200;
const RUNS = 5;
const TURNS = 15;

const platform = loadPlatform({ cwd: ROOT });

/** The last reconcile of a production Database on AWS, in which every resource is emitted. */
export default async function render(): Promise<Row[]> {
  const cli = program('crossplane-cli');
  const running = await startFunction();
  try {
    return [...wholeProcesses(cli, running), await warmProcesses(running)];
  } finally {
    await running.stop();
  }
}

function converged(name: string): Simulation {
  const spec = { size: 'small', availability: 'production' };
  const metadata = { name, namespace: 'maps' };
  const request = { apiVersion: 'platform.example.org/v1alpha1', kind: 'Database', metadata, spec };
  const simulation = new Simulation(platform, request, { variant: 'aws' });
  if (!simulation.converge().last.ready) throw new Error('The Database does not turn Ready.');
  return simulation;
}

function wholeProcesses(cli: string, { address }: RealFunction): Row[] {
  const simulation = converged('places');
  const observed = composedResources(simulation, true);
  const isComposed = (object: Manifest): boolean => keyOf(object) !== undefined;
  const annotations = {
    'render.crossplane.io/runtime': 'Development',
    'render.crossplane.io/runtime-development-target': address,
  };
  const runningFunction = {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name: 'function-go-templating', annotations },
    spec: { package: GO_TEMPLATING.package },
  };
  const cwd = scratch({
    'request.yaml': printYaml([simulation.request]),
    'observed.yaml': printYaml(observed),
    'composed.yaml': printYaml(observed.filter(isComposed)),
    'secrets.yaml': printYaml(observed.filter(({ kind }) => kind === 'Secret')),
    'composition.yaml': printYaml([simulation.composition]),
    'xrd.yaml': printYaml([platform.xrdOf(simulation.request)]),
    'functions.yaml': printYaml([runningFunction]),
  });
  const args = [CLI, 'render', join(cwd, 'request.yaml'), '--observed', join(cwd, 'observed.yaml')];
  const [ours, withoutCertificates, theirs] = measureInTurn(
    [
      { args },
      { args, env: { NODE_EXTRA_CA_CERTS: '' } },
      {
        program: cli,
        cwd,
        args: [
          ...'composition render request.yaml composition.yaml functions.yaml --xrd xrd.yaml'.split(' '),
          ...'--observed-resources composed.yaml --function-credentials secrets.yaml'.split(' '),
          `--required-resources=${join(ROOT, DEFAULT_ENVIRONMENT)}`,
          `--crossplane-binary=${program('crossplane')}`,
        ],
      },
    ],
    TURNS,
  );
  const [rendered, expected] = [ours, theirs].map(({ stdout }) => contentsOf(stdout)) as [string[], string[]];
  if (rendered.length !== simulation.resources.size || rendered.join() !== expected.join())
    throw new Error(`The two commands render other resources:\n${ours.stdout}\n=====\n${theirs.stdout}`);

  const verify = measureCli(['verify', '--format', 'json'], { runs: 3 });
  const reconciles = reconcilesIn(verify.stdout);
  return [
    {
      measure: `render --observed, ${rendered.length} resources`,
      value: ours.ms,
      unit: 'ms',
      baseline: { name: 'crossplane composition render, its function running', value: theirs.ms },
      target: { atMost: theirs.ms },
    },
    {
      // Where that is set, Node 20 parses all certificates before it runs any program.
      measure: 'the same, without NODE_EXTRA_CA_CERTS',
      value: withoutCertificates.ms,
      unit: 'ms',
      baseline: { name: 'the same', value: theirs.ms },
    },
    {
      measure: `verify the catalogue (${reconciles} reconciles)`,
      value: verify.ms / 1000,
      unit: 's',
      baseline: { name: 'calculated: that command once for each reconcile', value: (reconciles * theirs.ms) / 1000 },
    },
  ];
}

const keyOf = (object: unknown): unknown => valueAt(object, ['metadata', 'annotations', RESOURCE_KEY_ANNOTATION]);

/** Each composed resource that a command printed, without its metadata, to which Crossplane adds an owner. */
function contentsOf(stdout: string): string[] {
  return parseDocuments(stdout, 'stdout')
    .map(({ value }) => value as Manifest)
    .filter((object) => keyOf(object) !== undefined)
    .map((object) => canonicalJson({ ...object, metadata: keyOf(object) }))
    .sort();
}

async function warmProcesses(running: RealFunction): Promise<Row> {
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
  const { input } = converged('places').last!.runs[0]!;
  const call = await measure(() => {
    if (!valueAt(running.run(input), ['desired', 'resources'])) throw new Error('The function composed nothing.');
  }, BATCH);
  return {
    measure: 'render and check one reconcile, in a warm process',
    value: batch / BATCH,
    unit: 'ms',
    baseline: { name: 'one call of the running function, from Node', value: call },
  };
}

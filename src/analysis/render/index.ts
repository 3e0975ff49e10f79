import { FindingsError, InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { DistIndex, readDocuments, type Document, type Located } from '../../core/manifests/index.js';
import { describeObject, type Manifest } from '../../core/model/objects.js';
import { DEFAULT_DIST } from '../../core/project-paths.js';
import {
  assumedReferences,
  assumedValues,
  requestTree,
  Simulation,
  simulationFindings,
  stepsLeftOut,
  unstableFinding,
} from '../../simulator/index.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { requestGraph, type RequestGraph } from '../catalog/request-graph.js';
import { withNeededProducts } from '../../simulator/platform/excerpt.js';
import { manifestsOf, type PlatformSources } from '../../simulator/platform/load.js';
import { claimSecretWarning, missingValueWarnings, notReadyWarning, observedWarnings } from './remarks.js';
import { singleRequest } from './request.js';
import { composedResources, schemaWarnings } from './resources.js';
import { explainSteps, type StoryStep } from './story.js';

export interface RenderOptions extends PlatformSources {
  readonly stdin: AsyncIterable<Uint8Array | string>;
  readonly variant?: string;
  /** The file of what exists. With it there is one reconcile, and no provider runs. */
  readonly observed?: string;
  readonly steps?: boolean;
  readonly includeStatus?: boolean;
  readonly graph?: boolean;
}

export interface Rendering {
  readonly title: string;
  readonly composition?: string;
  /** With its status and conditions. */
  readonly request: Manifest;
  readonly resources: readonly Manifest[];
  readonly steps?: readonly StoryStep[];
  readonly graph?: RequestGraph;
  readonly findings: readonly Finding[];
}

/** What the request in `file` becomes. */
export async function render(file: string, options: RenderOptions): Promise<Rendering> {
  const { observed } = options;
  if (file === '-' && observed === '-') {
    throw new InputError({
      code: 'invalid-usage',
      message: 'Only one of the request and --observed can be standard input.',
    });
  }
  const index = new DistIndex(options.dist ?? DEFAULT_DIST, options.cwd);
  const documents = await readDocuments([file], options);
  const live = observed === undefined ? [] : manifestsOf(await readDocuments([observed], options));
  const input = { file: file === '-' ? '<stdin>' : file, documents, live };
  return withNeededProducts(index, documents, options, (platform, inDist) =>
    renderOn(platform, inDist, input, options),
  );
}

function renderOn(
  platform: LoadedPlatform,
  inDist: readonly Finding[],
  { file, documents, live }: { file: string; documents: readonly Document[]; live: readonly Manifest[] },
  options: RenderOptions,
): Rendering {
  const { observed, variant } = options;
  const { request, warnings } = singleRequest(platform, documents, file);
  const start = startSimulation(platform, request, variant);
  if (observed !== undefined) start.observe(live, observed);

  const simulation = start.fork();
  const { stable, steps } =
    observed === undefined ? simulation.converge() : { stable: true, steps: [simulation.reconcile()] };
  const composition = simulation.composition?.metadata.name;
  const outcome = [
    ...simulationFindings(simulation, steps),
    ...(stable ? [] : [unstableFinding(simulation, steps.length)]),
  ];
  const remarks =
    observed === undefined
      ? notReadyWarning(simulation, outcome)
      : steps.flatMap((step) => observedWarnings(step, observed));
  return {
    title: `${describeObject(simulation.request)}${composition === undefined ? '' : `, by Composition ${composition}`}`,
    composition,
    request: simulation.request,
    resources: stable && !hasFailed(simulation) ? composedResources(simulation, options.includeStatus ?? false) : [],
    steps: options.steps ? explainSteps(start, { steps }, observed === undefined) : undefined,
    graph: options.graph && stable && !hasFailed(simulation) ? requestGraph(start) : undefined,
    findings: [
      ...inDist,
      ...warnings,
      ...outcome,
      ...schemaWarnings(simulation, observed === undefined),
      ...missingValueWarnings(simulation),
      ...claimSecretWarning(simulation),
      ...assumedReferences(simulation, 'To render with the real one, add its manifest to the environment file.'),
      ...assumedValues(simulation),
      ...stepsLeftOut(simulation),
      ...remarks,
    ],
  };
}

function startSimulation(
  platform: LoadedPlatform,
  request: Located<Manifest>,
  variant: string | undefined,
): Simulation {
  try {
    return new Simulation(platform, request.value, { variant });
  } catch (error) {
    const [finding] = error instanceof FindingsError ? error.findings : [];
    if (finding?.code === 'unknown-variant') throw new InputError({ ...finding, where: ['--variant'] });
    if (!finding?.code.includes('composition') || variant !== undefined) throw error;
    const fix =
      finding.code === 'ambiguous-composition' ? 'Choose one with --variant, or give the XRD a default.' : finding.fix;
    throw new FindingsError([{ ...finding, ...request.locate(['spec', 'crossplane']), fix }]);
  }
}

/** Whether the request or a nested one failed. Then no resource is printed, as the list would be incomplete. */
function hasFailed(root: Simulation): boolean {
  return requestTree(root).some(
    ({ simulation: { last, resources } }) =>
      last?.fatal ?? [...resources.values()].some(({ report }) => report?.refusal),
  );
}

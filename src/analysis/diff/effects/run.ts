import { isReportedError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import { jsonEqual, type Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import { admit, problemToFinding } from '../../../apiserver/schema/index.js';
import { requestTree, Simulation, type LoadedPlatform } from '../../../simulator/index.js';
import type { Revisions } from './revisions.js';

export interface Failure {
  readonly code: string;
  readonly message: string;
  /** A request that this one composes has failed. */
  readonly nested?: boolean;
}

/** A request, run until nothing changes. */
export interface Run {
  readonly simulation: Simulation;
  readonly stable: boolean;
  /** The keys that some reconcile deleted, also those that came back. */
  readonly deleted: ReadonlySet<string>;
}

/** A simulation and those nested in it, each with the prefix of its keys. */
export function withNested(root: Simulation): [Simulation, string][] {
  return requestTree(root).map(({ simulation, keys }) => [simulation, keys.map((key) => `${key}/`).join('')]);
}

export function fatalIn(simulation: Simulation): Failure | undefined {
  for (const [{ last }, prefix] of withNested(simulation)) {
    // In mode Resources a patch that fails stops only its own resource.
    const failure = last?.fatal ?? last?.warnings.find(({ code }) => code === 'patch-failed');
    if (!failure) continue;
    const message = prefix === '' ? failure.message : `In ${prefix.slice(0, -1)}: ${failure.message}`;
    return { code: failure.code, message, nested: prefix !== '' };
  }
  return undefined;
}

/** The Composition of which the request follows a revision that the simulation has not seen. */
export function unknownRevision(simulation: Simulation): string | undefined {
  for (const [{ last }] of withNested(simulation)) {
    if (last?.warnings.some(({ code }) => code === 'revision-assumed')) return last.composition?.metadata.name;
  }
  return undefined;
}

/** Runs a request until nothing changes, and notes what is deleted on the way. */
export function settle(simulation: Simulation): Run {
  const deleted = new Set<string>();
  const onStep = (): void => {
    for (const [{ last }, prefix] of withNested(simulation)) last?.deleted.forEach((key) => deleted.add(prefix + key));
  };
  const { stable } = simulation.converge({ onStep, until: ({ status }) => isAtRest(simulation, status) });
  return { simulation, stable, deleted };
}

/** Whether the next reconcile would see what the last one saw. It saves running the template to find that out. */
function isAtRest(simulation: Simulation, earlierStatus: Json | undefined): boolean {
  const { last, resources, request } = simulation;
  if (last?.observed !== resources || !jsonEqual(request.status, earlierStatus) || simulation.nested.size > 0)
    return false;
  const next = simulation.fork();
  next.provide();
  return next.resources === resources && next.nested.size === 0;
}

/** A request from its creation on, on the revision that its channel has. */
export function runFromStart(platform: LoadedPlatform, request: Manifest, revisions: Revisions): Run | Failure {
  return orFailure(() => {
    const run = settle(new Simulation(platform, request));
    const name = unknownRevision(run.simulation);
    for (const earlier of name === undefined ? [] : revisions.before(platform, name)) {
      const { simulation } = settle(new Simulation(earlier, request));
      if (unknownRevision(simulation) !== undefined) continue;
      simulation.usePlatform(platform);
      return settle(simulation);
    }
    return run;
  });
}

export function orFailure<T>(work: () => T): T | Failure {
  try {
    return work();
  } catch (error) {
    // A function that does not answer says nothing about the request.
    if (!isReportedError(error) || error.exitCode === 2) throw error;
    return failureOf(error.findings);
  }
}

/** Why the API server would not create the request. */
export function refusalAsNew({ schemas }: LoadedPlatform, request: Manifest): Failure | undefined {
  const kind = schemas.find(request.apiVersion, request.kind);
  if (!kind) return { code: 'unknown-version', message: `${request.kind} is not served as ${request.apiVersion}.` };
  const { problems } = admit(kind, request);
  return problems.length === 0 ? undefined : failureOf(problems.map((problem) => problemToFinding(problem)));
}

/** The request with its defaults, if it is valid. */
export function defaulted({ schemas }: LoadedPlatform, request: Manifest): Manifest | undefined {
  const kind = schemas.find(request.apiVersion, request.kind);
  const admission = kind && admit(kind, request);
  return admission?.problems.length === 0 ? (admission.object as Manifest) : undefined;
}

function failureOf(findings: readonly Finding[]): Failure {
  const message = findings.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join(' ');
  return { code: findings[0]?.code ?? 'failed', message };
}

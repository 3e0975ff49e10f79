import type { Finding } from '../../core/findings/finding.js';
import { describeObject } from '../../core/model/objects.js';
import { mapOf } from '../../core/model/json.js';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';
import type { Simulation } from './simulation.js';
import type { Fatal, Reconcile, Warning } from './result.js';

/** The warnings that stay warnings. The others are errors, as they change which objects exist or what they hold. */
const HARMLESS: ReadonlySet<Warning['code']> = new Set([
  'revision-assumed',
  'paused',
  'kind-changed',
  'write-ignored',
  'patch-waiting',
  'bad-format',
  'readiness-check-failed',
  'function-warning',
]);

/** A simulated request, or one nested in it. */
export interface Member {
  /** The keys that lead to it. */
  readonly keys: readonly string[];
  readonly simulation: Simulation;
}

/** A simulation and those nested in it, outermost first, each with the keys that lead to it. */
export function requestTree(simulation: Simulation, keys: readonly string[] = []): Member[] {
  return [
    { keys, simulation },
    ...[...simulation.nested].flatMap(([key, child]) => requestTree(child, [...keys, key])),
  ];
}

/** What went wrong in the last reconcile, in nested requests too. `earlier` reconciles add their warnings. */
export function simulationFindings(root: Simulation, earlier: readonly Reconcile[] = []): Finding[] {
  const findings = requestTree(root).flatMap(({ keys, simulation }): Finding[] => {
    const { last, resources } = simulation;
    const where = [describeObject(root.stated), ...keys];
    // A wait that has ended is no news.
    const past = (keys.length === 0 ? earlier : []).flatMap((it) =>
      it.warnings.filter(({ code }) => code !== 'patch-waiting'),
    );
    const warnings = [...past, ...(last?.warnings ?? [])];
    return [
      ...(last?.fatal ? [fatalFinding(last, last.fatal, where)] : []),
      ...warnings.map(({ code, message }): Finding => ({
        code,
        severity: HARMLESS.has(code) ? 'warning' : 'error',
        where,
        message,
      })),
      ...[...resources].flatMap(([key, { report }]): Finding[] => {
        const message = report?.refusal;
        return message === undefined
          ? []
          : [{ code: 'nested-request-refused', severity: 'error', where: [...where, key], message }];
      }),
    ];
  });
  return [...new Map(findings.map((finding) => [`${finding.code} ${finding.message}`, finding])).values()];
}

function fatalFinding({ runs }: Reconcile, { code, message }: Fatal, where: readonly string[]): Finding {
  const required = Object.entries(
    mapOf(runs.findLast(({ input }) => input.requiredResources)?.input.requiredResources),
  );
  const absent = required.flatMap(([name, entry]) => (mapOf(entry).items ? [] : [`"${name}"`]));
  const fix =
    code === 'environment-failed'
      ? `Put the cluster's EnvironmentConfigs into ${DEFAULT_ENVIRONMENT}, or name a file of them with --environment.`
      : `The step requires ${absent.join(', ')}, which the environment lacks. Add it, or name another environment file.`;
  return { code, severity: 'error', where, message, ...(absent.length > 0 && { fix }) };
}

export function unstableFinding(root: Simulation, steps: number): Finding {
  const changing = requestTree(root).flatMap(({ keys, simulation: { last } }) =>
    [...(last?.created ?? []), ...(last?.updated ?? []), ...(last?.deleted ?? [])].map((key) =>
      [...keys, key].join('/'),
    ),
  );
  return {
    code: 'never-converges',
    severity: 'error',
    where: [describeObject(root.stated)],
    message: `After ${steps} reconciles these still change: ${changing.join(', ') || "the request's status"}.`,
    fix: 'Repeat the observed value of anything random or timed, sort what `keys` and `values` return, and never drop a resource because it exists.',
  };
}

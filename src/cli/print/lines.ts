// Points the results of the commands, which read only dist/, at the lines of the app that made it.
import { join } from 'node:path';
import type { CheckReport } from '../../analysis/check/report.js';
import { diffFindings } from '../../analysis/diff/format/blocking.js';
import type { DiffReport, InCluster } from '../../analysis/diff/report.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Locator } from '../../project/synth/origins-file.js';

/** The place in `dist/` that a finding had moves to `generated`. */
export function findingsWithLines<T extends Finding>(findings: readonly T[], locate: Locator): T[] {
  return findings.map((finding) => {
    const { file, line, column } = finding;
    const source = locate(finding);
    return source
      ? { ...finding, ...source, ...(file !== undefined && { generated: { file, line, column } }) }
      : finding;
  });
}

export function diffWithLines(report: DiffReport, locate: Locator): DiffReport {
  // A cluster on another revision does not run the work tree's code.
  const follows = ({ cluster }: InCluster): boolean =>
    cluster === undefined || report.clusters.some(({ name, state }) => name === cluster && state === 'follows');
  const located = <T extends InCluster>(changes: readonly T[], placeOf: (change: T) => Parameters<Locator>[0]): T[] =>
    changes.map((change) => {
      const source = follows(change) ? locate(placeOf(change)) : undefined;
      return source ? { ...change, source } : change;
    });
  return {
    ...report,
    contract: located(report.contract, ({ product }) => ({ where: [product] })),
    effects: located(report.effects, ({ product, variant, key, field }) => ({
      where: [[product, variant ?? []].flat().join('/'), key ?? []].flat(),
      field,
    })),
    objects: located(report.objects, ({ file, kind, name }) => ({
      file: join(report.head.dist, file),
      where: kind === 'Composition' || kind === 'CompositeResourceDefinition' ? [name] : [],
    })),
    notes: findingsWithLines(report.notes, locate),
  };
}

export function checkWithLines(report: CheckReport, locate: Locator): CheckReport {
  const diff = report.diff && diffWithLines(report.diff, locate);
  const steps = report.steps.map((step) => {
    if (step.name === 'verify') return { ...step, findings: findingsWithLines(step.findings, locate) };
    return step.name === 'diff' && diff ? { ...step, findings: diffFindings(diff) } : step;
  });
  return { ...report, steps, diff };
}

import { Chart, Names, YamlOutputType, type ApiObject, type App } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { FindingsError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { BOOTSTRAP_PREFIX, ENVIRONMENT_PREFIX } from '../../core/project-paths.js';
import type { Settings } from './settings.js';

/** Objects in the teams' namespaces, ours and those of a platform's own charts. They have an Application of their own. */
export const IN_TEAM_NAMESPACES = 'in-team-namespaces';

const PREFIXES = [BOOTSTRAP_PREFIX, ENVIRONMENT_PREFIX];

export function fileIds({ environments, teams = {} }: Settings): string[] {
  const perEnvironment = Object.keys(environments).flatMap((name) => PREFIXES.map((prefix) => prefix + name));
  const hasBindings = Object.values(teams).some(({ requesters, viewers }) => requesters?.length || viewers?.length);
  return ['packages', 'authority', 'argocd-health', ...(hasBindings ? [IN_TEAM_NAMESPACES] : []), ...perEnvironment];
}

/** Argo CD retries such an object for as long as its namespace is gone, and meanwhile syncs nothing else. */
export function misplacedObjects(objects: readonly ApiObject[], { teams = {} }: Settings): Finding[] {
  const namespaces = new Set(Object.values(teams).flatMap((team) => Object.keys(team.namespaces)));
  const misplaced = objects.filter(
    ({ metadata, chart }) =>
      namespaces.has(metadata.namespace ?? '') && !Names.toDnsLabel(chart).startsWith(IN_TEAM_NAMESPACES),
  );
  return [...new Set(misplaced.map(({ chart }) => chart))].map((chart) => ({
    code: 'object-in-team-namespace',
    severity: 'warning',
    where: [chart.node.path],
    message:
      "This chart has objects in a team's namespace, so deleting that namespace would stall the platform's sync.",
    fix: `Move them to a chart whose id starts with "${IN_TEAM_NAMESPACES}-".`,
  }));
}

/** The Applications choose files by name. Under other names a cluster would miss a file, or get another cluster's. */
export function checkFileNames(root: IConstruct, ours: readonly string[]): void {
  const findings: Finding[] = [];
  const refuse = (node: IConstruct, message: string, fix: string): void => {
    findings.push({ code: 'unsynced-file', severity: 'error', where: [node.node.path || 'app'], message, fix });
  };
  const { yamlOutputType, outputFileExtension } = root as App;
  if (yamlOutputType !== YamlOutputType.FILE_PER_CHART || outputFileExtension !== '.k8s.yaml') {
    refuse(
      root,
      'Argo CD expects one .k8s.yaml file for each chart.',
      'Remove yamlOutputType and outputFileExtension.',
    );
  }
  const chartOf = (node: IConstruct | undefined): IConstruct | undefined =>
    node?.node.scopes.findLast((scope) => Chart.isChart(scope));
  for (const node of root.node.findAll()) {
    const name = Chart.isChart(node) ? Names.toDnsLabel(node) : '';
    const prefix = PREFIXES.find((reserved) => name.startsWith(reserved));
    if (prefix !== undefined && !ours.includes(name)) {
      refuse(node, `No cluster would sync this chart, because its name starts with "${prefix}".`, 'Rename it.');
    }
    const nested = Chart.isChart(node) && chartOf(node.node.scope) !== undefined;
    if (nested || node.node.dependencies.some((other) => chartOf(other) !== chartOf(node))) {
      refuse(
        node,
        'A chart that lies in another or depends on one makes cdk8s number every file, and Argo CD finds them by name.',
        'Put charts side by side in the app, and order them with the annotation argocd.argoproj.io/sync-wave.',
      );
    }
  }
  if (findings.length > 0) throw new FindingsError(findings);
}

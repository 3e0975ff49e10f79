// Where a request can go: the folders that the teams' Applications sync, and the namespaces that their projects admit.
import { denyingPolicies } from '../../../apiserver/admission-policies.js';
import type { Finding } from '../../../core/findings/finding.js';
import { isManifest, type Dist } from '../../../core/manifests/index.js';
import { listOf, mapOf, textOf } from '../../../core/model/json.js';
import { DNS_LABEL } from '../../../core/model/names.js';
import type { Manifest } from '../../../core/model/objects.js';
import { sourcesOf, syncs, type ApplicationSource } from '../../clusters/applications.js';
import { clustersOf, distFilesOf } from '../../clusters/cluster.js';
import { compositionsNotOffered } from '../../clusters/offer.js';
import { projectOf } from '../../clusters/projects.js';

/** A repository over HTTPS or SSH. Backstage knows a host by the port of its web pages, not by that of SSH. */
const REPOSITORY =
  /^(?:https?:\/\/(?:[^@/]*@)?([^/]+)\/|(?:ssh:\/\/)?(?:[^@/]*@)?([^/:]+)(?::\d+\/|[:/]))(.+)\/([^/]+?)(?:\.git)?\/*$/;

export interface Destination {
  /** What the form offers: `maps (staging)`. */
  readonly label: string;
  readonly namespace: string;
  /** As Backstage writes a repository: `HOST?owner=OWNER&repo=NAME`. */
  readonly repoUrl: string;
  readonly folder: string;
  /** Empty for the repository's default branch. */
  readonly branch: string;
  /** Keeps the branches of two clusters apart. */
  readonly application: string;
  readonly project?: Manifest;
  /** The Compositions whose cloud the cluster lacks. */
  readonly notOffered: readonly string[];
  readonly policies: ReturnType<typeof denyingPolicies>;
}

/** Without bootstrap files, the folder counts as one cluster, and each of its Applications as a team's. */
export function destinationsOf(dist: Dist, folder: string, warnings: Finding[]): Destination[] {
  const files = distFilesOf(dist.others, folder);
  const known = clustersOf(files);
  const clusters =
    known.length > 0 ? known : [{ name: undefined, files, requestSources: dist.others.flatMap(sourcesOf) }];
  const all = clusters.flatMap(({ name, files: own, requestSources }) => {
    const documents = own.flatMap((file) => file.documents);
    const objects = documents.map(({ value }) => value).filter(isManifest);
    const notOffered = compositionsNotOffered(documents);
    const policies = denyingPolicies(objects);
    return requestSources.flatMap((source) => {
      const { application, path, revision } = source;
      const project = projectOf(objects, application);
      const admitted = listOf(mapOf(project?.spec).destinations).map((it) => textOf(mapOf(it).namespace));
      const namespaces = [...new Set([source.namespace ?? '', ...admitted])].filter((it) => DNS_LABEL.test(it));
      const [, web, ssh, owner, repo] = REPOSITORY.exec(source.repoUrl) ?? [];
      const obstacle = obstacleIn(source) ?? (namespaces.length === 0 ? 'names no namespace' : undefined);
      if (obstacle !== undefined || owner === undefined || repo === undefined) {
        const message = `The Application ${application} ${obstacle ?? 'has a repoURL without an owner'}, so no template offers it.`;
        warnings.push({ code: 'no-template', severity: 'warning', message });
        return [];
      }
      const repoUrl = `${web ?? ssh}?${new URLSearchParams({ owner, repo }).toString()}`;
      const branch = revision === 'HEAD' ? '' : revision.replace(/^refs\/heads\//, '');
      return namespaces.map((namespace): Destination => {
        const label = `${namespace} (${name ?? application})`;
        return { label, namespace, repoUrl, folder: path, branch, application, project, notOffered, policies };
      });
    });
  });
  const labels = all.map(({ label }) => label);
  return all.map((it) =>
    labels.indexOf(it.label) === labels.lastIndexOf(it.label)
      ? it
      : { ...it, label: `${it.label}: ${it.application}, ${it.folder}` },
  );
}

/** Why a pull request with a new file would not reach the cluster. */
function obstacleIn(source: ApplicationSource): string | undefined {
  if (source.tool !== undefined) return `is rendered with ${source.tool}`;
  if (/^[\da-f]{40}$|^refs\/tags\/|^v?\d+\.\d+\.\d+|[*<>^~]/.test(source.revision)) return 'follows a commit or a tag';
  return syncs(source, 'namespace.product.name.yaml') ? undefined : 'does not sync every new YAML file';
}

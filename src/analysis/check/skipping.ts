// Which variants `verify` need not run again, because nothing that their verdict depends on has changed.
import { relative, resolve } from 'node:path';
import { isManifest, type Document } from '../../core/manifests/index.js';
import { canonicalJson, jsonEqual } from '../../core/model/json.js';
import { nameOf, type Composition, type Manifest } from '../../core/model/objects.js';
import { DEFAULT_ENVIRONMENT, IMPORTS, PRODUCTS } from '../../core/project-paths.js';
import type { Installed } from '../../simulator/platform/load.js';
import { clustersOf } from '../clusters/cluster.js';
import type { Snapshot } from '../diff/snapshots/snapshot.js';
import type { Sides, SidesReader } from '../diff/sides.js';
import { ifReadable, requestFolders } from '../reach/real-requests.js';
import { callsRunningFunction, unchangedCompositions } from '../../simulator/platform/variant-inputs.js';
import { POLICY_FILE, policyFiles } from '../verify/load-policies.js';
import type { VerifyArguments } from '../verify/load.js';
import { differencesFrom } from './changed-files.js';
import { sourcesOfPolicies } from './policy-sources.js';
import { toolchainFiles, vendoredSources } from './toolchain.js';

export interface Skipping {
  /** By name. */
  readonly compositions: readonly string[];
  /** Why none can be skipped, where an input of every variant is the cause. */
  readonly reason?: string;
}

export function skippableVariants(reader: SidesReader, installed: Sides<Installed>, given: VerifyArguments): Skipping {
  const unchanged = unchangedCompositions(installed.base, installed.head);
  const requested = unchanged.size > 0 ? kindsWithNewRequests(reader) : new Set<string>();
  const isRequested = ({ spec: { compositeTypeRef: type } }: Composition): boolean =>
    requested.has(type.kind) ||
    installed.head.xrds.some(({ spec }) => spec.names.kind === type.kind && requested.has(spec.claimNames?.kind ?? ''));
  const compositions = installed.head.compositions
    .filter((it) => unchanged.has(it.metadata.name) && !isRequested(it))
    // Nothing says whether the code of a running function has changed.
    .filter((it) => !callsRunningFunction(installed.head, it))
    .map(({ metadata }) => metadata.name);
  const reason = compositions.length > 0 ? commonChange(reader, given) : undefined;
  return reason === undefined ? { compositions } : { compositions: [], reason };
}

/** A request that is new or edited can reach a branch that no case has reached before. */
function kindsWithNewRequests(reader: SidesReader): Set<string> {
  const { base, head, names } = reader;
  const requestsOf = (side: Snapshot, path: string): Manifest[] =>
    (side.read(path) ?? [])
      .flatMap((file) => ifReadable(() => reader.documents(side, path, [file])))
      .map(({ value }) => value)
      .filter(isManifest);
  const added = requestFolders(reader.dist(head), names.dist).flatMap(({ path }) => {
    const known = new Set(requestsOf(base, path).map(canonicalJson));
    return requestsOf(head, path).filter((request) => !known.has(canonicalJson(request)));
  });
  // A file that both sides hold is parsed once, so its documents are the same objects.
  const inDist = (side: Snapshot): Document[] => reader.dist(side).flatMap(({ documents }) => documents);
  const kept = new Set(inDist(base));
  const examples = inDist(head).flatMap((it) => (!kept.has(it) && isManifest(it.value) ? [it.value] : []));
  return new Set([...added, ...examples].map(({ kind }) => kind));
}

/** Names an input of every variant that may have changed. */
function commonChange(reader: SidesReader, { crds, policies = [], environment }: VerifyArguments): string | undefined {
  const { base, head, surroundings } = reader;
  const { cwd } = surroundings;
  if (!jsonEqual(providerConfigsOf(reader, base), providerConfigsOf(reader, head)))
    return 'the provider configs changed';
  const mayDiffer = differencesFrom(base, cwd);
  const sources = sourcesOfPolicies(policies === false ? [] : policyFiles(policies, cwd), cwd);
  if (!sources) return 'Airframe cannot tell which files the policies read';
  const roots = policies === false ? [] : policies.length > 0 ? policies : [PRODUCTS];
  // A policy file that is gone is no longer among the sources.
  if (roots.some((root) => mayDiffer(root, new RegExp(POLICY_FILE.source.replace('^', '(^|/)')))))
    return 'a policy file changed';
  const paths = [
    IMPORTS,
    ...crds,
    environment ?? DEFAULT_ENVIRONMENT,
    ...toolchainFiles(cwd),
    ...vendoredSources(cwd),
    ...sources,
  ];
  const changed = paths.find((path) => mayDiffer(path));
  return changed && `${relative(cwd, resolve(cwd, changed))} is not the same in ${base.name}`;
}

function providerConfigsOf(reader: SidesReader, side: Snapshot): unknown {
  const files = reader.dist(side);
  return [{ files }, ...clustersOf(files)].map((cluster) =>
    cluster.files
      .flatMap(({ documents }) => documents.map(({ value }) => value).filter(isManifest))
      .filter(({ kind }) => kind.endsWith('ProviderConfig'))
      .map((config) => [config.apiVersion, config.kind, nameOf(config)]),
  );
}

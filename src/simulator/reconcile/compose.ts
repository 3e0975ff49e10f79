// What Crossplane adds to the pipeline's resources before it applies them: name, namespace, key and labels.
import { memoized } from '../../core/memo.js';
import { COMPOSITE_LABEL, RESOURCE_KEY_ANNOTATION } from '../../core/model/crossplane.js';
import { jsonEqual, mapOf, mapValues, textOf, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupOf, identityOf, labelsOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Manifest } from '../../core/model/objects.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { digest } from '../../core/model/encoding.js';
import type { DesiredState } from '../functions/function.js';
import type { LoadedPlatform } from '../platform/platform.js';
import { CLAIM_LABELS } from './request.js';
import { checkScope } from './scope.js';
import { Fatal, type Desired, type Warning } from './result.js';
import type { PipelineRun } from './world.js';

const LONGEST_NAME = 253;
const LONGEST_GENERATED_NAME = 63;
const HASH_LENGTH = 12;
const INHERITED_LABELS = [COMPOSITE_LABEL, ...CLAIM_LABELS];

/**
 * The part of a request that its composed resources depend on. It is one object for all requests that agree in it.
 *
 * Most documents repeat from one reconcile and one case to the next. With the same owner they give the same manifest,
 * stored object and provider's report, so each of these is made and checked once.
 */
export function ownerOf(platform: LoadedPlatform, request: Manifest): Manifest {
  const { name, namespace, uid } = mapOf(request.metadata);
  const labels = labelsOf(request);
  const inherited = INHERITED_LABELS.map((label) => textOf(labels[label]));
  return sharedOwner(
    platform,
    request.apiVersion,
    request.kind,
    textOf(name),
    textOf(namespace),
    textOf(uid),
    ...inherited,
  );
}

const sharedOwner = memoized(
  (_: LoadedPlatform, ...parts: [string, string, string, string, string, ...string[]]): Manifest => {
    const [apiVersion, kind, name, namespace, uid, ...values] = parts;
    const inherited = values.slice(1).every(Boolean) ? INHERITED_LABELS : [COMPOSITE_LABEL];
    const labels = Object.fromEntries(inherited.map((label, at) => [label, values[at] ?? '']));
    return { apiVersion, kind, metadata: { name, namespace, uid, labels } };
  },
);

/** `owner` is that of `ownerOf`. */
export function compose(run: PipelineRun, owner: Manifest, outcome: DesiredState): Map<string, Desired> {
  const desired = new Map<string, Desired>();
  const keys = new Map<string, string>();
  outcome.resources.forEach(({ document, ready, over }, key) => {
    const applied = run.state.resources.get(key)?.desired;
    const next = over && applied ? over(applied) : document;
    // In mode Resources a new name makes a new object.
    const isRenamed = over && applied && nameOf(next) !== nameOf(applied);
    const result = composed(run.world.platform, next, key, owner, isRenamed ? undefined : applied);
    if (result.warnings.length > 0) run.warnings.push(...result.warnings);
    if ('fatal' in result) throw result.fatal;
    const { manifest, identity } = result;
    const other = keys.get(identity);
    if (other !== undefined) {
      const message = `"${other}" and "${key}" are both ${manifest.kind} "${nameOf(manifest)}", and overwrite each other.`;
      run.warnings.push({ code: 'duplicate-name', key, message });
    }
    keys.set(identity, key);
    const stated = over ? statedIn(document) : result.stated;
    desired.set(key, { manifest, ready: ready === 'True', stated });
  });
  return desired;
}

const statedIn = (document: JsonObject): Desired['stated'] => ({
  name: nameOf(document),
  namespace: namespaceOf(document),
});

type Composed = { readonly warnings: readonly Warning[] } & (
  { readonly fatal: Fatal } | (Omit<Desired, 'ready'> & { readonly identity: string })
);

const composed = memoized(
  (
    platform: LoadedPlatform,
    document: JsonObject,
    key: string,
    request: Manifest,
    applied: Manifest | undefined,
  ): Composed => {
    const warnings: Warning[] = [];
    try {
      const manifest = composeOne({ platform, request, applied, warnings }, key, document);
      return { warnings, manifest, identity: identityOf(manifest), stated: statedIn(document) };
    } catch (fatal) {
      if (fatal instanceof Fatal) return { warnings, fatal };
      throw fatal;
    }
  },
);

interface Surroundings {
  readonly platform: LoadedPlatform;
  readonly request: Manifest;
  /** What was last applied under this key. */
  readonly applied: Manifest | undefined;
  readonly warnings: Warning[];
}

function composeOne(
  { platform, request, applied, warnings }: Surroundings,
  key: string,
  document: JsonObject,
): Manifest {
  const { apiVersion: statedVersion, kind: statedKind, status, metadata: stated, ...fields } = document;
  const [apiVersion, kind] = [textOf(statedVersion), textOf(statedKind)];
  if (apiVersion === '') throw new Fatal('invalid-output', `Composed resource "${key}" has no apiVersion.`);
  if (Object.keys(mapOf(status)).length > 0 && platform.schemas.find(apiVersion, kind)?.statusSubresource) {
    const message = `The pipeline writes a status on "${key}", but Crossplane applies no status of a composed resource.`;
    warnings.push({ code: 'write-ignored', key, path: ['status'], message });
  }

  // What is observed keeps its name and namespace, whatever the pipeline says now.
  const named = applied && nameOf(applied) !== '' ? applied : document;
  const [own, wanted] = [namespaceOf(request), namespaceOf(named)];
  warnings.push(...checkScope(platform, request, key, { apiVersion, kind }, wanted));

  const name = nameOf(named) || generatedName(request, key, textOf(mapOf(stated).generateName));
  const checked = groupOf(apiVersion) === 'rbac.authorization.k8s.io' ? name.replaceAll(':', '') : name;
  if (name.length > LONGEST_NAME || !DNS_SUBDOMAIN.test(checked)) {
    const rule = `lower-case letters, digits, "-" and ".", at most ${LONGEST_NAME} characters`;
    throw new Fatal('invalid-name', `Composed resource "${key}" has the invalid name "${name}". A name has ${rule}.`);
  }

  const { name: __, namespace: ___, labels, annotations: ____, ...metadata } = mapOf(stated);
  const namespace = own || wanted;
  const manifest: Manifest = {
    apiVersion,
    kind,
    metadata: {
      name,
      ...(namespace && { namespace }),
      ...metadata,
      labels: { ...ownLabels(key, mapOf(labels), warnings), ...labelsOf(request) },
      annotations: { ...annotationsOf(document), [RESOURCE_KEY_ANNOTATION]: key },
    },
    ...fields,
  };
  return applied && jsonEqual(applied, manifest) ? applied : manifest;
}

function generatedName(request: Manifest, key: string, generateName: string): string {
  const hash = digest(`${textOf(mapOf(request.metadata).uid)}${key}`).slice(0, HASH_LENGTH);
  const prefix = (generateName || textOf(labelsOf(request)[COMPOSITE_LABEL])).replace(/-?$/, '-');
  const room = LONGEST_GENERATED_NAME - HASH_LENGTH;
  return prefix.length <= room ? `${prefix}${hash}` : `${prefix.slice(0, room - 1)}-${hash}`;
}

function ownLabels(key: string, labels: JsonObject, warnings: Warning[]): JsonObject {
  const wrong = Object.entries(labels).find(([, value]) => value !== null && typeof value !== 'string');
  if (!wrong) return mapValues(labels, textOf);
  const message = `Label "${wrong[0]}" of "${key}" is ${JSON.stringify(wrong[1])}, not a string, so Crossplane drops all of its labels.`;
  warnings.push({ code: 'labels-dropped', key, message });
  return {};
}

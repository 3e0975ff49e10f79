// What Crossplane adds to the pipeline's resources before it applies them: name, namespace, key and labels.
import { COMPOSITE_LABEL, RESOURCE_KEY_ANNOTATION } from '../../core/model/crossplane.js';
import { jsonEqual, mapOf, mapValues, textOf, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, groupKindOf, groupOf, labelsOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Manifest } from '../../core/model/objects.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { digest } from '../../core/model/encoding.js';
import type { DesiredState } from '../functions/function.js';
import { CLAIM_LABELS } from './request.js';
import { checkScope } from './scope.js';
import { Fatal, type Desired, type Warning } from './result.js';
import type { PipelineRun } from './world.js';

const LONGEST_NAME = 253;
const LONGEST_GENERATED_NAME = 63;
const HASH_LENGTH = 12;

export function compose(run: PipelineRun, outcome: DesiredState): Map<string, Desired> {
  const desired = new Map<string, Desired>();
  const keys = new Map<string, string>();
  for (const [key, { document, ready, over }] of outcome.resources) {
    const live = run.state.resources.get(key);
    const manifest = composeOne(run, key, over && live ? over(live.desired) : document);
    const identity = `${groupKindOf(manifest)} ${namespaceOf(manifest)}/${nameOf(manifest)}`;
    const other = keys.get(identity);
    if (other !== undefined) {
      const message = `"${other}" and "${key}" are both ${manifest.kind} "${nameOf(manifest)}", and overwrite each other.`;
      run.warnings.push({ code: 'duplicate-name', key, message });
    }
    keys.set(identity, key);
    desired.set(key, {
      manifest,
      ready: ready === 'True',
      stated: { name: nameOf(document), namespace: namespaceOf(document) },
    });
  }
  return desired;
}

function composeOne({ world, state, warnings }: PipelineRun, key: string, document: JsonObject): Manifest {
  const { request } = state;
  const live = state.resources.get(key);
  const { apiVersion: statedVersion, kind: statedKind, status, metadata: stated, ...fields } = document;
  const [apiVersion, kind] = [textOf(statedVersion), textOf(statedKind)];
  if (apiVersion === '') throw new Fatal('invalid-output', `Composed resource "${key}" has no apiVersion.`);
  if (Object.keys(mapOf(status)).length > 0 && world.platform.schemas.find(apiVersion, kind)?.statusSubresource) {
    const message = `The pipeline writes a status on "${key}", but Crossplane applies no status of a composed resource.`;
    warnings.push({ code: 'write-ignored', key, path: ['status'], message });
  }

  // What is observed keeps its name and namespace, whatever the pipeline says now.
  const named = live && nameOf(live.desired) !== '' ? live.desired : document;
  const [own, wanted] = [namespaceOf(request), namespaceOf(named)];
  warnings.push(...checkScope(world.platform, request, key, { apiVersion, kind }, wanted));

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
      labels: { ...ownLabels(key, mapOf(labels), warnings), ...inheritedLabels(request) },
      annotations: { ...annotationsOf(document), [RESOURCE_KEY_ANNOTATION]: key },
    },
    ...fields,
  };
  return live && jsonEqual(live.desired, manifest) ? live.desired : manifest;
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

function inheritedLabels(request: Manifest): JsonObject {
  const labels = labelsOf(request);
  const names = CLAIM_LABELS.every((name) => labels[name]) ? [COMPOSITE_LABEL, ...CLAIM_LABELS] : [COMPOSITE_LABEL];
  return Object.fromEntries(names.map((name) => [name, textOf(labels[name])]));
}

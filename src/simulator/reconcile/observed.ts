import { InputError } from '../../core/findings/errors.js';
import { COMPOSITE_LABEL, GO_TEMPLATING, RESOURCE_KEY_ANNOTATION } from '../../core/model/crossplane.js';
import { listOf, mapOf, mapValues, merged, textOf, type JsonObject } from '../../core/model/json.js';
import { annotationsOf, describeObject, groupKindOf, labelsOf, nameOf, namespaceOf } from '../../core/model/objects.js';
import type { Manifest } from '../../core/model/objects.js';
import { liveOf, withSecretData, type Live } from './live.js';
import { fromBase64 } from '../../core/model/encoding.js';
import type { State } from './state.js';

/**
 * A state in which these objects are what exists. Beside composed resources they can be the request itself, for its
 * UID and status, and the connection Secrets that the resources name.
 */
export function withObserved(state: State, objects: readonly Manifest[], file?: string): State {
  const refusal = (object: Manifest, problem: string, fix: string): InputError =>
    new InputError({
      code: 'invalid-observed',
      file,
      message: `The observed ${describeObject(object)} ${problem}.`,
      fix,
    });
  let { request } = state;
  // A claim does not say what its composite resource is called.
  const isClaim = state.stated.kind !== request.kind;
  const isRequest = (object: JsonObject, name: unknown): boolean =>
    object.kind === request.kind && (isClaim || name === nameOf(request));
  const byName = new Map<unknown, Manifest[]>();
  for (const object of objects) byName.set(nameOf(object), [...(byName.get(nameOf(object)) ?? []), object]);
  const secretOf = (object: Manifest): Manifest | undefined => {
    const { name, namespace = namespaceOf(object) } = mapOf(mapOf(object.spec).writeConnectionSecretToRef);
    return byName
      .get(name)
      ?.find(
        (other) =>
          groupKindOf(other) === 'Secret.' && ['', namespace || namespaceOf(other)].includes(namespaceOf(other)),
      );
  };
  const secrets = new Set(objects.map(secretOf));
  const resources = new Map<string, Live>();
  for (const object of objects) {
    const key = textOf(annotationsOf(object)[RESOURCE_KEY_ANNOTATION]);
    const controller = listOf(mapOf(object.metadata).ownerReferences)
      .map(mapOf)
      .find((owner) => owner.controller === true);
    if (isRequest(object, nameOf(object)) && key === '') {
      request = asObserved(request, object);
    } else if (key === '') {
      if (secrets.has(object)) continue;
      throw refusal(
        object,
        `has no annotation ${RESOURCE_KEY_ANNOTATION}`,
        annotationsOf(object)[GO_TEMPLATING.keyAnnotation] === undefined
          ? "Add that annotation, with the resource's key."
          : `Rename its annotation ${GO_TEMPLATING.keyAnnotation} to that: the function removes its own before the resource is applied.`,
      );
    } else if (controller && !isRequest(controller, controller.name)) {
      // It belongs to a nested request, which is reconciled on its own.
      if (byName.get(controller.name)?.some(({ kind }) => kind === controller.kind)) continue;
      const owner = `${textOf(controller.kind)} ${textOf(controller.name)}`;
      throw refusal(
        object,
        `belongs to ${owner}, not to ${describeObject(request)}`,
        'Remove it, or its ownerReferences.',
      );
    } else if (resources.has(key)) {
      throw refusal(object, `repeats the key "${key}"`, 'Keep one resource for each key.');
    } else {
      resources.set(key, observedLive(object, secretOf(object)));
    }
  }
  return { ...state, request, resources, nested: new Map() };
}

function observedLive(object: Manifest, secret: Manifest | undefined): Live {
  const { status, ...rest } = object;
  const desired = rest as Manifest;
  const connectionDetails = secret && mapValues(mapOf(withSecretData(secret).data), fromBase64);
  const report = { answers: desired, fromCluster: true, status: status ? mapOf(status) : undefined, connectionDetails };
  return liveOf(desired, withSecretData(desired), report, undefined);
}

function asObserved(request: Manifest, { metadata, status }: Manifest): Manifest {
  const { uid, name = '' } = mapOf(metadata);
  const labels = { ...labelsOf(request), [COMPOSITE_LABEL]: mapOf(mapOf(metadata).labels)[COMPOSITE_LABEL] ?? name };
  return merged(request, { metadata: { name, labels, ...(uid && { uid }) }, ...(status && { status }) }) as Manifest;
}

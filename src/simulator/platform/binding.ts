import { FindingsError } from '../../core/findings/errors.js';
import { describeObject, type Composition, type Manifest, type Xrd } from '../../core/model/objects.js';
import { mapOf, textOf, valueAt, withValue } from '../../core/model/json.js';
import { crossplaneFieldsOf, isLegacy, withCrossplaneField } from '../reconcile/crossplane-fields.js';
import type { LoadedPlatform } from './platform.js';
import { xrdFor } from '../reconcile/request.js';
import { selectRevision } from './revisions.js';
import { selectComposition } from './selection.js';
import { Fatal, type Warning } from '../reconcile/result.js';
import { planPipeline } from '../functions/index.js';
import type { World } from '../reconcile/world.js';

/** Refuses a request that has no Composition that we can run, and points it at `variant` if there is one. */
export function withVariant(platform: LoadedPlatform, request: Manifest, variant: string | undefined): Manifest {
  const xrd = xrdFor(platform, request);
  const selection = selectComposition(platform, xrd, request, variant);
  if ('error' in selection) throw new FindingsError([{ ...selection.error, where: [describeObject(request)] }]);
  const { composition } = selection;
  const { unsupported } = planPipeline(platform, composition);
  if (unsupported.length > 0) throw new FindingsError(unsupported);
  return variant === undefined
    ? request
    : withCrossplaneField(xrd, request, 'compositionRef', { name: composition.metadata.name });
}

/** What Crossplane does before it runs a pipeline: it picks a Composition and a revision, and notes both on the request. */
export function bind(
  world: World,
  xrd: Xrd,
  unbound: Manifest,
  warnings: Warning[],
): { request: Manifest; composition: Composition } {
  const selection = selectComposition(world.platform, xrd, unbound);
  if ('error' in selection) throw new Fatal(selection.error.code, selection.error.message);
  const { name } = selection.composition.metadata;
  const before = crossplaneFieldsOf(xrd, unbound);
  let request = unbound;
  if (mapOf(before.compositionRef).name !== name)
    request = withCrossplaneField(xrd, request, 'compositionRef', { name });

  // The XRD's selector reaches only a request that has never run.
  const selector = xrd.spec.defaultCompositionRevisionSelector;
  if (selector && !before.compositionRevisionSelector && !before.compositionRevisionRef) {
    request = withCrossplaneField(xrd, request, 'compositionRevisionSelector', {
      matchLabels: selector.matchLabels ?? {},
    });
  }

  // The policy is a default inside `spec.crossplane`. A request without that object, given the XRD's default
  // Composition, has none until Crossplane first writes to it: for one reconcile it follows every channel.
  const defaulted = withPolicy(xrd, request);
  const written =
    isLegacy(xrd) ||
    valueAt(unbound, ['spec', 'crossplane']) !== undefined ||
    xrd.spec.enforcedCompositionRef ||
    !xrd.spec.defaultCompositionRef;
  const revision = selectRevision(
    name,
    crossplaneFieldsOf(xrd, written ? defaulted : request),
    world.history,
    warnings,
  );
  request = defaulted;
  if (mapOf(before.compositionRevisionRef).name !== revision.name) {
    request = withCrossplaneField(xrd, request, 'compositionRevisionRef', { name: revision.name });
  }
  return { request: withLegacySecret(xrd, request, revision.composition), composition: revision.composition };
}

function withPolicy(xrd: Xrd, request: Manifest): Manifest {
  if (crossplaneFieldsOf(xrd, request).compositionUpdatePolicy) return request;
  return withCrossplaneField(
    xrd,
    request,
    'compositionUpdatePolicy',
    xrd.spec.defaultCompositionUpdatePolicy ?? 'Automatic',
  );
}

function withLegacySecret(xrd: Xrd, request: Manifest, composition: Composition): Manifest {
  const namespace = valueAt(composition.spec, ['writeConnectionSecretsToNamespace']);
  if (!namespace || !isLegacy(xrd) || mapOf(request.spec).writeConnectionSecretToRef) return request;
  const name = textOf(mapOf(request.metadata).uid);
  return withValue(request, ['spec', 'writeConnectionSecretToRef'], { name, namespace });
}

import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { variantName } from '../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../core/model/conventions.js';
import { mapOf, textOf, type JsonObject } from '../../core/model/json.js';
import { hasLabels, labelsOf, type Composition, type Xrd } from '../../core/model/objects.js';
import { crossplaneFieldsOf, referenceableApiVersion } from '../reconcile/crossplane-fields.js';
import type { LoadedPlatform } from './platform.js';

export type Selection = { readonly composition: Composition } | { readonly error: Finding };

/** The Composition that Crossplane gives a request. Where Crossplane would pick at random, this is an error. */
export function selectComposition(
  platform: LoadedPlatform,
  xrd: Xrd,
  request: JsonObject,
  variant?: string,
): Selection {
  const all = platform.compositionsOf(xrd);
  const fields = crossplaneFieldsOf(xrd, request);
  const enforced = xrd.spec.enforcedCompositionRef?.name;
  if (variant !== undefined) {
    const selection = selectVariant(xrd, all, variant);
    if (
      'error' in selection ||
      (enforced ?? selection.composition.metadata.name) === selection.composition.metadata.name
    ) {
      return selection;
    }
    return refusal(
      'composition-enforced',
      `The XRD enforces Composition "${enforced}", so "${variant}" never runs.`,
      all,
    );
  }
  const selector = fields.compositionSelector;
  const name =
    enforced ?? (textOf(mapOf(fields.compositionRef).name) || (selector ? '' : xrd.spec.defaultCompositionRef?.name));
  if (name) {
    const named = all.filter((composition) => composition.metadata.name === name);
    const hint =
      named.length > 0
        ? ''
        : didYouMean(
            name,
            all.map((composition) => composition.metadata.name),
          );
    return singleMatch(xrd, all, named, `is named "${name}"`, hint);
  }
  const labels = mapOf(mapOf(selector).matchLabels);
  const apiVersion = referenceableApiVersion(xrd);
  const labelled = all.filter((composition) => hasLabels(composition, labels));
  const usable = labelled.filter((composition) => composition.spec.compositeTypeRef.apiVersion === apiVersion);
  const criterion = Object.keys(labels).length > 0 ? `has the labels ${JSON.stringify(labels)}` : 'is on offer';
  return singleMatch(xrd, all, usable.length > 0 ? usable : labelled, criterion);
}

function selectVariant(xrd: Xrd, all: readonly Composition[], variant: string): Selection {
  const matches =
    [
      all.filter((composition) => labelsOf(composition)[VARIANT_LABEL] === variant),
      all.filter((composition) => composition.metadata.name === variant),
      all.filter((composition) => Object.values(labelsOf(composition)).includes(variant)),
    ].find((found) => found.length > 0) ?? [];
  if (matches.length > 0) return singleMatch(xrd, all, matches, `has a label "${variant}"`);
  const hint = didYouMean(variant, all.map(variantName));
  return refusal('unknown-variant', `${xrd.spec.names.kind} has no variant "${variant}".${hint}`, all);
}

function singleMatch(
  xrd: Xrd,
  all: readonly Composition[],
  matches: Composition[],
  criterion: string,
  hint = '',
): Selection {
  const { kind } = xrd.spec.names;
  const [composition] = matches;
  if (!composition) return refusal('composition-missing', `No Composition for ${kind} ${criterion}.${hint}`, all);
  if (matches.length > 1) {
    const message = `More than one Composition for ${kind} ${criterion}, and Crossplane would pick one at random.`;
    return refusal('ambiguous-composition', message, matches, 'Name one variant, or give the XRD a default.');
  }
  const [found, expected] = [composition.spec.compositeTypeRef.apiVersion, referenceableApiVersion(xrd)];
  if (found === expected) return { composition };
  const message = `Composition "${composition.metadata.name}" is for ${found}, but the referenceable version is ${expected}.`;
  return refusal('composition-incompatible', message, []);
}

function refusal(code: string, message: string, choices: readonly Composition[], fix?: string): Selection {
  const expected = choices.length > 0 ? `one of the variants ${choices.map(variantName).join(', ')}` : undefined;
  return { error: { code, severity: 'error', message, expected, fix } };
}

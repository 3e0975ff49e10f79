import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import {
  compositionsOf,
  duplicateKeys,
  productName,
  variantName,
  type Dist,
  type Located,
} from '../../core/manifests/index.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { selectComposition, planPipeline, skippedSteps, type LoadedPlatform } from '../../simulator/index.js';
import { xrdRefusals } from '../../apiserver/definition/refusals.js';
import { checkEnvironment } from './environment.js';
import { objectRefusals } from '../../apiserver/definition/crossplane-kinds.js';
import { installationFaults } from '../../apiserver/definition/installation.js';
import { scopeOf } from '../../apiserver/schema/index.js';

export interface Filter {
  readonly products?: readonly string[];
  readonly variants?: readonly string[];
  /** The names of Compositions to leave out. */
  readonly skip?: readonly string[];
}

export interface PlannedProduct {
  readonly xrd: Located<Xrd>;
  readonly compositions: readonly Located<Composition>[];
}

/** The products and variants that the filter selects. A name that selects nothing is wrong usage. */
export function select(dist: Dist, { products = [], variants = [], skip = [] }: Filter): PlannedProduct[] {
  const xrds = matching('product', dist.xrds, products, (xrd) => [
    productName(xrd),
    xrd.spec.names.kind,
    xrd.metadata.name,
  ]);
  const all = xrds.flatMap((xrd) => compositionsOf(dist, xrd.value));
  const chosen = matching('variant', all, variants, (it) => [variantName(it), it.metadata.name]);
  return xrds
    .map((xrd) => ({ xrd, compositions: compositionsOf(dist, xrd.value).filter((it) => chosen.includes(it)) }))
    .filter(({ compositions }) => compositions.length > 0 || variants.length === 0)
    .flatMap(({ xrd, compositions }) => {
      const kept = compositions.filter(({ value }) => !skip.includes(value.metadata.name));
      return kept.length > 0 || compositions.length === 0 ? [{ xrd, compositions: kept }] : [];
    });
}

function matching<T>(
  what: string,
  all: readonly Located<T>[],
  wanted: readonly string[],
  namesOf: (value: T) => string[],
): Located<T>[] {
  const isNamed = ({ value }: Located<T>, name: string): boolean =>
    namesOf(value).some((own) => own.toLowerCase() === name.toLowerCase());
  for (const name of wanted) {
    if (all.some((it) => isNamed(it, name))) continue;
    const known = [...new Set(all.flatMap(({ value }) => namesOf(value).slice(0, 1)))];
    const message = `There is no ${what} ${JSON.stringify(name)}.${didYouMean(name, known)}`;
    throw new InputError({ code: `unknown-${what}`, message, expected: known.join(', ') || undefined });
  }
  return all.filter((it) => wanted.length === 0 || wanted.some((name) => isNamed(it, name)));
}

export function withoutXrd(dist: Dist): Finding[] {
  const owned = new Set(dist.xrds.flatMap((xrd) => compositionsOf(dist, xrd.value)));
  return dist.compositions
    .filter((composition) => !owned.has(composition))
    .map((composition) => {
      const { apiVersion, kind } = composition.value.spec.compositeTypeRef;
      const hint = didYouMean(
        kind,
        dist.xrds.map(({ value }) => value.spec.names.kind).filter((it) => it !== kind),
      );
      return {
        code: 'xrd-missing',
        severity: 'error',
        ...composition.locate(['spec', 'compositeTypeRef']),
        message: `No XRD in this folder defines ${kind} in ${apiVersion}, so this Composition was not checked.${hint}`,
      };
    });
}

export function productObstacles(platform: LoadedPlatform, xrd: Located<Xrd>): Finding[] {
  const { group, names } = xrd.value.spec;
  const expected = `${names.plural}.${group}`;
  const misnamed = xrd.value.metadata.name !== expected;
  return [
    ...(misnamed ? [wrongName(xrd, 'Its CRD takes this name, and so would be refused.', expected)] : []),
    ...duplicateKeys(xrd),
    ...installationFaults(xrd, platform.xrds),
    ...xrdRefusals(xrd),
    ...defaultObstacles(platform, xrd),
  ];
}

/** Reports Compositions whose name is no valid label value, which their revisions need. */
export function misnamedCompositions(compositions: readonly Located<Composition>[]): Finding[] {
  const expected = 'at most 63 lower-case letters, digits, "-" and "."';
  return compositions
    .filter(({ value: { metadata } }) => metadata.name.length > 63 || !DNS_SUBDOMAIN.test(metadata.name))
    .map((located) => wrongName(located, 'Crossplane cannot make a revision of a Composition of this name.', expected));
}

function wrongName(located: Located<Xrd | Composition>, message: string, expected: string): Finding {
  const found = located.value.metadata.name;
  return { code: 'invalid-name', severity: 'error', ...located.locate(['metadata', 'name']), message, found, expected };
}

/** Reports an XRD whose default or enforced Composition cannot be selected. */
function defaultObstacles(platform: LoadedPlatform, xrd: Located<Xrd>): Finding[] {
  const { enforcedCompositionRef, defaultCompositionRef } = xrd.value.spec;
  const selection = selectComposition(platform, xrd.value, {});
  const mustChoose = !enforcedCompositionRef && !defaultCompositionRef && platform.compositionsOf(xrd.value).length > 0;
  if (!('error' in selection) || mustChoose || selection.error.code === 'composition-incompatible') return [];
  return [{ ...selection.error, ...xrd.locate(), where: [productName(xrd.value)] }];
}

/** What the API server refuses, or Crossplane ignores, in a Composition whose pipeline can be run all the same. */
export function compositionFaults(xrd: Xrd, located: Located<Composition>): Finding[] {
  const { spec } = located.value;
  const where = [`${productName(xrd)}/${variantName(located.value)}`];
  // One without a pipeline is reported as such, and not field by field.
  const isPipeline = (spec.mode ?? 'Pipeline') === 'Pipeline' && (spec.pipeline ?? []).length > 0;
  const findings = [...duplicateKeys(located), ...(isPipeline ? objectRefusals(located, where) : [])];
  const field = 'writeConnectionSecretsToNamespace';
  if (!(field in spec) || scopeOf(xrd) === 'LegacyCluster') return findings;
  const message = `Crossplane reads ${field} only for an XRD of the scope LegacyCluster.`;
  const place = { ...located.locate(['spec', field]), where, field: `spec.${field}` };
  return [
    ...findings,
    { code: 'write-ignored', severity: 'warning', ...place, message, fix: 'Remove it, and compose a Secret.' },
  ];
}

/** Why a variant cannot be run at all. */
export function variantObstacles(
  platform: LoadedPlatform,
  xrd: Xrd,
  located: Located<Composition>,
  name: string,
): Finding[] {
  const composition = located.value;
  const selection = selectComposition(platform, xrd, {}, composition.metadata.name);
  const own = 'error' in selection ? [selection.error] : planPipeline(platform, composition).unsupported;
  return [
    ...[...own, ...skippedSteps(platform, composition)].map((finding) => ({
      ...finding,
      ...located.locate(),
      where: [name],
    })),
    ...checkEnvironment(composition, platform.environment),
  ];
}

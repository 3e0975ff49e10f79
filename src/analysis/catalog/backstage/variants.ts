// Which variants a form may offer: those that the cluster's admission policies let a new request choose.
import { VARIANT_LABEL } from '../../../core/model/conventions.js';
import type { JsonObject } from '../../../core/model/json.js';
import type { Composition, Manifest } from '../../../core/model/objects.js';
import { text } from '../../shared/markdown.js';
import type { Product } from '../product.js';
import type { Destination } from './destinations.js';

/** The choice of a request that selects no variant. */
const NONE = '';

export interface VariantChoice {
  readonly destination: Destination;
  /** It is empty if no request can be made there. */
  readonly allowed: readonly string[];
}

/** What the first page of a form says about the variant. */
export interface VariantForm {
  readonly field: JsonObject;
  readonly isRequired: boolean;
  /** For the destinations that allow less than the field does. */
  readonly conditions: readonly JsonObject[];
}

const labelOf = ({ metadata }: Composition): string | undefined => metadata.labels?.[VARIANT_LABEL];

export function choiceAt(product: Product, compositions: readonly Composition[], to: Destination): VariantChoice {
  const { spec } = product.xrd;
  const variants = [...new Set(compositions.flatMap((composition) => labelOf(composition) ?? []))];
  if (variants.length < 2 || spec.enforcedCompositionRef) return { destination: to, allowed: [NONE] };
  const choices = [NONE, ...variants];
  const write = { plural: spec.names.plural, username: '' };
  const refused = to.policies.flatMap((policy) => {
    const objections = choices.map((choice) => policy({ ...write, object: requestOf(product, to, choice) }));
    // A policy that says the same of every choice is about something else, such as who writes.
    if (new Set(objections.map((it) => it?.message)).size === 1) return [];
    return choices.filter((_, at) => objections[at]?.isCertain);
  });
  if (!spec.defaultCompositionRef) refused.push(NONE);
  return { destination: to, allowed: choices.filter((choice) => !refused.includes(choice)) };
}

function requestOf({ kindSchema: { apiVersion, kind } }: Product, to: Destination, choice: string): Manifest {
  const crossplane = { compositionSelector: { matchLabels: { [VARIANT_LABEL]: choice } } };
  const spec: JsonObject = choice === NONE ? {} : { crossplane };
  return { apiVersion, kind, metadata: { name: 'a', namespace: to.namespace }, spec };
}

/** Undefined if there is nothing to choose. */
export function variantForm(
  { xrd }: Product,
  compositions: readonly Composition[],
  choices: readonly VariantChoice[],
): VariantForm | undefined {
  const all = new Set(choices.flatMap(({ allowed }) => allowed));
  const named = (some: Iterable<string>): string[] => [...some].filter((choice) => choice !== NONE);
  if (named(all).length === 0) return undefined;
  const usual = compositions.find(({ metadata }) => metadata.name === xrd.spec.defaultCompositionRef?.name);
  const help = usual &&
    all.has(NONE) && { description: `Leave it empty for the default, ${text(labelOf(usual) ?? usual.metadata.name)}.` };
  const conditions = choices
    .filter(({ allowed }) => allowed.length < all.size)
    .map(({ destination, allowed }): JsonObject => {
      const limit: JsonObject =
        named(allowed).length === 0
          ? { not: { required: ['variant'] } }
          : {
              properties: { variant: { enum: named(allowed) } },
              ...(!allowed.includes(NONE) && { required: ['variant'] }),
            };
      const isChosen = { properties: { destination: { const: destination.label } }, required: ['destination'] };
      // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
      return { if: isChosen, then: limit };
    });
  return {
    field: { type: 'string', title: 'Variant', ...help, enum: named(all) },
    isRequired: !all.has(NONE),
    conditions,
  };
}

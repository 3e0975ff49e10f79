import type { IConstruct } from 'constructs';
import { noteNew } from '../call-sites.js';
import type { Compilation } from '../compile/compile.js';
import type { ResourceModel } from '../compile/model.js';
import { toXrd, type AnyContract, type SpecOf } from '../contract/index.js';
import { requiredStatusKeys } from '../contract/structural.js';
import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import {
  CHANNEL_LABEL,
  OPTIONAL_STATUS_ANNOTATION,
  PROTECTED_WHEN_ANNOTATION,
  STABLE_CHANNEL,
} from '../../core/model/conventions.js';
import type { Json } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import { ManifestChart } from './manifest-chart.js';
import type { Platform, ProductCompilation } from './platform.js';
import { requireDnsLabel } from './argument-checks.js';
import { checkedWaiver } from './waive.js';
import { waiverAnnotation, type Waiver } from '../../core/findings/waivers.js';

export interface ProductProps<C extends AnyContract> {
  readonly contract: C;
  /**
   * The variant of a request that selects none. Required once there are several.
   * @default the only variant
   */
  readonly defaultVariant?: string;
  /**
   * Whether the XRD gets a default Composition and the default channel `stable`. Turn it off for an XRD that also has
   * Compositions which Airframe does not write, or to keep an adopted XRD as it is.
   * @default true
   */
  readonly compositionDefaults?: boolean;
  /**
   * Requests that a `ControlPlane` refuses to delete, such as `{ availability: ['production'] }`.
   * @default none
   */
  readonly protectWhen?: { readonly [Field in keyof SpecOf<C>]?: readonly SpecOf<C>[Field][] };
}

/** @internal */
export interface VariantEntry {
  readonly id: string;
  readonly compositionName: string;
  readonly channel: string;
  readonly construct: IConstruct;
  readonly compile: () => Compilation;
  /** None until it has been compiled. */
  readonly resources: () => readonly ResourceModel[];
}

/**
 * Groups a contract and its variants. It writes `<id>.k8s.yaml`, with the XRD and a Composition for each variant.
 * @example new Product(platform, 'database', { contract, defaultVariant: 'aws' });
 */
export class Product<C extends AnyContract> extends ManifestChart {
  readonly contract: C;
  /** @internal */
  readonly _platform: Platform;
  /** @internal */
  readonly _variants: VariantEntry[] = [];
  readonly #waivers: Waiver[] = [];

  constructor(platform: Platform, id: string, props: ProductProps<C>) {
    requireDnsLabel("A product's id", id, [id]);
    super(platform, id, () =>
      platform
        ._compiledProducts()
        .filter(({ name }) => name === id)
        .flatMap(({ xrd, variants }) => [xrd, ...variants.map(({ composition }) => composition)])
        .map((manifest) => platform._decorated(manifest)),
    );
    noteNew(this);
    this.contract = props.contract;
    this._platform = platform;
    platform._addProduct(id, () => compileProduct(id, props, this._variants, this.#waivers));
  }

  /**
   * Accepts one finding of `airframe verify` about the XRD. It is still counted in the report.
   * @example product.waive({ code: 'cases-untried', reason: 'Only real account numbers pass the rule.' });
   */
  waive(waiver: Omit<Waiver, 'resource'>): void {
    this._platform._requireOpen(this.node.path);
    this.#waivers.push(checkedWaiver(this, waiver));
  }
}

function compileProduct<C extends AnyContract>(
  name: string,
  props: ProductProps<C>,
  entries: readonly VariantEntry[],
  waivers: readonly Waiver[],
): ProductCompilation {
  const findings: Finding[] = [...props.contract.warnings];
  const report = (code: string, message: string, fix: string): void => {
    findings.push({ code, severity: 'error', where: [name], message, fix });
  };
  const xrd = toXrd(props.contract);
  const { compositionDefaults = true } = props;
  if (compositionDefaults || props.defaultVariant !== undefined)
    selectDefault(xrd, props.defaultVariant, entries, report);
  // The stored form of an XRD has this default, and a second apply without it would count as a change.
  xrd.spec.defaultCompositeDeletePolicy ??= 'Background';
  if (compositionDefaults)
    xrd.spec.defaultCompositionRevisionSelector ??= { matchLabels: { [CHANNEL_LABEL]: STABLE_CHANNEL } };
  const early = entries.find(({ channel }) => channel !== STABLE_CHANNEL);
  if (early && !xrd.spec.defaultCompositionRevisionSelector) {
    const message = `The XRD has no default channel, so the channel ${early.channel} of ${early.id} would reach every request.`;
    report('invalid-value', message, 'Remove compositionDefaults: false, or the channel.');
  }
  const promised = requiredStatusKeys(props.contract);
  const optional = Object.keys(props.contract.statusSchema.properties ?? {}).filter((key) => !promised.includes(key));
  if (optional.length > 0)
    xrd.metadata.annotations = { ...xrd.metadata.annotations, [OPTIONAL_STATUS_ANNOTATION]: optional.join(',') };
  if (props.protectWhen) {
    const protectWhen = props.protectWhen as Readonly<Record<string, readonly Json[] | undefined>>;
    const fields = props.contract.specSchema.properties ?? {};
    for (const [field, values = []] of Object.entries(protectWhen)) {
      if (!Object.hasOwn(fields, field) || values.some((value) => fields[field]?.enum?.includes(value) === false)) {
        const message = `protectWhen names ${field}: ${JSON.stringify(values)}, which no request can have.`;
        const others = Object.keys(fields).filter((other) => other !== field);
        report('invalid-value', message + didYouMean(field, others), 'Correct it.');
      }
    }
    xrd.metadata.annotations = {
      ...xrd.metadata.annotations,
      [PROTECTED_WHEN_ANNOTATION]: JSON.stringify(protectWhen),
    };
  }
  const waived = waiverAnnotation(waivers);
  if (waived) xrd.metadata.annotations = { ...xrd.metadata.annotations, ...waived };
  const compilations = entries.map((entry) => entry.compile());
  const variants = compilations.flatMap(({ variant }) => variant ?? []);
  return {
    product: { name, xrd, variants },
    findings: [...findings, ...compilations.flatMap((each) => each.findings)],
  };
}

/** Sets the XRD's default Composition. Without one, Crossplane would pick a Composition at random. */
function selectDefault(
  xrd: Xrd,
  wanted: string | undefined,
  entries: readonly VariantEntry[],
  report: (code: string, message: string, fix: string) => void,
): void {
  const ids = entries.map(({ id }) => id);
  const stated = (xrd.spec.enforcedCompositionRef ?? xrd.spec.defaultCompositionRef)?.name;
  const chosen = entries.find((entry) => {
    if (wanted !== undefined) return entry.id === wanted;
    return stated === undefined ? entries.length === 1 : entry.compositionName === stated;
  });
  if (chosen) {
    if (wanted !== undefined || stated === undefined) xrd.spec.defaultCompositionRef = { name: chosen.compositionName };
  } else if (entries.length === 0) {
    report('no-variant', 'The product has no variant, so no request could be met.', 'Add one: new MyVariant(this).');
  } else {
    const named = wanted ?? stated;
    const message =
      named === undefined
        ? 'There are several variants, and no default.'
        : `The default, ${JSON.stringify(named)}, is none of the variants.${didYouMean(named, ids)}`;
    report('no-default-variant', message, `Set defaultVariant to one of ${ids.join(', ')}.`);
  }
}

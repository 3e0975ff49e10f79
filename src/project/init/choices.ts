import { ifReadable } from '../../analysis/reach/real-requests.js';
import { InputError } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { compositionsOf, isManifest, productName, readDist, readFiles } from '../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../core/model/conventions.js';
import { groupOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { DEFAULT_DIST, DEFAULT_ENVIRONMENT, EXAMPLE_REQUESTS, PRODUCTS } from '../../core/project-paths.js';
import type { Target } from './existing.js';
import { CLOUDS } from './products.js';
import { SHIPPED_GROUP, shippedProducts } from './shipped.js';

/** Every copy of a product has brought this file along, in every release. */
const MARK_OF_COPIES = `${PRODUCTS}/shared/classes.ts`;

export interface Flags {
  readonly clouds?: readonly string[];
  readonly products?: readonly string[];
  readonly group?: string;
  readonly from?: string;
  readonly add?: boolean;
  readonly copy?: boolean;
}

export interface Choices {
  readonly clouds: readonly string[];
  readonly products: readonly string[];
  readonly group: string;
  readonly copy: boolean;
}

/** What the YAML of a project says about its platform. */
export interface Existing {
  readonly group?: string;
  /** The default first. */
  readonly clouds: readonly string[];
  /** The products that it has synthesised. */
  readonly products: readonly string[];
  /** The names of its example EnvironmentConfigs. */
  readonly environments: readonly string[];
}

export const NOTHING: Existing = { clouds: [], products: [], environments: [] };

/** The flags, checked. What they leave open follows the products that the project has already. */
export function choicesOf(flags: Flags, target: Target, { clouds, group }: Existing): Choices {
  return {
    clouds: among('--clouds', flags.clouds ?? (clouds.length > 0 ? clouds : CLOUDS), CLOUDS),
    products: among('--products', flags.products ?? ['database'], shippedProducts()),
    group: flags.group ?? group ?? SHIPPED_GROUP,
    copy: flags.copy ?? (flags.add === true && target.has(MARK_OF_COPIES)),
  };
}

/** Reads `dist/`, and the examples for what that leaves open. An ordinary cdk8s app has neither, which is no error. */
export function existingIn({ path }: Target): Existing {
  const [dist] = ifReadable(() => [readDist(DEFAULT_DIST, path)]);
  const products = (dist?.xrds ?? []).flatMap(({ value: xrd }) => {
    const byDefault = xrd.spec.defaultCompositionRef?.name;
    const variants = (dist ? compositionsOf(dist, xrd) : [])
      .map(({ value }) => value.metadata)
      .sort((a, b) => Number(b.name === byDefault) - Number(a.name === byDefault))
      .flatMap(({ labels }) => labels?.[VARIANT_LABEL] ?? []);
    return variants.length > 0 ? { name: productName(xrd), group: xrd.spec.group, variants } : [];
  });
  const manifests = (name: string): Manifest[] =>
    ifReadable(() => readFiles([name], path))
      .map(({ value }) => value)
      .filter(isManifest);
  const environments = manifests(DEFAULT_ENVIRONMENT).map(nameOf);
  const names = products.length > 0 ? products.flatMap(({ variants }) => variants) : environments;
  const clouds = [...new Set(names.filter((name) => CLOUDS.includes(name)))];
  return {
    group: products[0]?.group ?? manifests(EXAMPLE_REQUESTS).map(({ apiVersion }) => groupOf(apiVersion))[0],
    clouds: clouds.length > 0 ? clouds : environments.filter((name) => CLOUDS.includes(name)),
    products: products.map(({ name }) => name),
    environments,
  };
}

function among(field: string, given: readonly string[], known: readonly string[]): string[] {
  const names = given.map((name) =>
    known.find((each) => each.replace('-', '') === name.toLowerCase().replace('-', '')),
  );
  const unknown = given.find((_, at) => names[at] === undefined);
  if (unknown === undefined) return [...new Set(names.filter((name) => name !== undefined))];
  throw new InputError({
    code: 'invalid-option',
    field,
    message: `There is no ${JSON.stringify(unknown)} to choose.${didYouMean(unknown, known)}`,
    expected: `one or more of ${known.join(', ')}, separated by commas`,
  });
}

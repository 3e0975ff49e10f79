// What every product of the catalogue does with its props.
/* oxlint-disable typescript/consistent-type-assertions -- TypeScript cannot follow a key through Object.entries. */
import { extendContract, Product } from 'cdk8s-airframe';
import type { Contract, ExtendedContract, Platform, ProductProps, Variant } from 'cdk8s-airframe';
import type { z } from 'zod';
import type { Availability, Size } from './classes.js';
import { changedTables, requireAmong, type TableChanges, type Tables } from './tables.js';

const CLOUDS = ['aws', 'azure', 'gcp'] as const;

/** A cloud for which a product has a variant. It is also the id of that variant. */
export type Cloud = (typeof CLOUDS)[number];

export type NoFields = Record<never, never>;

interface VariantClass {
  readonly tables: Tables;
  new (product: never, tables: never, props: never): { readonly resources: object };
}

type VariantClasses = Readonly<Record<string, VariantClass>>;

/** The props of every product. */
export interface CatalogProps<Variants extends VariantClasses, Fields extends z.ZodRawShape> {
  /** The API group of the requests, under a domain of yours. It cannot change once requests exist. */
  readonly group: string;
  /** A product whose one variant serves every cloud takes no notice of it. */
  readonly clouds?: readonly Cloud[];
  /**
   * Further fields of the requests' spec. Each variant must read them, or `ignore` them.
   * @default none
   */
  readonly spec?: Fields;
  /**
   * By variant and size, values that replace Airframe's.
   * @default none
   */
  readonly sizes?: { readonly [Id in keyof Variants]?: TableChanges<Variants[Id]['tables'], 'sizes'> };
  /**
   * By variant and availability, values that replace Airframe's.
   * @default none
   */
  readonly availability?: { readonly [Id in keyof Variants]?: TableChanges<Variants[Id]['tables'], 'availability'> };
  /**
   * What requesters are told about each class. Change it with the tables, so that it stays true.
   * @default Airframe's texts
   */
  readonly meanings?: {
    readonly size?: Readonly<Partial<Record<Size, string>>>;
    readonly availability?: Readonly<Partial<Record<Availability, string>>>;
  };
}

/** The props of a product that has a variant for each cloud. */
export interface CloudProps<
  Variants extends VariantClasses,
  Clouds extends Cloud,
  Fields extends z.ZodRawShape,
> extends CatalogProps<Variants, Fields> {
  /** The clouds that get a Composition. */
  readonly clouds: readonly Clouds[];
  /**
   * The cloud of a request that selects none.
   * @default the first of `clouds`
   */
  readonly defaultCloud?: NoInfer<Clouds>;
}

interface Definition<C extends Contract<z.ZodObject>, Variants> extends Pick<
  ProductProps<C>,
  'contract' | 'protectWhen'
> {
  /** By id: one for each cloud, or a single one. */
  readonly variants: Variants;
  /** Fields that take the place of the contract's, given the ids of the variants that are built. */
  readonly fields?: (variants: readonly string[]) => z.ZodRawShape | undefined;
  /** The names of the props that only this product has. */
  readonly ownProps?: readonly string[];
}

/** A product that a team adapts through props, and extends through `variants`. */
export abstract class CatalogProduct<
  C extends Contract<z.ZodObject>,
  Variants extends VariantClasses,
  Chosen extends keyof Variants,
  Fields extends z.ZodRawShape,
> extends Product<ExtendedContract<C, Fields>> {
  /**
   * Set by `cdk8s-airframe/products`. A copy of the source has provider schemas and policies of its own.
   * @internal
   */
  static isPackaged = false;

  /** By id. Each has its composed `resources`, and is the scope for further ones. */
  readonly variants: {
    readonly [Id in Chosen]: Variant<ExtendedContract<C, Fields>> & Pick<InstanceType<Variants[Id]>, 'resources'>;
  };

  protected constructor(
    platform: Platform,
    id: string,
    definition: Definition<C, Variants>,
    props: CatalogProps<Variants, Fields> & { readonly defaultCloud?: Cloud },
  ) {
    const [chosen, defaultVariant] = checkedChoice(definition, props);
    const { group, meanings } = props;
    const spec = { ...definition.fields?.(chosen), ...props.spec } as Fields;
    const annotations = CatalogProduct.isPackaged ? { 'airframe/catalog': id } : undefined;
    const contract = extendContract(definition.contract, { group, spec, meanings, annotations });
    super(platform, id, { contract, defaultVariant, protectWhen: definition.protectWhen as never });
    const variants = Object.entries(definition.variants).flatMap(([name, Class]) => {
      const changes = { sizes: props.sizes?.[name], availability: props.availability?.[name] };
      const tables = changedTables(Class.tables, changes, (table) => `${contract.kind}: ${table}.${name}`);
      return chosen.includes(name) ? [[name, new Class(this as never, tables as never, props as never)]] : [];
    });
    this.variants = Object.fromEntries(variants) as never;
  }
}

/** The ids of the variants to build, and the default. The app may run without a type check, so this refuses what that would. */
function checkedChoice(
  { contract, variants, ownProps = [] }: Omit<Definition<Contract<z.ZodObject>, VariantClasses>, 'protectWhen'>,
  props: Partial<Omit<CloudProps<VariantClasses, Cloud, z.ZodRawShape>, 'sizes' | 'availability'>> &
    Partial<Record<'sizes' | 'availability', object>> = {},
): [chosen: readonly string[], defaultVariant?: string] {
  const { kind } = contract;
  const ids = Object.keys(variants);
  const isByCloud = CLOUDS.some((cloud) => ids.includes(cloud));
  const known = [
    'group',
    'clouds',
    'spec',
    'sizes',
    'availability',
    'meanings',
    ...(isByCloud ? ['defaultCloud'] : []),
  ];
  requireAmong(`${kind}: the props`, Object.keys(props), [...known, ...ownProps]);
  if (props.group === undefined)
    throw new Error(`${kind} needs an API group, such as { group: 'infra.acme.example' }.`);
  for (const table of ['sizes', 'availability'] as const) {
    requireAmong(`${kind}: ${table}`, Object.keys(props[table] ?? {}), ids);
  }
  const taken = Object.keys(props.spec ?? {}).find((field) => Object.hasOwn(contract.spec.shape, field));
  if (taken !== undefined) throw new Error(`${kind} has spec.${taken} already. Give your field another name.`);
  if (!isByCloud) return [ids];

  const clouds: readonly string[] = Array.isArray(props.clouds) ? props.clouds : [];
  const { defaultCloud = clouds[0] } = props;
  if (defaultCloud === undefined) throw new Error(`${kind} needs a list of clouds, such as { clouds: ['${ids[0]}'] }.`);
  requireAmong(`${kind}: clouds`, clouds, ids);
  requireAmong(`${kind}: defaultCloud`, [defaultCloud], clouds);
  return [clouds, defaultCloud];
}

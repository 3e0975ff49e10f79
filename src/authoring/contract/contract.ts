import type { z } from 'zod';
import type { Finding } from '../../core/findings/finding.js';
import type { Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { ContractProps } from './props.js';

export type Scope = 'Namespaced' | 'Cluster' | 'LegacyCluster';

/** A zod schema of an object. */
export type ObjectSchema = z.core.$ZodType<object, object>;

/** The status of a contract that declares none. */
export type NoStatus = z.core.$ZodType<Record<never, never>, Record<never, never>>;

/** A product's API, checked and frozen. Made by `defineContract`. */
export interface Contract<
  Spec extends ObjectSchema = ObjectSchema,
  Status extends ObjectSchema = ObjectSchema,
  ConnectionKey extends string = string,
> {
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  /** The referenceable version: the one that is stored, and that Compositions target. */
  readonly version: string;
  /** `<group>/<version>`. */
  readonly apiVersion: string;
  readonly scope: Scope;
  /** The zod schemas, as given. */
  readonly spec: Spec;
  readonly status: Status;
  /** The structural schemas of the referenceable version. Without a status, `statusSchema` has no properties. */
  readonly specSchema: OpenApiSchema;
  readonly statusSchema: OpenApiSchema;
  readonly connectionKeys: readonly ConnectionKey[];
  /** The findings that `knownFaults` allows, and each default that a live request could never remove. */
  readonly warnings: readonly Finding[];
  /** @internal */
  readonly _xrd: Xrd;
  /** @internal */
  readonly _props: ContractProps;
}

export type AnyContract = Contract;

/** The spec after the API server has filled in its defaults. */
export type SpecOf<C extends AnyContract> = z.output<C['spec']>;

/** The spec as a requester writes it. */
export type SpecInputOf<C extends AnyContract> = Written<z.input<C['spec']>, z.output<C['spec']>>;

export type StatusOf<C extends AnyContract> = z.output<C['status']>;

export type ConnectionKeyOf<C extends AnyContract> = C['connectionKeys'][number];

type Field<Output, Key> = Key extends keyof Output ? NonNullable<Output[Key]> : never;

/** The objects in which nothing must be written and something has a default: they can be left out whole. */
type SelfDefaulting<Input, Output> = {
  [Key in keyof Input]-?: Input[Key] extends readonly unknown[] | string | number | boolean
    ? never
    : Record<never, never> extends Written<Input[Key], Field<Output, Key>>
      ? Record<never, never> extends Field<Output, Key>
        ? never
        : Key
      : never;
}[keyof Input];

type Written<Input, Output> = Input extends readonly (infer Item)[]
  ? Written<Item, Output extends readonly (infer Stored)[] ? Stored : never>[]
  : Input extends object
    ? string extends keyof Input
      ? { [Key in keyof Input]: Written<Input[Key], Field<Output, Key>> }
      : Optional<{ [Key in keyof Input]: Written<Input[Key], Field<Output, Key>> }, SelfDefaulting<Input, Output>>
    : Input;

type Optional<Value, Keys extends keyof Value> = Flat<Omit<Value, Keys> & Partial<Pick<Value, Keys>>>;

type Flat<Value> = { [Key in keyof Value]: Value[Key] };

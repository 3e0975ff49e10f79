import type { IConstruct } from 'constructs';
import type { ResourceModel } from '../compile/model.js';
import type { Node } from '../expr/nodes.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Owner } from './tags.js';
import { refusal } from '../../core/findings/errors.js';

/** What a variant says about one of its constructs. */
export interface Declaration {
  definition?: KindDefinition;
  /** The definition's schema, with types for a part that is free-form in it. */
  schema?: OpenApiSchema;
  commit?: Node;
  readiness?: ResourceModel['readiness'];
  readyWhen?: Node;
  createWhen?: Node;
  /** No schema applies to it, not even that of a kind of Kubernetes. */
  isUntyped?: true;
  connectionKeys?: readonly string[];
  key?: string;
  retired?: true;
  exempt?: true;
  /** The `Each` whose `build` created it under another scope. */
  strayFrom?: IConstruct;
  /** Whether the callback of a `map` or a `filter` created it. */
  inListCallback?: boolean;
  /** What the `build` of this `Each` returned, if it is async. */
  asyncBuild?: Promise<unknown>;
  reference?: ResourceModel['reference'];
}

/** Stores a value on constructs, under a global symbol: `instanceof` fails when the library is loaded twice. */
export function constructSlot<T>(name: string): {
  set(construct: IConstruct, value: T): void;
  of(construct: IConstruct): T | undefined;
} {
  const symbol = Symbol.for(`cdk8s-airframe.${name}`);
  return {
    set: (construct, value) => void Object.defineProperty(construct, symbol, { value }),
    of: (construct) => Reflect.get(construct, symbol) as T | undefined,
  };
}

export const DECLARATIONS = constructSlot<Map<IConstruct, Declaration>>('declarations');
export const OWNER = constructSlot<Owner>('owner');

export function variantOf(construct: IConstruct): IConstruct | undefined {
  let scope: IConstruct | undefined = construct;
  while (scope && DECLARATIONS.of(scope) === undefined) scope = scope.node.scope;
  return scope;
}

export function declarationsOf(construct: IConstruct): Map<IConstruct, Declaration> {
  return fromVariant(construct, DECLARATIONS);
}

/** The request that composes `construct`. */
export function ownerOf(construct: IConstruct): Owner {
  return fromVariant(construct, OWNER);
}

function fromVariant<T>(construct: IConstruct, stored: ReturnType<typeof constructSlot<T>>): T {
  const variant = variantOf(construct);
  const value = variant && stored.of(variant);
  if (value) return value;
  throw refusal([construct.node.path], {
    code: 'outside-variant',
    message: 'This construct is not under a Variant, so no request composes it.',
    fix: 'Create it with a Variant, or a construct under one, as its scope.',
  });
}

export function declare(construct: IConstruct, declaration: Declaration): void {
  const declarations = declarationsOf(construct);
  declarations.set(construct, { ...declarations.get(construct), ...declaration });
}

export function pathWithin(construct: IConstruct): string {
  return construct.node.path.slice((variantOf(construct)?.node.path.length ?? -1) + 1);
}

/** The id by which expressions refer to a resource. It never reaches the output. */
export function resourceId(construct: IConstruct): string {
  return construct.node.addr.slice(2, 14);
}

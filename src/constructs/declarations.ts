import type { IConstruct } from 'constructs';
import type { ResourceModel } from '../compile/model.js';
import type { Node } from '../expr/nodes.js';
import type { KindDefinition } from '../model/kind-definition.js';
import { brand, refusal } from './brands.js';

/** What a variant says about one of its constructs. */
export interface Declaration {
  definition?: KindDefinition;
  readiness?: ResourceModel['readiness'];
  readyWhen?: Node;
  connectionKeys?: readonly string[];
  key?: string;
  retired?: true;
}

export const DECLARATIONS = brand<Map<IConstruct, Declaration>>('declarations');

export function variantOf(construct: IConstruct): IConstruct | undefined {
  return construct.node.scopes.find((scope) => DECLARATIONS.of(scope) !== undefined);
}

export function declarationsOf(construct: IConstruct): Map<IConstruct, Declaration> {
  const variant = variantOf(construct);
  const declarations = variant && DECLARATIONS.of(variant);
  if (declarations) return declarations;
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

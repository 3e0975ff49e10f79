import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { AnyContract } from '../contract/index.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import type { Product } from './product.js';
import { refusal } from '../../core/findings/errors.js';
import { DNS_1035_LABEL, DNS_SUBDOMAIN } from '../../core/model/names.js';

// Crossplane copies the name into a label of each revision.
const MAX_COMPOSITION_NAME = 63;

export function requireDnsLabel(what: string, name: string, where: readonly string[]): void {
  if (DNS_1035_LABEL.test(name)) return;
  throw refusal(where, {
    code: 'invalid-name',
    message: `${what} cannot be ${JSON.stringify(name)}.`,
    expected: 'at most 63 lower-case letters, digits and inner hyphens, starting with a letter',
    fix: 'Choose another.',
  });
}

export function compositionNameOf(product: Product<AnyContract>, id: string, stated: string | undefined): string {
  const where = [`${product.node.id}/${id}`];
  const name = stated ?? `${id}.${product.contract.plural}.${product.contract.group}`;
  if (product._variants.some((variant) => variant.id === id)) {
    throw refusal(where, {
      code: 'duplicate-name',
      message: `The product has two variants named ${id}.`,
      fix: 'Rename the newer one.',
    });
  }
  if (name.length <= MAX_COMPOSITION_NAME && DNS_SUBDOMAIN.test(name)) return name;
  throw refusal(where, {
    code: 'invalid-name',
    message: 'Crossplane cannot use this Composition name: it becomes a label value.',
    found: `${JSON.stringify(name)} (${name.length} characters)`,
    expected: `at most ${MAX_COMPOSITION_NAME} lower-case letters, digits, hyphens and dots`,
    fix: "Shorten the variant's id, or set its compositionName.",
  });
}

/** The `ApiObject` that is, or stands behind, a construct of this variant. */
export function ownResource(variant: IConstruct, construct: IConstruct, kind?: KindDefinition): ApiObject {
  const resource = ApiObject.isApiObject(construct) ? construct : construct.node.defaultChild;
  const own = ApiObject.isApiObject(resource) && resource.node.scopes.includes(variant);
  if (own && (kind === undefined || (kind.kind === resource.kind && kind.apiVersion === resource.apiVersion)))
    return resource;
  throw refusal([variant.node.path], {
    code: 'foreign-expression',
    message: `${construct.node.path} is not a ${kind?.kind ?? 'resource'} of this variant.`,
    fix: 'Pass a resource, or a cdk8s-plus construct, that this variant created.',
  });
}

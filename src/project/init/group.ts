import { checkGroup } from '../../apiserver/definition/names.js';
import { Place } from '../../apiserver/definition/place.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { LABEL_VALUE } from '../../core/model/names.js';
import type { Choices } from './choices.js';
import { variantsOf } from './products.js';

/** Refuses a group with which the products would not synthesise. */
export function requireGroup({ group, products, clouds }: Choices): void {
  const findings: Finding[] = [];
  const place = new Place(findings, [], '--group');
  checkGroup(group, '', place);
  for (const product of products) {
    for (const variant of variantsOf(product, clouds)) {
      const name = `${variant}.${product.replaceAll('-', '')}s.${group}`;
      const message = `The Composition name ${name} would be too long for the label that Crossplane makes of it.`;
      if (!LABEL_VALUE.test(name)) place.report({ code: 'invalid-name', message, fix: 'Choose a shorter group.' });
    }
  }
  if (findings[0]) throw new InputError(findings[0]);
}

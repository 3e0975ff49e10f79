import { InputError } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import type { Crd } from '../../core/model/objects.js';
import { groupOfCrd } from './crd.js';

export interface Selectable {
  /** That of its CRD. */
  readonly name: string;
  readonly kind: string;
}

export function namesOf({ metadata, spec }: Crd): Selectable {
  return { name: metadata.name, kind: spec.names.kind };
}

/**
 * The names of the CRDs that the selectors stand for. A selector is a kind or its plural, in any case, alone or with
 * the first labels of its group: `Instance`, `rds/Instance`, `instances.rds.aws.m.upbound.io`.
 */
export function selectKinds(selectors: readonly string[], kinds: readonly Selectable[], place: string): Set<string> {
  const selected = new Set<string>();
  for (const selector of selectors) {
    const matching = kinds.filter(matcher(selector));
    if (matching.length === 0) throw unknownKind(selector, kinds, place);
    for (const { name } of matching) selected.add(name);
  }
  return selected;
}

function matcher(selector: string): (kind: Selectable) => boolean {
  const [word, ...labels] = selector
    .toLowerCase()
    .replace(/^(.*)\/(.*)$/, '$2.$1')
    .split('.');
  return ({ name, kind }) =>
    (word === kind.toLowerCase() || word === name.split('.')[0]) &&
    (labels.length === 0 || `${groupOfCrd(name) || 'core'}.`.startsWith(`${labels.join('.')}.`));
}

function unknownKind(selector: string, kinds: readonly Selectable[], place: string): InputError {
  const words = [...new Set(kinds.map(({ kind }) => kind))].sort();
  const spellings = kinds.flatMap(({ name, kind }) => {
    const group = groupOfCrd(name);
    return [`${group.replace(/\..*/, '')}/${kind}`, `${kind}.${group}`, name];
  });
  const more = words.length > 20 ? ` and ${words.length - 20} more` : '';
  return new InputError({
    code: 'unknown-kind',
    message: `There is no kind ${JSON.stringify(selector)} in ${place}.${didYouMean(selector, [...words, ...spellings])}`,
    expected: words.length > 0 ? `one of ${words.slice(0, 20).join(', ')}${more}` : undefined,
  });
}

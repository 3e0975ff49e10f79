import { InputError } from '../findings/errors.js';
import { didYouMean } from '../findings/suggest.js';
import type { Crd } from '../model/objects.js';

/**
 * The CRDs that `--kinds` names. A selector is a kind or its plural, in any case, alone or with the first labels of
 * its group: `Instance`, `rds/Instance`, `instances.rds.aws.m.upbound.io`.
 */
export function selectKinds(selectors: readonly string[], crds: readonly Crd[]): Set<string> {
  const selected = new Set<string>();
  for (const selector of selectors) {
    const matching = crds.filter(matcher(selector));
    if (matching.length === 0) throw unknownKind(selector, crds);
    for (const crd of matching) selected.add(crd.metadata.name);
  }
  return selected;
}

function matcher(selector: string): (crd: Crd) => boolean {
  const [name, ...labels] = selector
    .toLowerCase()
    .replace(/^(.*)\/(.*)$/, '$2.$1')
    .split('.');
  return ({ spec }) =>
    (name === spec.names.kind.toLowerCase() || name === spec.names.plural) &&
    (labels.length === 0 || `${spec.group || 'core'}.`.startsWith(`${labels.join('.')}.`));
}

function unknownKind(selector: string, crds: readonly Crd[]): InputError {
  const kinds = [...new Set(crds.map(({ spec }) => spec.names.kind))].sort();
  const spellings = crds.flatMap(({ spec, metadata }) => [
    `${spec.group.replace(/\..*/, '')}/${spec.names.kind}`,
    `${spec.names.kind}.${spec.group}`,
    metadata.name,
  ]);
  return new InputError({
    code: 'unknown-kind',
    message: `No source has the kind ${JSON.stringify(selector)}.${didYouMean(selector, [...kinds, ...spellings])}`,
    expected: `one of ${kinds.slice(0, 20).join(', ')}${kinds.length > 20 ? ` and ${kinds.length - 20} more` : ''}`,
    fix: 'Correct --kinds, or add the source that has the kind.',
  });
}

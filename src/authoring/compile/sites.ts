import type { Node } from '../expr/nodes.js';
import type { Finding, FindingText } from '../../core/findings/finding.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';
import type { Enclosure, ResourceModel, VariantModel } from './model.js';

/** One expression of a variant, and the place where it stands. */
export interface ExpressionSite {
  readonly node: Node;
  /** `existence` decides which resources there are, what they are called and whether they are kept. */
  readonly decides: 'field' | 'readiness' | 'existence';
  readonly where: readonly string[];
  readonly path: FieldPath;
  readonly enclosures: readonly Enclosure[];
  readonly resource?: ResourceModel;
}

/** The expressions of a variant. A written-out value, in which no check finds anything, is not one. */
export function sitesOf(variant: VariantModel): ExpressionSite[] {
  const sites: ExpressionSite[] = [];
  const add = (node: Node | undefined, site: Omit<ExpressionSite, 'node'>, path = site.path): void => {
    if (node === undefined || node.op === 'literal') return;
    const { decides, where, enclosures, resource } = site;
    if (node.op === 'object') for (const entry of node.entries) add(entry[1], site, [...path, entry[0]]);
    else sites.push({ node, decides, where, path, enclosures, resource });
  };
  const seen = new Set<Enclosure>();
  for (const resource of variant.resources) {
    resource.enclosures.forEach((enclosure, depth) => {
      if (seen.has(enclosure)) return;
      seen.add(enclosure);
      const site = { decides: 'existence', where: [variant.path, enclosure.path], path: [] } as const;
      const outside = resource.enclosures.slice(0, depth);
      add(enclosure.kind === 'when' ? enclosure.condition : enclosure.list, { ...site, enclosures: outside });
      if (enclosure.kind === 'each') add(enclosure.key, { ...site, enclosures: [...outside, enclosure] });
    });
    const [where, enclosures] = [[variant.path, resource.path], resource.enclosures];
    add(resource.name, { where, enclosures, decides: 'existence', path: ['metadata', 'name'] });
    add(resource.reference?.namespace, { where, enclosures, decides: 'existence', path: ['metadata', 'namespace'] });
    add(resource.body, { where, enclosures, decides: 'field', path: [], resource });
    add(resource.readyWhen, { where, enclosures, decides: 'readiness', path: ['readyWhen'], resource });
    add(resource.createWhen, { where, enclosures, decides: 'readiness', path: ['createWhen'], resource });
  }
  add(variant.status, { decides: 'field', where: [variant.path], path: ['status'], enclosures: [] });
  add(variant.retainWhen, { decides: 'existence', where: [variant.path], path: ['retainWhen'], enclosures: [] });
  return sites;
}

export function errorAt(
  place: { readonly where: readonly string[]; readonly path?: FieldPath },
  problem: FindingText,
): Finding {
  const field = place.path?.length ? { field: formatPath(place.path) } : {};
  return { severity: 'error', where: place.where, ...field, ...problem };
}

export function placeOf(
  variant: VariantModel,
  resource: ResourceModel,
  ...path: FieldPath
): Pick<ExpressionSite, 'where' | 'path'> {
  return { where: [variant.path, resource.path], path };
}

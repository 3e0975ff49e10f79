import type { Finding } from '../../../core/findings/finding.js';
import { CONNECTION_KEY } from '../../../core/model/conventions.js';
import type { Analysis } from '../analysis.js';
import { shareScope } from '../edges.js';
import { type ResourceModel, type VariantModel } from '../model.js';
import { errorAt, placeOf } from '../sites.js';

export function checkCycles(variant: VariantModel, analysis: Analysis): Finding[] {
  const findings: Finding[] = [];
  const done = new Set<ResourceModel>();
  const visit = (resource: ResourceModel, trail: readonly ResourceModel[]): void => {
    if (trail.includes(resource)) {
      const cycle = [...trail.slice(trail.indexOf(resource)), resource].map(({ path }) => path).join(' → ');
      findings.push(
        errorAt(placeOf(variant, resource), {
          code: 'cycle',
          message: `These resources wait for each other in a cycle, so none would be created: ${cycle}.`,
          fix: 'Remove one status read or dependsOn. A resource reads its own state with current(Kind), which does not wait.',
        }),
      );
    } else if (!done.has(resource)) {
      for (const other of analysis.dependenciesOf(resource)) visit(other, [...trail, resource]);
      done.add(resource);
    }
  };
  for (const resource of variant.resources) visit(resource, []);
  return findings;
}

export function checkDependencies(variant: VariantModel, analysis: Analysis): Finding[] {
  return variant.resources.flatMap((resource) =>
    analysis.dependenciesOf(resource).flatMap((other): Finding[] => {
      const place = placeOf(variant, resource);
      if (resource.dependsOn.includes(other.id) && other.retired && !resource.retired) {
        const message = `${resource.path} cannot depend on ${other.path}: it is retired.`;
        return [errorAt(place, { code: 'unreachable-resource', message, fix: 'Remove the dependency.' })];
      }
      const needsNone = resource.id === CONNECTION_KEY || other.reference?.protect === false;
      if (needsNone || shareScope(resource, other, variant)) return [];
      const message = `No Usage can tie a namespaced resource to a cluster-scoped one, so ${other.path} may be deleted first.`;
      return [{ ...errorAt(place, { code: 'unordered-deletion', message }), severity: 'warning' }];
    }),
  );
}

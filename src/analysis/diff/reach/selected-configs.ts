// A selector of function-environment-configs can take a label from the request, so only some requests read each object.
import { ENVIRONMENT_CONFIG } from '../../../core/model/crossplane.js';
import { jsonEqual, listOf, mapOf, textOf } from '../../../core/model/json.js';
import { labelsOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { requestTree, type LoadedPlatform, type Simulation } from '../../../simulator/index.js';
import type { Sides } from '../sides.js';

/** The changed EnvironmentConfigs that a selector may match, each with the values of the labels that it looks at. */
export function changedSelectable({ base, head }: Sides<LoadedPlatform>): Map<string, string[]> {
  const onlyOn = (own: LoadedPlatform, other: LoadedPlatform): Manifest[] =>
    own.environment.filter(
      (it) => it.kind === ENVIRONMENT_CONFIG.kind && !other.environment.some((same) => jsonEqual(it, same)),
    );
  const changed = [...onlyOn(base, head), ...onlyOn(head, base)];
  const specs =
    changed.length > 0 ? [...base.compositions, ...head.compositions].map(({ spec }) => JSON.stringify(spec)) : [];
  const selectors = specs.filter((text) => text.includes('"environmentConfigs":'));
  const found = new Map<string, string[]>();
  for (const config of changed) {
    for (const [key, value] of Object.entries(labelsOf(config))) {
      if (selectors.some((text) => text.includes(`"key":${JSON.stringify(key)}`)))
        found.set(nameOf(config), [...(found.get(nameOf(config)) ?? []), textOf(value)]);
    }
  }
  return found;
}

/** The names of the EnvironmentConfigs that the last reconcile was given, in nested requests too. */
export function configsGiven(root: Simulation): string[] {
  return requestTree(root)
    .flatMap(({ simulation }) => simulation.last?.runs ?? [])
    .flatMap(({ input }) => Object.values(mapOf(input.requiredResources)))
    .flatMap((entry) => listOf(mapOf(entry).items).map((item) => mapOf(mapOf(item).resource)))
    .flatMap((object) => (object.kind === ENVIRONMENT_CONFIG.kind ? [nameOf(object)] : []));
}

import { mapOf } from '../../../core/model/json.js';
import type { Simulation } from '../../../simulator/index.js';
import { parametersAfter } from '../../../simulator/providers/cloud-events.js';
import { checkNothingDropped } from '../checks/changes.js';
import { checkSettled } from '../checks/providers.js';
import { convergeChecked } from '../converge.js';
import type { Trial } from '../trial.js';

/** Lets the cloud change each resource by itself, once for each set of fields and policies that the resource has. */
export function tryCloudEvents(trial: Trial, converged: Simulation): void {
  for (const [key, { stored, report }] of converged.resources) {
    for (const event of trial.subject.platform.factsOf(stored.apiVersion, stored.kind).cloudEvents ?? []) {
      const resource = converged.cloud.get(report?.cloudKey ?? '');
      if (!resource || !parametersAfter(event, resource.parameters)) continue;
      const { forProvider, initProvider, managementPolicies } = mapOf(stored.spec);
      const fields = [forProvider, initProvider].map((part) => Object.keys(mapOf(part)));
      if (!trial.notes.isFirst(JSON.stringify([event.name, trial.pattern(key), fields, managementPolicies]))) continue;
      trial.step = { label: `${event.name} of ${key}` };
      const simulation = converged.fork().undergo(key, event);
      if (convergeChecked(trial, simulation, checkNothingDropped)) checkSettled(trial, { keys: [], simulation }, true);
    }
  }
}

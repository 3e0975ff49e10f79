// What patches rely on outside their own input: an environment, a namespace for the Secret, and a provider's words.
import type { Composition } from '../../../core/model/objects.js';
import { autoReady } from '../../../simulator/functions/auto-ready.js';
import { stockFunctionOf } from '../../../simulator/functions/index.js';
import { InvalidInput, type PatchModel } from '../../../simulator/functions/patch-and-transform/model.js';
import { patchSources, type PatchSource } from '../../../simulator/functions/patch-and-transform/read.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { PatchFault } from './patches.js';

type Valid = PatchSource & { readonly model: PatchModel };

export function pipelineFaults(platform: LoadedPlatform, composition: Composition): PatchFault[] {
  const sources = patchSources(composition).filter((it): it is Valid => !(it.model instanceof InvalidInput));
  return [
    ...sources.flatMap((source) => missingEnvironment(platform, composition, source)),
    ...unpublishedDetails(platform, composition, sources),
    ...assumedChecks(sources),
  ];
}

/** An optional patch skips a missing value, so the resource silently keeps that of its base. */
function missingEnvironment(
  platform: LoadedPlatform,
  { spec }: Composition,
  { step, root, model }: Valid,
): PatchFault[] {
  const patches = [...model.environmentPatches, ...model.resources.flatMap((resource) => resource.patches)];
  const reader = patches.find(({ from }) => from === 'environment');
  const earlier = step ? (spec.pipeline ?? []).slice(0, spec.pipeline?.indexOf(step)) : [];
  const mayBeFilled =
    'environment' in spec ||
    patches.some(({ to }) => to === 'environment') ||
    earlier.some((it) => stockFunctionOf(it, platform.installedFunctions).fn !== autoReady);
  if (!reader || mayBeFilled) return [];
  const message = `The patch reads the environment, but ${step ? 'no earlier step fills it' : 'the Composition has no spec.environment'}.`;
  const fix = step ? 'Put a step of function-environment-configs before this one.' : 'Select an EnvironmentConfig.';
  return [{ code: 'unknown-read', severity: 'error', at: [...root, ...reader.at], message, fix }];
}

function unpublishedDetails(platform: LoadedPlatform, { spec }: Composition, sources: readonly Valid[]): PatchFault[] {
  const hasStore = 'writeConnectionSecretsToNamespace' in spec || 'publishConnectionDetailsWithStoreConfigRef' in spec;
  if (hasStore || !platform.xrdOf(spec.compositeTypeRef)?.spec.claimNames) return [];
  const places = sources.flatMap(({ root, model }) =>
    model.resources.flatMap(({ connectionDetails }) => connectionDetails.map(({ at }) => [...root, ...at])),
  );
  const message = 'A claim never gets these connection details, because its composite resource writes no Secret.';
  const fix = 'Give the Composition a writeConnectionSecretsToNamespace.';
  return places.slice(0, 1).map((at) => ({ code: 'write-ignored', severity: 'warning', at, message, fix }));
}

/** The simulated provider reports what a check waits for, so a misspelt state or condition passes. */
function assumedChecks(sources: readonly Valid[]): PatchFault[] {
  const checks = sources.flatMap(({ root, model }) =>
    model.resources.flatMap(({ key, readinessChecks }) =>
      readinessChecks.flatMap((check) => {
        const at = [...root, ...check.at];
        if (check.type === 'MatchCondition' && !['Ready', 'Synced'].includes(check.condition))
          return [{ at, text: `the condition ${check.condition} of "${key}"` }];
        return 'value' in check
          ? [{ at, text: `${JSON.stringify(check.value)} in ${check.fieldPath} of "${key}"` }]
          : [];
      }),
    ),
  );
  const message = `Airframe assumes that providers report what these readiness checks wait for: ${checks.map(({ text }) => text).join(', ')}.`;
  const fix = 'Compare them with the status of a live resource.';
  return checks.slice(0, 1).map(({ at }) => ({ code: 'readiness-assumed', severity: 'warning', at, message, fix }));
}

// What can be said of patches by reading them, with the line of each. It covers those that no case applies.
import type { Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { parseFieldPath } from '../../../core/model/field-path.js';
import { formatPath, isAtOrBelow, textOf, type FieldPath, type JsonObject } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import { InvalidInput, type Patch, type PatchModel } from '../../../simulator/functions/patch-and-transform/model.js';
import { patchSources } from '../../../simulator/functions/patch-and-transform/read.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { pipelineFaults } from './patch-surroundings.js';
import { missingField } from './reads.js';

/** A finding, and its place in the Composition. */
export interface PatchFault extends Omit<Finding, 'where'> {
  readonly at: FieldPath;
  /** The composed resource whose patch it is. */
  readonly key?: string;
}

/** An input that cannot be run. */
export function invalidPatches(composition: Composition): PatchFault[] {
  return patchSources(composition).flatMap(({ step, root, model }): PatchFault[] => {
    if (!(model instanceof InvalidInput)) return [];
    const refuser = step
      ? `function-patch-and-transform refuses the input of step "${step.step}"`
      : 'Crossplane cannot run this';
    const message = `${refuser}: ${formatPath(model.at)} ${model.problem}${/[.?]$/.test(model.problem) ? '' : '.'}`;
    return [{ code: 'invalid-step', severity: 'error', at: [...root, ...model.at], message }];
  });
}

export function patchFaults(platform: LoadedPlatform, composition: Composition): PatchFault[] {
  const bases = new Map<string, JsonObject>();
  const faults = patchSources(composition).flatMap(({ root, model }) => {
    if (model instanceof InvalidInput) return [];
    for (const { key, base } of model.resources) if (base) bases.set(key, base);
    const own = [
      ...(model.dialect === 'resources-mode' ? resourcesModeFaults(platform, composition, model) : lostWrites(model)),
      ...fieldFaults(platform, usesOf(model, composition.spec.compositeTypeRef, bases), model),
    ];
    return own.map((fault) => ({ ...fault, at: [...root, ...fault.at] }));
  });
  const all = [...faults, ...pipelineFaults(platform, composition)];
  // A patch set has its fault once, however many resources use it.
  const first = new Map(all.toReversed().map((fault) => [`${formatPath(fault.at)} ${fault.message}`, fault]));
  return [...first.values()].reverse();
}

function resourcesModeFaults(platform: LoadedPlatform, { spec }: Composition, model: PatchModel): PatchFault[] {
  const needsV2 = platform.xrdOf(spec.compositeTypeRef)?.apiVersion.endsWith('/v2');
  const last = 'environment' in spec ? 'v1.17, the last version with spec.environment' : 'v1.20';
  const naming =
    model.resources[0]?.isNamed === false
      ? 'Give each resource a name, and let that reach the cluster. Then convert'
      : 'Convert';
  const legacy: PatchFault = {
    code: 'resources-mode',
    severity: needsV2 ? 'error' : 'warning',
    at: ['mode' in spec ? 'mode' : 'resources'],
    message: needsV2
      ? 'Crossplane v2 refuses a Composition in mode Resources, and the XRD of this one needs Crossplane v2.'
      : `Crossplane v2 refuses a Composition in mode Resources. This one was checked for Crossplane ${last}.`,
    fix: `${naming} it, with \`airframe adopt\` or into a step of function-patch-and-transform. \`airframe diff\` shows whether that changes anything.`,
  };
  const dropped = model.dropped.map(({ at, known }): PatchFault => {
    const name = String(at.at(-1));
    const message = `A Composition has no field "${name}" there, so the API server drops or refuses it.${didYouMean(name, known)}`;
    return { code: 'unknown-field', severity: 'error', at, field: formatPath(['spec', ...at]), message };
  });
  return [legacy, ...dropped];
}

/** Of all that the function writes on the composite resource, Crossplane takes only the status. */
function lostWrites({ resources, environmentPatches }: PatchModel): PatchFault[] {
  const patches = [...environmentPatches, ...resources.flatMap((resource) => resource.patches)];
  const read = patches.flatMap(({ from, sources }) => (from === 'composite' ? sources : []));
  return patches.flatMap((patch): PatchFault[] => {
    const path = parseFieldPath(patch.toFieldPath);
    if (patch.to !== 'composite' || 'problem' in path || path[0] === 'status') return [];
    const isAwaited = read
      .map(({ fieldPath }) => parseFieldPath(fieldPath))
      .some((it) => !('problem' in it) && isAtOrBelow(it, path));
    const message = `The patch writes this field of the composite resource, but Crossplane takes only the status from a function${isAwaited ? ', so the patch that reads it never gets the value' : ''}.`;
    const fix = "Write it to a field of the XRD's status.";
    const severity = isAwaited ? 'error' : 'warning';
    return [
      { code: 'write-ignored', severity, at: [...patch.at, 'toFieldPath'], field: formatPath(path), message, fix },
    ];
  });
}

/** One field path in the input. */
interface FieldUse {
  readonly subject:
    'The patch reads' | 'The patch writes' | 'The readiness check reads' | 'The connection detail reads';
  readonly fieldPath: string;
  /** The kind that must have the field. The environment has none, and neither has a resource of another function. */
  readonly type: JsonObject | undefined;
  readonly at: FieldPath;
  readonly key?: string;
  readonly patch?: Patch;
}

function usesOf(model: PatchModel, composite: JsonObject, bases: ReadonlyMap<string, JsonObject>): FieldUse[] {
  const ofPatch = (patch: Patch, key?: string): FieldUse[] => {
    const types = { composite, resource: bases.get(key ?? ''), environment: undefined };
    const { sources, toFieldPath: fieldPath, from, to, at } = patch;
    const changesKind = /^(apiVersion|kind)$/.test(fieldPath);
    return [
      ...sources.map((source): FieldUse => ({ subject: 'The patch reads', ...source, type: types[from], key })),
      {
        subject: 'The patch writes',
        fieldPath,
        type: changesKind ? undefined : types[to],
        at: [...at, 'toFieldPath'],
        key,
        patch,
      },
    ];
  };
  const ofResources = model.resources.flatMap(({ key, patches, readinessChecks, connectionDetails }): FieldUse[] => {
    const owner = { type: bases.get(key), key };
    const uses = [
      ...patches.flatMap((patch) => ofPatch(patch, key)),
      ...readinessChecks.flatMap((check): FieldUse[] =>
        'fieldPath' in check
          ? [
              {
                subject: 'The readiness check reads',
                fieldPath: check.fieldPath,
                at: [...check.at, 'fieldPath'],
                ...owner,
              },
            ]
          : [],
      ),
      ...connectionDetails.flatMap(({ type, source, at }): FieldUse[] =>
        type === 'FromFieldPath'
          ? [{ subject: 'The connection detail reads', fieldPath: source, at: [...at, 'fromFieldPath'], ...owner }]
          : [],
      ),
    ];
    // Then the base does not say which schema applies. The cases show it.
    const isRetyped = patches.some(
      ({ to, toFieldPath }) => to === 'resource' && /^(apiVersion|kind)$/.test(toFieldPath),
    );
    return isRetyped ? uses.filter(({ type }) => type !== owner.type) : uses;
  });
  const others = [...model.environmentPatches, ...(model.connectionSecret?.patches ?? [])];
  return [...others.flatMap((patch) => ofPatch(patch)), ...ofResources];
}

function fieldFaults({ schemas }: LoadedPlatform, uses: readonly FieldUse[], { dialect }: PatchModel): PatchFault[] {
  const gaps = new Map(
    uses.map((use) => {
      const path = parseFieldPath(use.fieldPath);
      const kind = use.type && schemas.find(textOf(use.type.apiVersion), textOf(use.type.kind));
      return [use, 'problem' in path ? path : kind && missingField(kind.schema, path)] as const;
    }),
  );
  return [...gaps].flatMap(([{ subject, fieldPath, type, at, key, patch }, gap]): PatchFault[] => {
    if (!gap) return [];
    if ('problem' in gap) {
      const message = `${JSON.stringify(fieldPath)} is no field path: ${gap.problem}.`;
      return [{ code: 'patch-failed', severity: 'error', at, key, message }];
    }
    const { path, hint } = gap;
    const step = path.at(-1);
    const lack = `${textOf(type?.kind)} has no ${typeof step === 'number' ? 'list' : `field "${step}"`} there`;
    const common = { at, key, field: formatPath(path), found: fieldPath };
    if (!patch)
      return [
        { ...common, code: 'unknown-read', severity: 'error', message: `${subject} this field, but ${lack}.${hint}` },
      ];
    // A patch set often gives one field to all kinds, and in mode Resources those that lack it do no harm.
    const suitsOther = [...gaps].some(([other, otherGap]) => other.patch === patch && !otherGap);
    const isDropped = dialect === 'resources-mode';
    const fate = isDropped ? 'the API server drops the value' : 'the API server refuses the object';
    const severity = isDropped && suitsOther ? 'warning' : 'error';
    return [
      { ...common, code: 'unknown-field', severity, message: `${subject} this field, but ${lack}, so ${fate}.${hint}` },
    ];
  });
}

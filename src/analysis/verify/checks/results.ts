import { OPTIONAL_STATUS_ANNOTATION } from '../../../core/model/conventions.js';
import { formatPath, isJsonObject, type FieldPath, type Json } from '../../../core/model/json.js';
import { referenceableVersion, type Xrd } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Simulation } from '../../../simulator/index.js';
import { isHole } from '../../../core/model/differences.js';
import { isCompiled, type Symptom, type Trial } from '../trial.js';
import { connectionOf } from './connection.js';

/** Notes the status fields and connection keys that a Ready request has filled, to find those that no case fills. */
export function noteResults({ notes, given }: Trial, simulation: Simulation): void {
  notes.firstReady ??= given;
  noteStatus(notes.filledStatus, simulation.request.status);
  const { key, values = {} } = connectionOf(simulation) ?? {};
  for (const [name, value] of Object.entries(values)) {
    if (value !== '' || isCompiled(simulation)) notes.emptyKeys.set(name, undefined);
    else if (!notes.emptyKeys.has(name)) notes.emptyKeys.set(name, { key, given });
  }
}

function noteStatus(filled: Set<string>, status: Json | undefined, path: FieldPath = ['status']): void {
  if (isJsonObject(status)) {
    for (const [name, value] of Object.entries(status)) noteStatus(filled, value, [...path, name]);
  }
  if (status !== undefined && status !== null && status !== '' && !isHole(status)) {
    filled.add(formatPath(path));
  }
}

/** The status fields of the contract that no case filled. */
export function unfilledStatus(xrd: Xrd, filled: ReadonlySet<string>): Symptom[] {
  const { schema } = referenceableVersion(xrd) ?? {};
  const optional = xrd.metadata.annotations?.[OPTIONAL_STATUS_ANNOTATION]?.split(',') ?? [];
  const below = (parent: OpenApiSchema | undefined, base: FieldPath): Symptom[] =>
    Object.entries(parent?.properties ?? {}).flatMap(([name, child]) => {
      const path = [...base, name];
      if (base.length === 1 && name === 'conditions') return [];
      if (optional.includes(path.slice(1).join('.'))) return [];
      if (filled.has(formatPath(path))) return below(child, path);
      const message = 'The contract promises this status field, but no case fills it.';
      return [
        { code: 'status-unfilled', path, message, fix: 'Set it in this variant, or take it out of the contract.' },
      ];
    });
  return below(schema?.openAPIV3Schema.properties?.status, ['status']);
}

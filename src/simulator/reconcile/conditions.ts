import { listOf, mapOf, textOf, withField, type JsonObject } from '../../core/model/json.js';

export interface Condition {
  readonly type: string;
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message?: string;
}

/** When the simulated clock starts. */
export const EPOCH = '2030-01-01T00:00:00Z';

export const AVAILABLE: Condition = { type: 'Ready', status: 'True', reason: 'Available' };
export const CREATING: Condition = { type: 'Ready', status: 'False', reason: 'Creating' };
export const SYNCED: Condition = { type: 'Synced', status: 'True', reason: 'ReconcileSuccess' };

/** Whether Crossplane sets this condition itself, and so drops a function's. */
export function isSystemCondition(type: string): boolean {
  return ['Ready', 'Synced', 'Healthy', 'UpToDate', 'Responsive'].includes(type);
}

export function unsynced(message: string): Condition {
  return { type: 'Synced', status: 'False', reason: 'ReconcileError', message };
}

export function conditionsOf(object: JsonObject): Condition[] {
  return listOf(mapOf(object.status).conditions).map((entry) => {
    const { type, status, reason, message } = mapOf(entry);
    const condition = {
      type: textOf(type),
      status: status === 'True' || status === 'False' ? status : 'Unknown',
      reason: textOf(reason),
    } as const;
    return message === undefined ? condition : Object.assign(condition, { message: textOf(message) });
  });
}

export function isTrue(object: JsonObject, type: string): boolean {
  return listOf(mapOf(object.status).conditions).some(
    (entry) => mapOf(entry).type === type && mapOf(entry).status === 'True',
  );
}

/** A status in which these conditions replace those of their types. The others stay. */
export function withConditions(status: JsonObject, conditions: readonly Condition[], generation?: number): JsonObject {
  const byType = new Map(listOf(status.conditions).map((entry) => [mapOf(entry).type, entry]));
  for (const condition of conditions) {
    const { type, status: truth, reason, message } = condition;
    const entry: JsonObject = { type, status: truth, reason, lastTransitionTime: EPOCH };
    if (message !== undefined) entry.message = message;
    if (generation !== undefined) entry.observedGeneration = generation;
    byType.set(type, entry);
  }
  return withField(status, 'conditions', [...byType.values()]);
}

export function generationOf(object: JsonObject): number {
  return Number(mapOf(object.metadata).generation ?? 1);
}

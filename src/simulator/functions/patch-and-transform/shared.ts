// What the function and mode Resources have in common, beside the patches themselves.
import { ENVIRONMENT_KEY } from '../../../core/model/crossplane.js';
import { isJsonObject, mapOf, merged, withValue, type JsonObject } from '../../../core/model/json.js';
import { Fatal, type Warning } from '../../reconcile/result.js';
import type { DesiredState } from '../function.js';
import type { PatchFailure } from './failure.js';
import type { Patch } from './model.js';
import { describePatch, Patched, repeatable } from './patcher.js';

export const COMPOSITE = ['observed', 'composite', 'resource'] as const;

export function environmentOf({ context }: DesiredState, defaults: JsonObject = {}): Patched {
  const given = merged(defaults, mapOf(context[ENVIRONMENT_KEY]));
  const hasKind = Boolean(given.apiVersion ?? given.kind);
  const type = { apiVersion: 'internal.crossplane.io/v1alpha1', kind: 'Environment' };
  return new Patched(hasKind ? given : { ...given, ...type }, 'float64');
}

/** An empty name or namespace is left out. */
export const withIdentity = repeatable((document: JsonObject, name: string, namespace: string): JsonObject => {
  if (document.metadata !== undefined && !isJsonObject(document.metadata)) return document;
  const named = withValue(document, ['metadata', 'name'], name || undefined);
  return withValue(named, ['metadata', 'namespace'], namespace || undefined);
});

export function patchFailed(patch: Patch, { message }: PatchFailure, key?: string): Fatal {
  return new Fatal('patch-failed', `cannot apply ${describePatch(patch)}${key ? ` of "${key}"` : ''}: ${message}`);
}

export function waitsFor(patch: Patch, key: string): Warning {
  return { code: 'patch-waiting', key, message: `"${key}" waits for the value that ${describePatch(patch)} requires.` };
}

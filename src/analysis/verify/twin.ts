import { admit } from '../../apiserver/schema/index.js';
import { mapOf } from '../../core/model/json.js';
import { nameOf, type Manifest } from '../../core/model/objects.js';
import { freeTextsOf } from './key-pattern.js';
import type { Trial } from './trial.js';

/** A name that differs only in its last character, which also shows what a cut makes equal. */
export function otherEnd(name: string): string {
  return `${name.slice(0, -1)}${name.endsWith('z') ? 'y' : 'z'}`;
}

const TWINS = new WeakMap<Trial, readonly Manifest[]>();

/**
 * The resources of the same request under another name, to see whether `texts` tell two requests apart. There are none
 * where a text comes from the spec or the request's name, as the requester then chooses what is shared.
 */
export function twinResources(trial: Trial, texts: readonly string[]): readonly Manifest[] {
  const { space } = trial.subject;
  const { admitted } = trial.given;
  const chosen = [nameOf(admitted), ...freeTextsOf(space, admitted)];
  const words = (text: string): string => `-${text.toLowerCase().replace(/[^a-z\d]/g, '-')}-`;
  if (texts.some((text) => chosen.some((part) => words(text).includes(words(part))))) return [];
  let resources = TWINS.get(trial);
  if (!resources) {
    const request = { ...admitted, metadata: { ...mapOf(admitted.metadata), name: otherEnd(nameOf(admitted)) } };
    const twin = admit(space.kind, request).problems.length === 0 ? trial.start(request) : undefined;
    trial.reconciles += twin?.converge().steps.length ?? 0;
    TWINS.set(trial, (resources = [...(twin?.resources.values() ?? [])].map(({ stored }) => stored)));
  }
  return resources;
}

// Remembers which line of the user's code made each construct and contract. It does so only under `airframe synth`.
import { Node, type IConstruct } from 'constructs';
import type { Origin } from '../core/findings/origins.js';
import type { SourceLine } from '../core/findings/user-frame.js';
import { runningLine } from './running-line.js';

const PROJECT = process.env.AIRFRAME_PROJECT;

const made = new WeakMap<object, SourceLine>();
const fields = new WeakMap<object, [string, SourceLine][]>();
const watched = new WeakSet<object>();

export function isRecording(): boolean {
  return PROJECT !== undefined;
}

/** The user's line that is running now; with `above`, the one that called this function. */
function callSite(above?: object): SourceLine | undefined {
  return PROJECT === undefined ? undefined : runningLine(PROJECT, above ?? callSite);
}

/** Notes that the running line made `subject`, unless it derives from a `base` that the user has written. */
export function noteMade(subject: object, base?: object): void {
  const at = (base && made.get(base)) ?? callSite();
  if (at) made.set(subject, at);
}

/** Notes the line with `new`, and not that of a `super` call in a base class that many share. */
export function noteNew(subject: object): void {
  const at = callSite(subject.constructor);
  if (at) made.set(subject, at);
}

/** Notes that the running line has set these fields of `subject`. */
export function noteFields(subject: object, ...names: readonly string[]): void {
  const at = callSite();
  if (at)
    fields.set(subject, [...(fields.get(subject) ?? []), ...names.map((name): [string, SourceLine] => [name, at])]);
}

/**
 * Notes every construct that is made from now on. Those of cdk8s-plus and plain `ApiObject`s run no code of ours, and
 * `constructs` has no hook, so this wraps the private method by which a scope takes a child.
 */
export function watchConstructs(app: IConstruct): void {
  if (PROJECT === undefined) return;
  // A linked checkout has a copy of `constructs` of its own.
  for (const prototype of [Node.prototype, Object.getPrototypeOf(app.node) as object]) {
    const addChild: unknown = Reflect.get(prototype, 'addChild');
    if (watched.has(prototype) || typeof addChild !== 'function') continue;
    watched.add(prototype);
    Reflect.set(prototype, 'addChild', function (this: Node, child: IConstruct, ...rest: unknown[]): unknown {
      noteMade(child);
      return Reflect.apply(addChild, this, [child, ...rest]);
    });
  }
}

export function notesOn(subject: object): Pick<Origin, 'at' | 'fields'> {
  return { at: made.get(subject), fields: fields.get(subject) };
}

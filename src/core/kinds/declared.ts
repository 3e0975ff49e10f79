import { InputError } from '../findings/errors.js';
import { mismatch, type Shape } from '../manifests/shape.js';
import { KIND_FACTS_ANNOTATION } from '../model/conventions.js';
import { formatPath, type Json } from '../model/json.js';
import type { Composition } from '../model/objects.js';
import type { KindFacts } from './facts.js';

const TRANSITIONS: Shape = [{ field: 'text', from: ['a scalar'], to: ['a scalar'] }];

const FACTS: Shape = {
  group: 'text',
  kind: 'text',
  'readiness?': 'text',
  'holdsData?': 'a boolean',
  'immutable?': ['text'],
  'growOnly?': ['text'],
  'refusedTransitions?': TRANSITIONS,
  'replacingTransitions?': TRANSITIONS,
  'name?': {
    maxLength: 'a number',
    'field?': 'text',
    'uniqueWithin?': ['text'],
    'accepts?': { 'maxLength?': 'a number', 'pattern?': 'text' },
  },
  'assignsId?': 'a boolean',
  'connectionKeys?': ['text'],
  'wraps?': 'text',
};

/** The facts that a Composition carries for its platform's own kinds. */
export function declaredFacts(composition: Composition): KindFacts[] {
  return (jsonAnnotation(composition, KIND_FACTS_ANNOTATION, [FACTS]) ?? []) as unknown as KindFacts[];
}

/** An annotation that holds JSON of a given shape. */
export function jsonAnnotation({ metadata }: Composition, name: string, shape: Shape): Json | undefined {
  const text = metadata.annotations?.[name];
  if (text === undefined) return undefined;
  const problem = { code: 'invalid-annotation', where: [metadata.name] };
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch {
    throw new InputError({ ...problem, message: `The annotation ${name} is not JSON.` });
  }
  const wrong = mismatch(value, shape);
  if (!wrong) return value;
  const { path, ...difference } = wrong;
  const message = `The annotation ${name} has the wrong shape.`;
  throw new InputError({ ...problem, ...difference, field: formatPath(path), message });
}

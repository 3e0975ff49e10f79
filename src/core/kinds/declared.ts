import { InputError } from '../findings/errors.js';
import { mismatch, type Shape } from '../manifests/shape.js';
import { KIND_FACTS_ANNOTATION } from '../model/conventions.js';
import { formatPath, parseJson, type Json } from '../model/json.js';
import type { Composition } from '../model/objects.js';
import type { KindFacts } from './facts.js';

const TRANSITIONS: Shape = [{ field: 'text', from: ['a scalar'], to: ['a scalar'] }];

const CONDITION: Shape = { field: 'text', 'is?': ['a scalar'] };

const GUARDS = ['deletion', 'backups', 'encryption', 'access', 'availability', 'management'];
const SAFER = ['higher', 'lower', 'fewer', 'more', 'set', 'same', 'policy', 'any'];

const FACTS: Shape = {
  group: 'text',
  kind: 'text',
  'readiness?': 'text',
  'holdsData?': 'a boolean',
  'immutable?': ['text'],
  'growOnly?': ['text'],
  'refusedTransitions?': TRANSITIONS,
  'replacingTransitions?': TRANSITIONS,
  'replacing?': ['text'],
  'cloudValues?': [{ field: 'text', 'when?': CONDITION, 'mustBeStated?': 'a boolean' }],
  'cloudEvents?': [{ name: 'text', 'raises?': ['text'], 'swaps?': ['text'], 'when?': CONDITION }],
  'notLateInitialized?': ['text'],
  'checkedAgainst?': 'text',
  'protections?': [
    {
      field: 'text',
      guards: 'text',
      'unset?': 'a scalar',
      'unlimited?': 'a scalar',
      'when?': CONDITION,
      'requestMayChange?': 'a boolean',
    },
  ],
  'programs?': ['text'],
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
  const declared = (jsonAnnotation(composition, KIND_FACTS_ANNOTATION, [FACTS]) ?? []) as unknown as KindFacts[];
  for (const { kind, protections = [], cloudValues = [], cloudEvents = [] } of declared) {
    const refuser =
      (subject: string) =>
      (key: string, found: unknown, expected: string): never => {
        throw new InputError({
          code: 'invalid-annotation',
          where: [composition.metadata.name],
          message: `In the annotation ${KIND_FACTS_ANNOTATION}, ${subject} of ${kind} has no valid "${key}".`,
          found: found === undefined ? 'nothing' : JSON.stringify(found),
          expected,
        });
      };
    for (const { field, value } of cloudValues) {
      if ([value].flat().every((item) => ['string', 'number', 'boolean'].includes(typeof item))) continue;
      refuser(`the cloud value of ${field}`)('value', value, 'a text, a number, a boolean, or a list of them');
    }
    for (const { name, swaps } of cloudEvents) {
      if (swaps && new Set(swaps).size !== 2) refuser(`the cloud event "${name}"`)('swaps', swaps, 'two fields');
    }
    for (const { field, guards, safer } of protections) {
      const refuse = refuser(`the protection of ${field}`);
      if (!GUARDS.includes(guards)) refuse('guards', guards, `one of ${GUARDS.join(', ')}`);
      if (typeof safer === 'string' ? !SAFER.includes(safer) : !(Array.isArray(safer) && safer.length > 1)) {
        refuse('safer', safer, `two or more values from the safest to the weakest, or one of ${SAFER.join(', ')}`);
      }
    }
  }
  return declared;
}

/** An annotation that holds JSON of a given shape. */
export function jsonAnnotation(
  { metadata }: Pick<Composition, 'metadata'>,
  name: string,
  shape: Shape,
): Json | undefined {
  const text = metadata.annotations?.[name];
  if (text === undefined) return undefined;
  const problem = { code: 'invalid-annotation', where: [metadata.name] };
  const value = parseJson(text);
  if (value === undefined) throw new InputError({ ...problem, message: `The annotation ${name} is not JSON.` });
  const wrong = mismatch(value, shape);
  if (!wrong) return value;
  const { path, ...difference } = wrong;
  const message = `The annotation ${name} has the wrong shape.`;
  throw new InputError({ ...problem, ...difference, field: formatPath(path), message });
}

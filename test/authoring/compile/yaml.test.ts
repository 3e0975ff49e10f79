import { Yaml } from 'cdk8s';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { forYaml, quoted } from '../../../src/authoring/constructs/yaml-hints.js';
import { SCALE, SEED } from '../../support/random.js';
import { HOSTILE } from './support.js';

const PIECES = [...HOSTILE, ...'a a b Z e E3 e-1 Null TRUE : : # - --- ... % * " \' , [ { | > ? 1 . _ /'.split(' ')];
const text = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom('a', 'word', ' ', '\n', 'long'.repeat(300))), {
    maxLength: 5,
  })
  .map((pieces) => pieces.join(''));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.constantFrom(true, false, null, undefined, 0, -0, -7, 1.5, 1e21, 1e-7),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.oneof(text, fc.constantFrom('a', 'b', 'c'), fc.constant('d/e.f')), tie('value'), { maxKeys: 3 }),
  ),
}));

it("prints each manifest as cdk8s's serialiser would", () => {
  const printsTheSame = fc.property(value, (spec) => {
    const manifest = { apiVersion: 'v1', spec, kind: 'Last' };
    expect(Yaml.stringify(forYaml(manifest, undefined))).toBe(Yaml.stringify(quoted(manifest)));
  });
  fc.assert(printsTheSame, { seed: SEED, numRuns: 2000 * SCALE });
});

// Kubernetes' parser refuses a block whose first line starts with a tab, and a block of white space loses its spaces.
it.each(['\ta\nb', '\n\ta', '\t\n', ' \n', '\n \n', ' \t\n'])('writes %j in quotes, and not as a block', (spec) => {
  expect(Yaml.stringify(forYaml({ apiVersion: 'v1', spec }, undefined))).toContain(`spec: ${JSON.stringify(spec)}\n`);
});

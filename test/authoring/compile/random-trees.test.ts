import { ApiObject } from 'cdk8s';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { z } from 'zod';
import * as s3 from '../../../imports/s3.aws.m.upbound.io.js';
import { PENDING, treesOver, type Tree, type World } from './random-trees.js';
import { converged, desired, load, request, start, synthesise, thing } from './support.js';
import { SCALE } from '../../support/random.js';

const BATCHES = 4 * SCALE;
const size = z.enum(['small', 'large']);
const always = {
  word: z.string(),
  whole: z.int(),
  real: z.number(),
  flag: z.boolean(),
  words: z.array(z.string()),
  size,
};
const maybe = {
  maybeWord: z.string(),
  maybeWhole: z.int(),
  maybeFlag: z.boolean(),
  maybeWords: z.array(z.string()),
  maybeSize: size,
};
const contract = thing(z.object(maybe).partial().extend(always));

const SPECS = [
  { word: 'a', whole: 7, real: 2.25, flag: true, words: ['b', 'a'], size: 'small' },
  {
    word: '',
    whole: 0,
    real: 2,
    flag: false,
    words: [],
    size: 'large',
    maybeWord: '',
    maybeWhole: 0,
    maybeFlag: false,
    maybeWords: [],
    maybeSize: 'small',
  },
];
const STATUS = { arn: 'arn', id: 'a', forceDestroy: false };

/** The value of each tree, or the one that it had before while it is pending. */
function expected(trees: Tree[], world: World, before: object = {}): object {
  const valueOf = (tree: Tree, key: string) => {
    try {
      return tree.value(world);
    } catch (thrown) {
      if (thrown !== PENDING) throw thrown;
      return before[key];
    }
  };
  return Object.fromEntries(trees.map((tree, at) => [`f${at}`, valueOf(tree, `f${at}`)]));
}

it.each(Array.from({ length: BATCHES }, (_, seed) => seed))(
  '60 random expressions mean what the manual says (seed %d)',
  (seed) => {
    const numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 10_000 });
    let drawn = 0;
    let trees: Tree[] = [];
    const platform = load(
      synthesise(contract, (variant) => {
        variant.ignore(variant.spec, 'the trees read what they happen to');
        const { status } = new s3.Bucket(variant, 'bucket', { spec: { forProvider: { region: 'r' } } });
        const next = treesOver(variant.spec, status.atProvider, () => numbers[drawn++ % numbers.length]! / 1_000_000);
        trees = Array.from({ length: 60 }, () => next(4));
        const spec = Object.fromEntries(trees.map(({ expr }, at) => [`f${at}`, expr]));
        new ApiObject(variant, 'out', { apiVersion: 'test.example.org/v1', kind: 'Out', spec });
      }),
    );
    for (const spec of SPECS) {
      const simulation = converged(
        start(platform, request(spec)).override('bucket', { status: { atProvider: STATUS } }),
      );
      const settled = expected(trees, { spec, status: STATUS });
      expect(desired(simulation).out.spec).toEqual(settled);

      const changed = { id: 'b', forceDestroy: true };
      simulation
        .override('bucket', { status: { atProvider: changed } })
        .lose('bucket', ['status', 'atProvider', 'arn'])
        .step();
      expect(desired(simulation).out.spec).toEqual(expected(trees, { spec, status: changed }, settled));
    }
  },
);

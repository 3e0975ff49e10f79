import { expect, test } from 'vitest';
import { forClouds } from '../../../src/project/init/products.js';

const SOURCE = `import { policy, helper } from 'library';
import type { Server as AwsServer } from './rds.aws.js';

const laws = 1;

/** Only the next policy needs it. */
function limit(): number {
  return helper();
}

export const one = policy({
  check({ every }) {
    every<AwsServer>(() => limit());
  },
});

export const two = policy({
  check({ every, variant }) {
    // AWS differs.
    if (variant === 'aws') {
      every(1);
    }

    every(laws);
  },
});
`;

test("a cloud's statements go, and then whatever only they used", () => {
  expect(forClouds(SOURCE, ['aws'])).toBe(SOURCE);
  expect(forClouds(SOURCE, ['gcp'])).toBe(`import { policy } from 'library';

const laws = 1;

export const two = policy({
  check({ every }) {
    every(laws);
  },
});
`);
});

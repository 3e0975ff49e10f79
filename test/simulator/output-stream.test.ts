import { expect, test } from 'vitest';
import { decodeOutput } from '../../src/simulator/functions/go-templating/output-stream.js';
import { Fatal } from '../../src/simulator/reconcile/result.js';
import { STREAMS } from './output-streams.js';

test.each(STREAMS)('reads %s as the function does', (_, output, kinds) => {
  const read = () => {
    try {
      return decodeOutput(output, []).map(({ kind }) => kind);
    } catch (error) {
      if (error instanceof Fatal) return undefined;
      throw error;
    }
  };
  // The second time comes from the cache.
  expect([read(), read()]).toEqual([kinds, kinds]);
});

test('says when objects are dropped without an error', () => {
  const warnings = [];
  decodeOutput('# note\n{"kind":"A"}\n{"kind":"B"}\n', warnings);
  expect(warnings).toMatchObject([{ code: 'output-dropped', message: expect.stringContaining('B') }]);
});

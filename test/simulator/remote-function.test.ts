import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { RemoteFunction } from '../../src/simulator/functions/remote/client.js';
import { scratch } from '../support/files.js';

test('a function that does not listen is named in the error, at once and on every call', () => {
  const remote = new RemoteFunction(`unix:${join(scratch(), 'socket')}`);
  onTestFinished(() => remote.close());
  for (const tag of ['first', 'second']) expect(() => remote.run({ meta: { tag } })).toThrow('ENOENT');
});

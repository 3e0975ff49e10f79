// Runs in each test file: a failure keeps the logs, and no control plane outlives the file that started it.
import { afterAll, beforeEach } from 'vitest';
import { connected } from './plane.js';

beforeEach(({ onTestFailed }) => {
  onTestFailed(() => {
    for (const plane of connected) plane.markFailed();
  });
});

afterAll(async () => {
  for (const plane of connected) await plane.stop();
});

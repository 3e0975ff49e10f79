import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { ROOT } from '../support/files.js';

it('the built library has one Resource, and its classes keep the names that messages show', () => {
  const program = `
    import { Environment, Resource } from './lib/index.js';
    import { ConfigMap } from './lib/kubernetes.js';
    console.log(Environment.name, ConfigMap.name, Object.getPrototypeOf(ConfigMap) === Resource);`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', program], { cwd: ROOT });
  expect(String(printed)).toBe('Environment ConfigMap true\n');
});

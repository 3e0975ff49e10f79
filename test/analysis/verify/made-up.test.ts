import { join } from 'node:path';
import * as a from 'cdk8s-airframe';
import { Secret } from 'cdk8s-airframe/kubernetes';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { distFromTexts, printYaml } from '../../../src/core/manifests/index.js';
import { synthesise, thing } from '../../authoring/compile/support.js';
import { scratch } from '../../support/files.js';
import { verified } from './store.js';

it('asks for an example of a Secret whose key is read, and passes with it', async () => {
  const yaml = synthesise(thing(z.object({})), (variant) => {
    const source = new a.Reference(variant, 'source', { to: Secret, name: 'source' });
    new Secret(variant, 'copy', { stringData: { password: source.secretValue('password') } });
  });
  const { xrds, compositions } = distFromTexts([['dist.yaml', yaml]]);
  const manifests = [...xrds, ...compositions].map(({ value }) => value);
  const { findings } = await verified(manifests, '--no-policies');
  expect(findings.find(({ code }) => code === 'never-ready').fix).toMatch(/made up Secret .*source.*environment file/);

  const metadata = { name: 'example', namespace: 'elsewhere' };
  const example = { apiVersion: 'v1', kind: 'Secret', metadata, data: { password: btoa('example') } };
  const file = join(scratch({ 'environment.yaml': printYaml([example]) }), 'environment.yaml');
  expect((await verified(manifests, '--no-policies', '--environment', file)).findings).toEqual([]);
});

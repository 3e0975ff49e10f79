import { join } from 'node:path';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { load, synthesise, thing } from '../authoring/compile/support.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratchProject } from '../support/files.js';

async function example(page: string, name: string) {
  return import(join(scratchProject({ 'example.ts': docExample(page, name) }), 'example.ts'));
}

it('the Service of the manual reads its Network', async () => {
  const { app } = await example('write/references.md', 'reference');
  const { resources } = loadPlatform(app, { cwd: ROOT }).render({
    apiVersion: 'platform.example.org/v1alpha1',
    kind: 'Service',
    metadata: { name: 'tiles', namespace: 'maps' },
    spec: { network: 'main' },
  });
  expect(resources.settings).toMatchObject({ data: { domain: 'main.internal' } });
});

it('the step of the manual follows the template', async () => {
  const { addAudit } = await example('write/steps.md', 'step');
  const [composition] = load(synthesise(thing(z.object({})), addAudit)).compositions;
  expect(composition!.spec.pipeline!.map(({ functionRef }) => functionRef.name)).toEqual([
    'function-go-templating',
    'function-audit',
  ]);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { beforeAll, expect, it } from 'vitest';
import { ROOT } from '../support/files.js';
import { accepted, application, type Plane, reference, sharedPlane } from './support/index.js';

let plane: Plane;
beforeAll(async () => void (plane = await sharedPlane()));

it('the documented bootstrap leaves every Application Synced and Healthy', async () => {
  for (const name of ['airframe-staging.bootstrap', 'airframe-staging']) {
    const { status } = await plane.synced(name);
    expect(status.resources.length).toBeGreaterThan(0);
    expect(status.conditions).toBeUndefined();
  }
  await plane.synced('maps.staging');
});

it("a request in a team's folder becomes Ready with its connection Secret, and goes when its file does", async () => {
  const example: any = load(readFileSync(join(ROOT, 'examples/requests/database.yaml'), 'utf8'));
  const request = { ...example, spec: { ...example.spec, availability: 'standard' } };
  const { repoURL, path } = accepted(await plane.api.get(application('maps.staging'))).spec.source;
  const [team, file] = [plane.repository(repoURL), `${path}/places.yaml`];

  team.commit({ [file]: request });
  await plane.refresh('maps.staging');
  const { status } = await plane.ready(request);
  await plane.synced('maps.staging');
  const secret = reference('v1', 'Secret', 'places-database-connection', 'maps');
  const { data } = accepted(await plane.api.get(secret));
  // The cloud also holds what other files have retained, under names such as explain-places.
  const [, server] = (await plane.cloud()).find(([, { name, password }]) => name.includes('maps-places') && password)!;
  expect(atob(data.host)).toBe(status.host);
  expect(atob(data.password)).toBe(server.password);

  team.commit({ [file]: null });
  await plane.refresh('maps.staging');
  await plane.gone(request);
  await plane.gone(secret);
});

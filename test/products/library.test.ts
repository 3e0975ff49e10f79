import { App } from 'cdk8s';
import { Platform, when, eq } from 'cdk8s-airframe';
import { Cache, Cluster, Database, WebService, Workload } from 'cdk8s-airframe/products';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { scratch } from '../support/files.js';
import { environmentWith, fields, request } from './support.js';

const group = 'infra.acme.example';
const ask = (kind: string, spec: object) => ({ ...request(kind, spec), apiVersion: `${group}/v1alpha1` });

/** Builds a platform, and loads it in a folder that has no imports/. */
function built(add: (platform: Platform) => unknown) {
  const app = new App();
  add(new Platform(app, 'platform'));
  return loadPlatform(app, { cwd: scratch(), environment: environmentWith() });
}

function overridden(over: (gcp: any) => object, spec: object = {}) {
  const platform = built((it) => {
    const { gcp } = new Database(it, { group, clouds: ['gcp'] }).variants;
    gcp.resources.server.override(over(gcp));
  });
  return fields(platform.render(ask('Database', { size: 'small', ...spec })));
}

describe('an override', () => {
  const settings = (values: object) => ({ spec: { forProvider: { settings: values } } });

  it('merges objects, also into a computed one, and removes what is undefined', () => {
    const { settings: result } = overridden(() =>
      settings({ ipConfiguration: { sslMode: undefined }, userLabels: { team: 'maps' }, diskType: 'PD_HDD' }),
    );
    expect(result).toMatchObject({ tier: 'db-custom-1-3840', diskType: 'PD_HDD' });
    expect(Object.keys(result.ipConfiguration)).toEqual(['ipv4Enabled', 'privateNetwork']);
    expect(result.userLabels).toMatchObject({ team: 'maps', product: 'database' });
  });

  it('replaces a value whole with an expression', () => {
    const labels = (gcp) => when(eq(gcp.spec.size, 'small'), { only: 'this' });
    expect(overridden((gcp) => settings({ userLabels: labels(gcp) })).settings.userLabels).toEqual({ only: 'this' });
  });

  it.each([
    [settings({ teir: 'x' }), /teir[^]*Did you mean "tier"/],
    [settings({ userLabels: { product: undefined } }), /cannot remove a field/],
    [{ metadata: { name: 'x' } }, /cannot change metadata/],
  ])('%j is refused', (over, message) => {
    expect(() => overridden(() => over)).toThrow(message);
  });

  it('is refused once it would be left out', () => {
    let server;
    built((it) => ({ server } = new Cache(it, { group, clouds: ['gcp'] }).variants.gcp.resources));
    expect(() => server.override({ spec: {} })).toThrow('synthesised already');
  });
});

it.each<[object | undefined, string]>([
  [undefined, 'Database needs an API group'],
  [{ group }, 'needs a list of clouds'],
  [{ group, clouds: 'gcp' }, 'needs a list of clouds'],
  [{ group, clouds: ['gpc'] }, 'clouds cannot have "gpc". Use aws, azure, gcp.'],
  [{ group, clouds: ['gcp'], defaultCloud: 'aws' }, 'defaultCloud cannot have "aws". Use gcp.'],
  [{ group, clouds: ['gcp'], size: {} }, 'the props cannot have "size"'],
  [{ group, clouds: ['gcp'], sizes: { small: {} } }, 'sizes cannot have "small"'],
  [{ group, clouds: ['gcp'], sizes: { gcp: { huge: {} } } }, 'sizes.gcp cannot have "huge"'],
  [{ group, clouds: ['gcp'], sizes: { gcp: { small: { sku: 'x' } } } }, 'Use tier, diskGb.'],
  [{ group, clouds: ['gcp'], sizes: { gcp: { small: 'db-f1-micro' } } }, 'sizes.gcp.small must be an object'],
  [{ group, clouds: ['gcp'], meanings: { size: { smal: 'x' } } }, 'has no class smal. Did you mean "small"?'],
  [{ group, clouds: ['gcp'], spec: { size: z.string() } }, 'has spec.size already'],
  [{ group, clouds: ['gcp'], spec: { unread: z.string().optional() } }, 'depends on spec.unread'],
  [{ group: 'acme', clouds: ['gcp'] }, 'Kubernetes refuses the group'],
])('wrong props are refused, case %#', (props, message) => {
  expect(() => built((it) => new Database(it, props as never))).toThrow(message);
});

it("only a platform with AWS refuses RDS's reserved words", () => {
  const render = (clouds: any) =>
    built((it) => new Database(it, { group, clouds })).render(ask('Database', { size: 'small', databaseName: 'db' }));
  expect(render(['gcp']).ready).toBe(true);
  expect(() => render(['gcp', 'aws'])).toThrow('is a reserved word');
});

it('a WebService composes the Database of its own group, whichever is created first', () => {
  const platform = built((it) => [
    new WebService(it, { group, availability: { kubernetes: { standard: { replicas: 5 } } } }),
    new Database(it, { group, clouds: ['azure'] }),
  ]);
  const { ready, resources } = platform.render(ask('WebService', { size: 'small', image: 'nginx' }));
  expect([ready, resources.database!.apiVersion]).toEqual([true, `${group}/v1alpha1`]);
  expect(resources.deployment).toHaveProperty('spec.replicas', 5);
});

it("a Cluster runs the team's modules", () => {
  const modules = { repository: 'https://git.acme.example/modules.git', commit: 'a'.repeat(40) };
  const platform = built((it) => [
    new Cluster(it, { group, modules, sizes: { opentofu: { small: { nodes: 2 } } } }),
    new Workload(it, { group, clouds: ['gcp'] }),
  ]);
  expect(fields(platform.render(ask('Cluster', { size: 'small' })), 'stack')).toMatchObject({
    module: expect.stringContaining(`${modules.repository}?ref=${modules.commit}`),
    varmap: { nodes: 2 },
  });
});

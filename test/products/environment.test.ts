import { describe, expect, it } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { airframe } from '../support/cli.js';
import { writeFiles } from '../support/files.js';
import {
  CLOUDS,
  diff,
  DIST,
  environmentWith,
  messages,
  on,
  parse,
  platform,
  platformWith,
  project,
  read,
  request,
} from './support.js';

const KINDS = ['Database', 'Bucket', 'Cache'];
const cache = request('Cache', { size: 'small' });
const withoutAws = environmentWith().filter(({ metadata }) => metadata.name !== 'aws');

async function run(args: string[], environment: unknown[]) {
  const cwd = project({ requests: [cache] });
  writeFiles(cwd, { 'other.yaml': printYaml(environment) });
  const { stdout, stderr, exitCode } = await airframe([...args, '--environment', 'other.yaml'], { cwd });
  return { stdout, output: stdout + stderr, exitCode };
}

describe('one dist/ serves every environment', () => {
  it('in render', async () => {
    const { stdout, exitCode } = await run(['render', 'requests/all.yaml'], environmentWith({ region: 'us-east-2' }));
    const regions = parse(stdout).flatMap(({ spec }) => spec?.forProvider?.region ?? []);
    expect([exitCode, ...new Set(regions)]).toEqual([0, 'us-east-2']);

    const missing = await run(['render', 'requests/all.yaml'], withoutAws);
    expect(missing).toMatchObject({
      exitCode: 1,
      output: expect.stringContaining('EnvironmentConfig aws does not exist'),
    });
  });

  it('in verify', async () => {
    const verify = (environment) => run(['verify', '--product', 'cache', '--variant', 'aws'], environment);
    expect((await verify(environmentWith())).exitCode).toBe(0);
    expect(await verify(environmentWith({ subnetIds: ['one'] }))).toMatchObject({
      exitCode: 1,
      output: expect.stringContaining('subnetIds'),
    });
    expect(await verify(withoutAws)).toMatchObject({
      exitCode: 1,
      output: expect.stringContaining('EnvironmentConfig aws'),
    });
  });

  it('in diff', async () => {
    const edit = (environment) => diff({ requests: [on('aws', cache)] }, { environment });
    const { subnetIds } = environmentWith().find(({ metadata }) => metadata.name === 'aws').data;
    expect(await edit(environmentWith({ subnetIds: [...subnetIds, 'subnet-0a1b2c3d4e5f60744'] }))).toMatchObject({
      lines: [expect.stringMatching(/^updated .*subnetIds/)],
      exitCode: 0,
    });
    // Those who listen to the old topic hear no more alarms.
    expect(await edit(environmentWith({ alarmTopicArn: 'arn:other' }))).toMatchObject({
      lines: [expect.stringMatching(/^weakened alarm .*alarmActions/)],
      exitCode: 1,
    });
    expect(await edit(environmentWith({ cluster: 'renamed' }))).toMatchObject({
      lines: expect.arrayContaining([expect.stringMatching(/^replaced server/)]),
      exitCode: 1,
    });
    expect(await edit(withoutAws)).toMatchObject({ lines: ['failed ×1'], exitCode: 1 });
  });
});

describe.each([
  ['a missing EnvironmentConfig', platformWith([]), /EnvironmentConfig \w+ does not exist/],
  ['a missing key', platformWith(environmentWith({ cluster: undefined })), /data\.cluster/],
])('%s shows on the request, and changes nothing', (_, broken, reason) => {
  it.each(KINDS.flatMap((kind) => CLOUDS.map((variant) => [kind, variant] as const)))('%s on %s', (kind, variant) => {
    const live = platform.simulate(request(kind, { size: 'small' }), { variant }).converge();
    const { resources, cloud } = live;
    live.upgrade(broken).converge();
    expect(live.conditions).toContainEqual(expect.objectContaining({ type: 'Synced', status: 'False' }));
    expect(messages(live)).toMatch(reason);
    expect([live.resources, live.cloud.resources, live.deleted]).toEqual([resources, cloud.resources, []]);
    expect(live.upgrade(platform).converge()).toMatchObject({ ready: true, error: undefined });
  });
});

it('docs/products/cloud-setup.md names every key of the environments', () => {
  const schemas = parse(DIST).flatMap(({ metadata }) =>
    Object.values<any>(JSON.parse(metadata.annotations?.['airframe/environments'] ?? '{}')),
  );
  const keys = schemas.flatMap(({ properties }) => Object.keys(properties));
  expect(keys).toContain('vpcId');
  const page = read('docs/products/cloud-setup.md');
  expect(keys.filter((key) => !page.includes(`\`${key}\``))).toEqual([]);
});

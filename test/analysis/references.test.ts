import { describe, expect, it } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { networkRequest, reader, readNetwork } from '../authoring/compile/network.js';
import { request, synthesise } from '../authoring/compile/support.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { diffIn } from './diff/support.js';

const dist = (options = {}) => synthesise(reader, (variant, platform) => readNetwork(variant, platform, options));
const usual = dist();
const main = networkRequest('main', { zones: 2 });
const user = request({ network: 'main' });

async function run(args: string[], requests: object[], yaml = usual) {
  const cwd = scratch({ 'dist/all.yaml': yaml, 'requests/all.yaml': printYaml(requests) });
  return airframe(args, { cwd });
}

describe('validate', () => {
  it('accepts a reference to a request that comes later, and a request without one', async () => {
    const { exitCode, stderr } = await run(['validate', 'requests'], [user, request({}, { name: 'two' }), main]);
    expect([exitCode, stderr]).toEqual([0, expect.not.stringContaining('reference')]);
  });

  it.each([
    ['a misspelt name', [request({ network: 'mian' }), main], 'Did you mean "main"?'],
    [
      'another namespace',
      [user, networkRequest('main', { zones: 1 }, 'other')],
      'no Network "main" in the namespace "team"',
    ],
  ])('reports %s at its field', async (_, requests, text) => {
    const { exitCode, stdout } = await run(['validate', 'requests'], requests);
    expect(exitCode).toBe(1);
    for (const part of [text, 'requests/all.yaml:7', 'spec.network', '1 invalid']) expect(stdout).toContain(part);
  });

  it('only warns about a namespace that may be filed elsewhere', async () => {
    const { exitCode, stderr } = await run(['validate', 'requests'], [user, main], dist({ namespace: 'shared' }));
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('in the namespace "shared"')]);
  });
});

it('render says that it made the other request up', async () => {
  const { exitCode, stdout, stderr } = await run(['render', 'requests/all.yaml'], [user]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining('subnets: main-0')]);
  expect(stderr).toContain('Network team/main is read but not described');
});

it('catalog describes a reader', async () => {
  expect(await run(['catalog', '-o', 'pages'], [])).toMatchObject({ exitCode: 0 });
});

describe('verify', () => {
  it('passes a reader', async () => {
    expect(await run(['verify'], [])).toMatchObject({ exitCode: 0 });
  });

  it('finds a template that drops its resources when the other request is missing', async () => {
    const careless = usual.replaceAll('if or $self.resource (not .waitsFor)', 'if not .waitsFor');
    const { exitCode, stdout } = await run(['verify'], [], careless);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining('what it reads')]);
  });
});

describe('diff', () => {
  const project = (before: object[], after: object[], head = usual) =>
    scratch({
      'old/dist/all.yaml': usual,
      'old/requests/all.yaml': printYaml(before),
      'dist/all.yaml': head,
      'requests/all.yaml': printYaml(after),
    });
  const readers = ({ effects }: any) => effects.filter(({ product }: any) => product === 'Thing');

  it('follows an edit of one request to those that read it, and to no other', async () => {
    const others = [user, request({}, { name: 'two' })];
    const report = await diffIn(project([main, ...others], [networkRequest('main', { zones: 3 }), ...others]));
    expect(readers(report)).toMatchObject([{ key: 'settings', field: 'data.subnets', requests: ['team/one'] }]);
    expect(report.stdout).toContain('main-0,main-1,main-2');
  });

  it.each([[['--requests', 'requests']], [[]]])(
    "follows a change of the other product's Composition (%j)",
    async (args) => {
      const report = await diffIn(project([main, user], [main, user], dist({ separator: '_' })), [
        '--base',
        'old',
        ...args,
      ]);
      expect(readers(report)[0]).toMatchObject({ key: 'settings', field: 'data.subnets' });
    },
  );

  it('blocks the removal of a request that is still read', async () => {
    const report = await diffIn(project([main, user], [user]));
    expect([report.exitCode, readers(report)]).toMatchObject([1, [{ grade: 'failed', requests: ['team/one'] }]]);
  });

  it('names a request that is read and is on neither side', async () => {
    const report = await diffIn(project([user], [user], dist({ separator: '_' })));
    expect(report.codes).toContain('reference-assumed');
  });
});

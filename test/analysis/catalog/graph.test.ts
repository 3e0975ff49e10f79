import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { flowchartsIn, readFlowchart } from '../../support/mermaid.js';
import { twoClusters } from '../clusters/support.js';
import { API, composition, emit, project, request, server, withTemplate, xrd } from '../diff/support.js';

const HOSTILE = ['a"]:::x --> b["c', '<img src=x> @octocat `d` **e** #35;', 'direction TB', 'end', '%%{init: {}}%%'];
const settings = (key: string, data = {}) => emit(key, { apiVersion: 'v1', kind: 'ConfigMap', data });
const markdown = (cwd: string, command = 'diff') =>
  airframe([command, '--base', 'old', '--requests', 'requests', '--format', 'markdown'], { cwd });

describe('render --format mermaid', () => {
  it('prints the graph that the docs show', async () => {
    const { stdout, exitCode } = await airframe(docExample('check/render.md', 'mermaid').trim().split(' ').slice(1));
    expect([exitCode, stdout]).toEqual([0, docExample('check/render.md', 'graph')]);
    const { boxes, rounds, arrows } = readFlowchart(stdout);
    expect(boxes['database/server']).toEqual(['Instance']);
    expect([rounds[0], rounds.at(-1)]).toEqual([['database', 'service'], ['deployment']]);
    expect(arrows).toEqual(
      expect.arrayContaining([
        'database > deployment',
        'database .. database/firewall',
        'database/firewall > database/server',
      ]),
    );
  });

  it('keeps keys as text', async () => {
    const cwd = project({}, withTemplate(HOSTILE.map((key) => settings(key)).join('')));
    const { stdout } = await airframe(['render', 'requests/all.yaml', '--format', 'mermaid'], { cwd });
    expect(readFlowchart(stdout)).toMatchObject({ rounds: [HOSTILE], arrows: [] });
    expect(stdout).not.toMatch(/<img|@|`|direction TB|%%/);
  });

  it('prints no graph of a request that fails', async () => {
    const cwd = project({}, withTemplate('{{ fail "no" }}'));
    const result = await airframe(['render', 'requests/all.yaml', '--format', 'mermaid'], { cwd });
    expect(result).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('no') });
  });

  it.each([['--steps'], ['--observed', 'live.yaml']])('refuses %s, which it would ignore', async (...flag) => {
    const result = await airframe(['render', 'a.yaml', '--format', 'mermaid', ...flag], { cwd: scratch() });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('cannot be used with') });
  });
});

describe('the comment on a pull request', () => {
  const base = withTemplate(server() + settings('old') + settings('same') + settings('edited', { a: '1' }));
  const head = withTemplate(
    server({ storage: 10 }) + settings('new') + settings('same') + settings('edited', { a: '2' }),
  );

  it.each(['diff', 'check'])('of %s marks what changes, and shows what goes', async (command) => {
    const { stdout, exitCode } = await markdown(project(base, head), command);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('Store/one: team/a.');
    expect(flowchartsIn(stdout).map(({ boxes }) => boxes)).toEqual([
      {
        server: ['Server', 'refused - blocks', 'blocks'],
        old: ['ConfigMap', 'deleted - blocks', 'blocks'],
        same: ['ConfigMap'],
        edited: ['ConfigMap', 'updated', 'changed'],
        new: ['ConfigMap', 'created', 'changed'],
      },
    ]);
  });

  it('marks the old resource when its key comes to hold another kind', async () => {
    const { stdout } = await markdown(project({}, withTemplate(server({}, { kind: 'Vault' }))));
    expect(flowchartsIn(stdout)).toMatchObject([{ boxes: { server: ['Server', 'orphaned - blocks', 'blocks'] } }]);
  });

  it('has no graph while nothing blocks, and JSON never has one', async () => {
    const { stdout, exitCode } = await markdown(project({}, withTemplate(server({ class: 't.medium' }))));
    expect([exitCode, stdout.includes('t.medium'), flowchartsIn(stdout)]).toEqual([0, true, []]);
    const json = await airframe(['diff', '--base', 'old', '--format', 'json'], { cwd: project(base, head) });
    expect(JSON.parse(json.stdout)).not.toHaveProperty('graphs');
  });

  it('draws the request that is blocked, with only its own changes', async () => {
    const requests = [request('a'), request('large', { size: 'large' })];
    const template = server({ note: 'new', storage: '<<ternary 10 20 (eq $xr.spec.size "large")>>' });
    const small = `{{ if eq $xr.spec.size "small" }}${settings('small')}{{ end }}`;
    const { stdout } = await markdown(project({ requests }, withTemplate(template + small)));
    expect(stdout).toContain('Store/one: team/large.');
    expect(flowchartsIn(stdout).map(({ boxes }) => Object.keys(boxes))).toEqual([['server']]);
  });

  it("prefers a cluster's request to a derived one", async () => {
    const cwd = twoClusters();
    writeFiles(cwd, { 'dist/all.yaml': printYaml([xrd(), composition(server({ storage: 10 }))]) });
    const { stdout } = await airframe(['diff', '--base', 'main', '--format', 'markdown'], { cwd });
    expect(stdout).toMatch(/^(staging|production) › Store\/one: team\/a\. An arrow/m);
    expect(flowchartsIn(stdout)).toMatchObject([{ boxes: { server: ['Server', 'refused - blocks', 'blocks'] } }]);
  });

  it('marks a resource of a nested request', async () => {
    const shop = [
      xrd({}, { kind: 'Shop' }),
      composition(emit('store', { apiVersion: API, kind: 'Store', spec: {} }), { kind: 'Shop' }),
    ];
    const dist = (template: string) => [...shop, xrd(), composition(template)];
    const cwd = project(
      { dist: dist(server()), requests: [request('a', {}, 'Shop')] },
      { dist: dist(server({ storage: 1 })) },
    );
    expect(flowchartsIn((await markdown(cwd)).stdout)).toMatchObject([
      { boxes: { 'store/server': ['Server', 'refused - blocks', 'blocks'] }, arrows: ['store .. store/server'] },
    ]);
  });

  it('keeps what changes of a large request, and says how much it leaves out', async () => {
    const many = Array.from({ length: 150 }, (_, at) => settings(`${'é'.repeat(50)}${at}`)).join('');
    const hostile = HOSTILE.map((key) => settings(key)).join('');
    const { stdout } = await markdown(project(withTemplate(many + hostile + server()), withTemplate(many + server())));
    const [{ boxes }] = flowchartsIn(stdout) as any;
    expect(HOSTILE.map((key) => boxes[key].at(-1))).toEqual(HOSTILE.map(() => 'blocks'));
    expect(stdout).toContain(`It leaves out ${156 - Object.keys(boxes).length} resources.`);
    expect(/```mermaid.*?```/s.exec(stdout)![0].length).toBeLessThan(8100);
  });
});

it("Mermaid reads the graphs of the catalogue's pages", () => {
  expect(flowchartsIn(readFileSync(join(ROOT, 'docs/catalog/platform/database.md'), 'utf8'))).toHaveLength(3);
});

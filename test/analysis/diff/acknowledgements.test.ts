import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { writeFiles } from '../../support/files.js';
import {
  commit,
  composition,
  diffIn,
  filesOf,
  project,
  repository,
  request,
  server,
  withTemplate,
  xrd,
} from './support.js';

const FILE = 'acknowledgements.yaml';
const ARGS = ['--base', 'old', '--requests', 'requests'];

/** The entries that the text report prints, as a user pastes and completes them. */
async function printedEntries(cwd: string, reason: string, args = ARGS): Promise<string> {
  const { stdout } = await airframe(['diff', ...args], { cwd });
  return /^- id:.*reason: ""\n/ms.exec(stdout)![0].replaceAll('reason: ""', `reason: ${reason}`);
}

describe('an acknowledgement', () => {
  const south = withTemplate(server({ region: 'south' }));

  it('lets the very change pass, a contract change too', async () => {
    const cwd = project({}, { dist: [xrd({ required: ['keep'] }), composition(server({ region: 'south' }))] });
    writeFiles(cwd, { [FILE]: await printedEntries(cwd, 'Agreed with the team.') });
    const accepted = { blocking: false, acknowledged: 'Agreed with the team.' };
    expect(await diffIn(cwd)).toMatchObject({ exitCode: 0, findings: [], effects: [accepted], contract: [accepted] });
  });

  it('is one entry for removed requests, and covers only what they took along then', async () => {
    const removing = (template: string, files = {}) =>
      project(
        { ...withTemplate(template), requests: [request('a'), request('b'), request('c', { keep: true })] },
        { requests: [request('a')], files },
      );
    const two = `${server()}---\n${server({}, { key: 'vault', kind: 'Vault' })}`;
    const entries = await printedEntries(removing(two), 'fine');
    expect(entries.match(/change: .*/g)).toEqual([
      'change: "removed: 2 requests of Store (team/b, team/c); deleted with data: server; orphaned with data: server; deleted: vault; orphaned: vault"',
    ]);
    const accepted = await diffIn(removing(two, { [FILE]: entries }));
    expect([accepted.exitCode, accepted.effects.length]).toEqual([0, 4]);
    expect((await diffIn(removing(server(), { [FILE]: entries }))).exitCode).toBe(1);
  });

  it('needs a reason', async () => {
    const cwd = project({}, south);
    writeFiles(cwd, { [FILE]: await printedEntries(cwd, '"  "') });
    expect(await diffIn(cwd)).toMatchObject({ exitCode: 1, codes: ['refused', 'acknowledgement-without-reason'] });
  });

  it.each([
    ['another value', {}, withTemplate(server({ region: 'west' }))],
    ['more requests', { requests: [request('a'), request('b')] }, south],
    ['another request', { requests: [request('b')] }, south],
  ])('does not cover %s, and is then stale', async (_, base, head) => {
    const files = { [FILE]: await printedEntries(project({}, south), 'fine') };
    expect(await diffIn(project(base, { ...head, files }))).toMatchObject({
      exitCode: 1,
      codes: ['refused', 'stale-acknowledgement'],
    });
  });

  it('outlasts changes that are no part of it', async () => {
    const files = { [FILE]: await printedEntries(project({}, south), 'fine') };
    expect(
      (await diffIn(project({}, { ...withTemplate(server({ region: 'south', storage: 30 })), files }))).exitCode,
    ).toBe(0);
  });

  it('does not approve a later repeat', async () => {
    const [cwd, args] = [repository(), ['--base', 'main', '--requests', 'requests']];
    writeFiles(cwd, filesOf(south));
    const entries = await printedEntries(cwd, 'first time', args);
    writeFiles(cwd, { [FILE]: entries, ...filesOf() });
    commit(cwd);
    expect(await diffIn(cwd, args)).toMatchObject({ exitCode: 0, codes: ['stale-acknowledgement'] });
    writeFiles(cwd, filesOf(south));
    expect(await diffIn(cwd, args)).toMatchObject({ exitCode: 1, codes: ['refused', 'spent-acknowledgement'] });
    writeFiles(cwd, { [FILE]: entries.replace('first', 'second') });
    expect((await diffIn(cwd, args)).exitCode).toBe(0);
  });

  it('has an id that stays the same from one release to the next', async () => {
    const { contract, effects } = await diffIn(project({}, { dist: [xrd({ required: ['keep'] }), composition('')] }));
    expect([contract[0].id, effects[0].id]).toMatchInlineSnapshot(`
      [
        "field-required-c65bf4d446597ff9",
        "deleted-aebbc2b3566096da",
      ]
    `);
  });

  it('is read from another file, with CRLF, a BOM and comments', async () => {
    const cwd = project({}, south);
    writeFiles(cwd, {
      'ok.yaml': `\ufeff# reviewed\n---\n${await printedEntries(cwd, 'fine')}`.replaceAll('\n', '\r\n'),
    });
    expect((await diffIn(cwd, [...ARGS, '--acknowledgements', 'ok.yaml'])).exitCode).toBe(0);
  });

  it.each([
    ['id: x\n', 'not a list'],
    ['- x\n', 'not a mapping'],
    ['- reason: why\n', 'no id'],
    ['- id: x\n  raeson: why\n', 'Did you mean "reason"?'],
    ['- id: x\n  reason: [a]\n', 'not text'],
  ])('is refused as %j', async (text, message) => {
    const { exitCode, stderr } = await diffIn(project({}, { files: { [FILE]: text } }));
    expect(stderr).toMatch(/^acknowledgements\.yaml:\d/);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

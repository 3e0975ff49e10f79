import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { composition, project, request, server, withTemplate, xrd } from './support.js';

const run = (cwd: string, format: string, tty = false) =>
  airframe(['diff', '--base', 'old', '--requests', 'requests', '--format', format], { cwd, tty });
const HOSTILE = '<img src=x> @octocat #12 [a](https://b.example) `c` | **d**\n# e\n```\n\u001b[31m';

describe('the report', () => {
  it('groups in words', async () => {
    const requests = Array.from({ length: 14 }, (_, at) => request(`r${at}`));
    const { stdout } = await run(project({ requests }, withTemplate(server({ class: 't.medium' }))), 'text');
    expect(stdout).toContain('class t.small → t.medium on 14 requests');
    expect(stdout).toContain('server (Server, holds data)');
  });

  it('says so when nothing changes', async () => {
    expect(await run(project({}, {}), 'text')).toEqual({
      stdout: 'No change to any contract. No effect on 1 request.\n',
      stderr: '',
      exitCode: 0,
    });
  });

  it('keeps the end of two long values that differ there', async () => {
    const note = (end: string) => withTemplate(server({ note: `${'x '.repeat(500)}${end}` }));
    expect((await run(project(note('old'), note('new')), 'text')).stdout).toMatch(/x old" → ….*x new"/);
  });

  it.each(['text', 'json', 'markdown', 'github'])(
    'exits with 1 in %s, and shows no control character',
    async (format) => {
      const { exitCode, stdout } = await run(
        project({}, withTemplate(`{{ fail ${JSON.stringify(HOSTILE)} }}`)),
        format,
      );
      expect(exitCode).toBe(1);
      expect(stdout).toContain('octocat');
      expect(stdout).not.toContain('\u001b');
      expect(stdout.startsWith('::error ')).toBe(format === 'github');
    },
  );

  it("escapes users' text in Markdown", async () => {
    const withValues = (values: string[]) => {
      const definition = xrd();
      definition.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.mode = {
        type: 'string',
        enum: values,
      };
      return definition;
    };
    const cwd = project(
      { dist: [withValues(['a', HOSTILE]), composition()] },
      { dist: [withValues(['a']), composition(server({ region: HOSTILE }))] },
    );
    const { stdout } = await run(cwd, 'markdown');
    const fences = [...stdout.matchAll(/^ *```(.*)/gm)].map(([, language]) => language);
    expect(fences).toEqual(['yaml', '', 'yaml', '', 'mermaid', '']);
    expect(stdout).not.toContain('<img');
    // The text of the graph must pass as prose too.
    const prose = stdout.replace(/^ *```yaml\n.*?^ *```$/gms, '').replace(/^```mermaid\n(.*?)^```$/ms, '$1');
    expect(prose).toContain('&lt;img src=x&gt;');
    expect(prose).not.toMatch(/@octocat|#12|\[a\]\(|https:\/\/|\*\*d|^\s*# e|[^\\][`|]/m);
  });

  it('fits a GitHub comment, with what blocks first and a count of the rest', async () => {
    const fields = Object.fromEntries(
      Array.from({ length: 900 }, (_, at) => [`ü${at}`.padEnd(60, 'ü'), { type: 'string' }]),
    );
    const { properties } = xrd().spec.versions[0].schema.openAPIV3Schema.properties.spec;
    const { stdout } = await run(
      project({}, { dist: [xrd({ properties: { ...properties, ...fields } }), composition('')] }),
      'markdown',
    );
    expect(Buffer.byteLength(stdout)).toBeLessThan(65_536);
    expect(stdout).toMatch(/\*\*deleted\*\*.*id: deleted-.*Truncated:\*\* \d+ more/s);
  });
});

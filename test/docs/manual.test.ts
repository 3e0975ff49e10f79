import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import * as library from 'cdk8s-airframe';
import * as functions from '../../src/authoring/expr/index.js';
import { airframe } from '../support/cli.js';
import { docBlocks } from '../support/docs.js';
import { ROOT } from '../support/files.js';

const PAGES = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const read = (path: string) => readFileSync(path, 'utf8');
const page = (name: string) => read(join(ROOT, 'docs', name));
const prose = (text: string) => text.replace(/^(`{3,}).*?^\1$/gms, '');
const anchorsOf = (text: string) =>
  [...prose(text).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(['../README.md', ...PAGES])('%s', (name) => {
  it('has no dead link', () => {
    const file = join(ROOT, 'docs', name);
    const dead = [...prose(page(name)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
      ([, path, anchor]) => {
        const target = path ? join(dirname(file), path) : file;
        return !existsSync(target) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
      },
    );
    expect(dead.map(([link]) => link)).toEqual([]);
  });

  it('names each example, so that a test can run it', () => {
    const unnamed = docBlocks(name).filter((block) => ['ts', 'yaml', 'sh'].includes(block.language) && !block.name);
    expect(unnamed.map(({ text }) => text)).toEqual([]);
  });
});

it('the README lists every page', () => {
  expect(PAGES.filter((name) => !page('../README.md').includes(`(docs/${name})`))).toEqual([]);
});

it('the reference lists every export', () => {
  const listed = (name: string) => name in functions || page('reference.md').includes(`\`${name}\``);
  expect(Object.keys(library).filter((name) => !listed(name))).toEqual([]);
});

it('every command is in the reference, has an example in its help, and has each flag in the manual', async () => {
  const manual = PAGES.map(page).join('\n');
  const commands = [...(await airframe(['--help'])).stdout.matchAll(/^ {2}(\w+) \[options\]/gm)].map(
    ([, name]) => name!,
  );
  expect(commands).toContain('synth');
  for (const command of commands) {
    const { stdout } = await airframe([command, '--help']);
    expect(page('reference.md')).toContain(`[\`airframe ${command}`);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n {2}airframe ${command}`));
    const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag!);
    expect(flags.filter((flag) => !manual.includes(flag))).toEqual([]);
  }
});

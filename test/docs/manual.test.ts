import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cliReference } from '../../scripts/docs/cli-reference.js';
import { regenerated } from '../../scripts/docs/markdown.js';
import { docBlocks } from '../support/docs.js';
import { ROOT } from '../support/files.js';

const PAGES = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter(
  (name) => name.endsWith('.md') && !name.startsWith('catalog'),
);
const GENERATED = ['reference/cli.md', 'reference/api.md'];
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

const ALL = ['../README.md', '../CONTRIBUTING.md', ...PAGES];

describe('every page', () => {
  it.each(ALL)('%s has no dead link', (name) => {
    const file = join(ROOT, 'docs', name);
    const dead = [...prose(page(name)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
      ([, path, anchor]) => {
        const target = path ? join(dirname(file), path) : file;
        return !existsSync(target) || (anchor !== undefined && !anchorsOf(read(target)).includes(anchor));
      },
    );
    expect(dead.map(([link]) => link)).toEqual([]);
  });

  it.each(ALL.filter((name) => !GENERATED.includes(name)))(
    '%s names each example, so that a test can run it',
    (name) => {
      const unnamed = docBlocks(name).filter((block) => ['ts', 'yaml', 'sh'].includes(block.language) && !block.name);
      expect(unnamed.map(({ text }) => text)).toEqual([]);
    },
  );
});

it('the README lists every page', () => {
  expect(PAGES.filter((name) => !page('../README.md').includes(`(docs/${name})`))).toEqual([]);
});

it('the reference of the command line is current: run `npm run docs`', () => {
  const file = join(ROOT, 'docs/reference/cli.md');
  expect(read(file)).toBe(regenerated(file, cliReference()));
});

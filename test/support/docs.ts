import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './files.js';

export interface DocBlock {
  language: string;
  name?: string;
  text: string;
}

/** The fenced blocks of a page, which is given relative to `docs/`. */
export function docBlocks(page: string): DocBlock[] {
  const markdown = readFileSync(join(ROOT, 'docs', page), 'utf8');
  return [...markdown.matchAll(/^(`{3,})(\w*)(?: name=(\S+))?\n(.*?)^\1$/gms)].map((match) => ({
    language: match[2] ?? '',
    name: match[3],
    text: match[4] ?? '',
  }));
}

/** The text of the block that is marked `name=NAME`. */
export function docExample(page: string, name: string): string {
  const block = docBlocks(page).find((candidate) => candidate.name === name);
  if (!block) throw new Error(`docs/${page} has no example named ${name}`);
  return block.text;
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as library from 'cdk8s-airframe';
import * as policy from 'cdk8s-airframe/policy';
import * as products from 'cdk8s-airframe/products';
import * as testing from 'cdk8s-airframe/testing';
import { apiReference, declarationsIn, withoutExample } from '../../scripts/docs/api-reference.js';
import { regenerated } from '../../scripts/docs/markdown.js';
import { typeErrors } from '../project/adopt/support.js';
import { docBlocks } from '../support/docs.js';
import { ROOT, scratchProject } from '../support/files.js';

const ENTRIES = {
  'cdk8s-airframe': library,
  'cdk8s-airframe/policy': policy,
  'cdk8s-airframe/products': products,
  'cdk8s-airframe/testing': testing,
};
const [context, ...examples] = docBlocks('reference/api.md').filter(({ name }) => name);

it('the API reference is current: run `npm run docs`', () => {
  const file = join(ROOT, 'docs/reference/api.md');
  expect(readFileSync(file, 'utf8')).toBe(regenerated(file, apiReference()));
});

it('the API reference has an example of every exported function and class', () => {
  const exported = Object.values(ENTRIES).flatMap((entry) => Object.keys(entry));
  expect(exported.filter((name) => !examples.some((example) => example.name === name))).toEqual([]);
});

it('every example type-checks', () => {
  const imported = [...context!.text.matchAll(/'\.\/(imports\/.+)\.js'/g)].map(([, path]) => `${path}.ts`);
  const source = [
    ...Object.entries(ENTRIES).map(([name, entry]) => `import { ${Object.keys(entry).join(', ')} } from '${name}';`),
    context!.text,
    ...examples.map(({ text }) => `{\n${text}}`),
  ].join('\n');
  const project = scratchProject({
    ...Object.fromEntries(imported.map((path) => [path, readFileSync(join(ROOT, path))])),
    'examples.ts': source,
  });
  const lineOf = (error: string) => source.split('\n')[Number(/^examples\.ts\((\d+)/.exec(error)?.[1]) - 1];
  expect(typeErrors(project).map((error) => `${error}\n${lineOf(error)}`)).toEqual([]);
});

it('the generator notices a function without an example', () => {
  const rollup = [
    '/**\n * Has one.\n * @example a();\n */\nexport declare function a(): void;',
    'export declare function a(overload: 1): void;',
    '/** Has none. */\nexport declare function b(): void;',
    'declare class Request_2 {\n}\nexport { Request_2 as Request }',
    'declare function internal(): void;',
  ].join('\n\n');
  expect(withoutExample(declarationsIn(rollup))).toEqual(['b', 'Request']);
});

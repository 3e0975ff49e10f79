// `npm run docs` rewrites the generated parts of the reference. Tests fail while they are out of date.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { apiReference } from './api-reference.js';
import { cliReference } from './cli-reference.js';
import { regenerated } from './markdown.js';

const PAGES = { 'cli.md': cliReference, 'api.md': apiReference };

for (const [name, generate] of Object.entries(PAGES)) {
  const file = resolve(import.meta.dirname, '../../docs/reference', name);
  writeFileSync(file, regenerated(file, generate()));
}

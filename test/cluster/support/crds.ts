import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { type Crd, groupOf } from '../../../src/core/model/objects.js';
import { CORPUS, ROOT } from '../../support/files.js';

let known: Crd[] | undefined;

/** The CRDs of the providers, Crossplane and Argo CD: upstream's files where they exist, else our imports of them. */
export function providerCrds(filter: (crd: Crd) => boolean = () => true): Crd[] {
  known ??= CORPUS ? upstreamCrds(join(CORPUS, 'crds')) : importedCrds();
  return known.filter(filter);
}

/** The CRDs that serve these objects. Built-in kinds need none. */
export function crdsFor(objects: readonly { apiVersion?: unknown; kind?: unknown }[]): Crd[] {
  const wanted = new Set(objects.map(({ apiVersion, kind }) => `${groupOf(String(apiVersion))}/${String(kind)}`));
  return providerCrds(({ spec }) => wanted.has(`${spec.group}/${spec.names.kind}`));
}

function upstreamCrds(folder: string): Crd[] {
  console.error(`CRDs: the upstream files in ${folder}`);
  return filesIn(folder, '.yaml')
    .filter((file) => !file.startsWith(join(folder, 'examples')))
    .flatMap((file) => loadAll(readFileSync(file, 'utf8')) as (Crd | null)[])
    .filter((crd): crd is Crd => crd?.kind === 'CustomResourceDefinition');
}

function importedCrds(): Crd[] {
  console.error('CRDs: imports/schemas and schemas, because AIRFRAME_TEST_CORPUS is not set');
  const files = [...filesIn(join(ROOT, 'schemas'), '.json'), ...filesIn(join(ROOT, 'imports/schemas'), '.json')];
  const crds = files.map((file): Crd => JSON.parse(readFileSync(file, 'utf8')));
  const isBuiltIn = (group: string) => !group.includes('.') || group.endsWith('.k8s.io');
  return [...new Map(crds.map((crd) => [crd.metadata.name, crd])).values()].filter(
    ({ spec }) => !isBuiltIn(spec.group),
  );
}

function filesIn(folder: string, extension: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(extension))
    .sort()
    .map((name) => join(folder, name));
}

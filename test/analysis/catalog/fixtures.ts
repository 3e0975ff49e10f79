import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';

export function xrd(spec: object, { kind = 'Queue', group = 'shop.example.org', annotations = {}, root = {} } = {}) {
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', ...spec } }, ...root };
  return {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.${group}`, annotations },
    spec: {
      group,
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema } }],
    },
  };
}

/** A hand-written Composition of `Queue`. */
export function composition(name: string, template: string) {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name },
    spec: {
      compositeTypeRef: { apiVersion: 'shop.example.org/v1', kind: 'Queue' },
      mode: 'Pipeline',
      pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input }],
    },
  };
}

/** One composed resource, as template text. `fields` is JSON text, and may hold actions. */
export function composed(key: string, apiVersion: string, kind: string, name: string, fields: string): string {
  const annotations = { 'gotemplating.fn.crossplane.io/composition-resource-name': key };
  return `${JSON.stringify({ apiVersion, kind, metadata: { name, annotations } }).slice(0, -1)},${fields}}\n`;
}

export function distFiles(...manifests: object[]): Record<string, string> {
  return Object.fromEntries(manifests.map((manifest, at) => [`dist/${at}.json`, JSON.stringify(manifest)]));
}

export function filesOf(folder: string): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );
}

export async function catalog(...manifests: object[]) {
  const cwd = scratch(distFiles(...manifests));
  const result = await airframe(['catalog', '--output', 'out'], { cwd });
  if (result.exitCode !== 0) throw new Error(result.stderr);
  return { ...result, cwd, files: filesOf(join(cwd, 'out')) };
}

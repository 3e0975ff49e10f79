import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { loadPlatform, type Rendered } from 'cdk8s-airframe/testing';
import { parseDocuments, printYaml } from '../../src/core/manifests/index.js';
import { diffIn } from '../analysis/diff/support.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratch } from '../support/files.js';

export const CLOUDS = ['aws', 'azure', 'gcp'] as const;
export const SIZES = ['small', 'medium', 'large'];
export const AVAILABILITIES = ['development', 'standard', 'production'];

export const parse = (text: string): any[] => parseDocuments(text, '<test>').map(({ value }) => value);
export const docYaml = (page: string, name: string) => parse(docExample(page, name))[0];
export const read = (file: string) => readFileSync(join(ROOT, file), 'utf8');

export const DIST = ['database', 'bucket', 'cache', 'network', 'queue']
  .map((name) => read(`dist/${name}.k8s.yaml`))
  .join('\n---\n');
const MANIFESTS = parse(DIST);
const ENVIRONMENT = parse(read('examples/environment.yaml'));

/** The example environment, with `data` laid over each cloud's. */
export function environmentWith(data: object = {}): any[] {
  return ENVIRONMENT.map((config) => ({ ...config, data: { ...config.data, ...data } }));
}

export function platformWith(environment = ENVIRONMENT, dist: any[] = MANIFESTS) {
  return loadPlatform(dist, { cwd: ROOT, environment });
}

export const platform = platformWith();

export function request(kind: string, spec: object, metadata: object = {}): any {
  const apiVersion = 'platform.example.org/v1alpha1';
  return { apiVersion, kind, metadata: { name: 'places', namespace: 'maps', ...metadata }, spec };
}

export function withSpec(stated: any, spec: object): any {
  return { ...stated, spec: { ...stated.spec, ...spec } };
}

export function on(cloud: string, stated: any): any {
  return withSpec(stated, { crossplane: { compositionSelector: { matchLabels: { 'airframe/variant': cloud } } } });
}

export const fields = (result: Rendered, key = 'server') => (result.resources[key] as any).spec.forProvider;
export const keysOf = (result: Rendered) => Object.keys(result.resources).filter((key) => !key.startsWith('usage:'));
export const messages = (result: Rendered) => result.conditions.map(({ message }) => message ?? '').join('\n');

/** The name that a resource has in the cloud. */
export function cloudName(result: Rendered, key = 'server'): string {
  return fields(result, key).identifier ?? result.resources[key]!.metadata.annotations!['crossplane.io/external-name'];
}

export function externalName(result: Rendered, key: string): string {
  return result.observed[key]!.metadata.annotations!['crossplane.io/external-name']!;
}

interface Side {
  dist?: string;
  environment?: unknown[];
  requests?: unknown[];
}

/** A project whose folder `old` is its base. What the head does not state, it shares with the base. */
export function project(base: Side, head: Side = {}): string {
  const filesOf = ({ dist = DIST, environment = ENVIRONMENT, requests = [] }: Side, folder = '') => ({
    [`${folder}dist/all.yaml`]: dist,
    [`${folder}examples/environment.yaml`]: printYaml(environment),
    [`${folder}requests/all.yaml`]: printYaml(requests),
  });
  const cwd = scratch({ ...filesOf(base, 'old/'), ...filesOf({ ...base, ...head }) });
  symlinkSync(join(ROOT, 'imports'), join(cwd, 'imports'));
  return cwd;
}

export const diff = (base: Side, head: Side) => diffIn(project(base, head));

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../core/package-root.js';

export const PACKAGE_NAME = 'cdk8s-airframe';
export const SHIPPED_GROUP = 'platform.example.org';

export interface PackageManifest {
  readonly name?: string;
  readonly version?: string;
  readonly type?: string;
  readonly engines?: Readonly<Record<string, string>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
}

export function isShipped(name: string): boolean {
  return existsSync(join(PACKAGE_ROOT, name));
}

export function readShipped(name: string): string {
  return readFileSync(join(PACKAGE_ROOT, name), 'utf8').replaceAll('\r\n', '\n');
}

export function shippedManifest(): PackageManifest {
  return JSON.parse(readShipped('package.json')) as PackageManifest;
}

/** The files below a folder of the package, by their names in it. */
export function shippedFiles(folder: string): string[] {
  const entries = readdirSync(join(PACKAGE_ROOT, folder), { withFileTypes: true });
  return entries
    .filter(({ name }) => name !== 'node_modules')
    .flatMap((entry) => {
      const name = folder === '' ? entry.name : `${folder}/${entry.name}`;
      return entry.isDirectory() ? shippedFiles(name) : entry.isFile() ? [name] : [];
    })
    .sort();
}

export function shippedProducts(): string[] {
  return shippedFiles('products').flatMap((name) => /^products\/([^/]+)\/index\.ts$/.exec(name)?.[1] ?? []);
}

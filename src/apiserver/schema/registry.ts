import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/findings/errors.js';
import { Memo } from '../../core/memo.js';
import { valueAt } from '../../core/model/json.js';
import { type Crd, groupOf, type Xrd } from '../../core/model/objects.js';
import { packagePath } from '../../core/package-root.js';
import { decodeText } from '../../core/manifests/index.js';
import { remembered } from '../../core/run-memory.js';
import { claimCrdFromXrd, crdFromXrd } from './derive.js';
import { type KindSchema, kindSchemasOf } from './kind-schema.js';

const PACKAGED = packagePath('schemas');
const CATALOG = packagePath('imports/schemas');

export interface SchemaSources {
  /** The folder that `airframe import` writes. It need not exist. */
  readonly imports?: string;
  /** Whether to know the providers' kinds that `cdk8s-airframe/products` composes. */
  readonly withCatalog?: boolean;
  readonly crds?: readonly Crd[];
  readonly xrds?: readonly Xrd[];
}

/** The schemas of kinds: from XRDs, else plain CRDs, else imports, else this package. A file is read on first use. */
export class SchemaRegistry {
  readonly #folders: string[];
  readonly #listings = new Map<string, string[]>();
  readonly #crds = new Map<string, Crd | undefined>();
  readonly #kinds = new Memo<KindSchema | null>(Infinity);

  constructor({ imports, withCatalog = false, crds = [], xrds = [] }: SchemaSources = {}) {
    this.#folders = [
      ...(imports === undefined ? [] : [join(imports, 'schemas')]),
      PACKAGED,
      ...(withCatalog ? [CATALOG] : []),
    ];
    for (const crd of [...crds, ...xrds.flatMap((xrd) => [crdFromXrd(xrd), claimCrdFromXrd(xrd)])]) {
      if (crd) this.#crds.set(`${crd.spec.group} ${crd.spec.names.kind}`, crd);
    }
  }

  /** Undefined for an unknown kind, and for a version that is not served. */
  find(apiVersion: string, kind: string): KindSchema | undefined {
    const known = this.#kinds.start().next(kind).next(apiVersion);
    if (known.result === undefined) {
      const crd = this.crdOf(groupOf(apiVersion), kind);
      known.result = (crd && kindSchemasOf(crd).find((version) => version.apiVersion === apiVersion)) ?? null;
    }
    return known.result ?? undefined;
  }

  crdOf(group: string, kind: string): Crd | undefined {
    const key = `${group} ${kind}`;
    if (!this.#crds.has(key)) this.#crds.set(key, this.#read(group, kind));
    return this.#crds.get(key);
  }

  /** The group and kind of each CRD that was given, or has been sought. */
  kindsSeen(): string[][] {
    return Array.from(this.#crds.keys(), (key) => key.split(' '));
  }

  #read(group: string, kind: string): Crd | undefined {
    // Files are named after the plural. The likeliest are opened first, and nearly always only one.
    const stem = kind.toLowerCase().slice(0, -1);
    const rank = (name: string): number => (name.startsWith(stem) ? name.length : Number.MAX_SAFE_INTEGER);
    const suffix = group === '' ? '.json' : `.${group}.json`;
    for (const folder of this.#folders) {
      const names = this.#list(folder).filter((name) => name.slice(name.indexOf('.')) === suffix);
      for (const name of names.sort((a, b) => rank(a) - rank(b))) {
        const crd = readSchemaFile(join(folder, name));
        if (crd.spec.names.kind === kind) return crd;
      }
    }
    return undefined;
  }

  #list(folder: string): string[] {
    const names = this.#listings.get(folder) ?? (existsSync(folder) ? readdirSync(folder) : []);
    this.#listings.set(folder, names);
    return names;
  }
}

/** The first part that a CRD lacks, of those that every reader relies on. */
export function missingCrdPart(crd: unknown): string | undefined {
  const texts = ['spec.group', 'spec.names.kind', 'spec.names.plural', 'spec.versions.0.name'];
  const missing = texts.find((path) => typeof valueAt(crd, path.split('.')) !== 'string');
  const versions = valueAt(crd, ['spec', 'versions']);
  const areNamed = Array.isArray(versions) && versions.every((version) => valueAt(version, ['name']));
  return missing?.replace('.0', '[0]') ?? (areNamed ? undefined : 'name for each of spec.versions');
}

function readSchemaFile(file: string): Crd {
  const text = decodeText(readFileSync(file), file);
  return remembered(
    () => `schema ${text}`,
    () => parseSchemaFile(text, file),
  );
}

function parseSchemaFile(text: string, file: string): Crd {
  try {
    const crd: unknown = JSON.parse(text);
    const missing = missingCrdPart(crd);
    if (missing !== undefined) throw new Error(`it has no ${missing}`);
    return crd as Crd;
  } catch (error) {
    const message = `This generated schema cannot be read: ${messageOf(error)}.`;
    throw new InputError({ code: 'invalid-schema', file, message, fix: 'Run `airframe import` again.' });
  }
}

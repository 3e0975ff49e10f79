import { lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { GENERATED_MARK } from '../importer/generate/module.js';
import { RECORD_FILE } from '../importer/record.js';
import { decodeText, readFiles } from '../../core/manifests/index.js';
import { isJsonObject } from '../../core/model/json.js';
import { IMPORTS } from '../../core/project-paths.js';
import type { PackageManifest } from './shipped.js';

/** The folder that init writes into, and what is there already. */
export class Target {
  constructor(
    readonly path: string,
    /** As the user wrote it. */
    readonly shown: string,
  ) {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false) return;
    const fix = 'Name a folder, or one that is not there yet.';
    throw new InputError({ code: 'not-a-folder', file: shown, message: 'This is a file.', fix });
  }

  /** A broken link counts too: it is somebody's. */
  has(name: string): boolean {
    return lstatSync(join(this.path, name), { throwIfNoEntry: false }) !== undefined;
  }

  holds(name: string, text: string): boolean {
    return this.read(name) === text;
  }

  /** The importer writes its own files again when a group gains a kind. */
  acceptsImport(name: string, text: string): boolean {
    if (!this.has(name) || this.holds(name, text) || name === `${IMPORTS}/${RECORD_FILE}`) return true;
    return this.has(`${IMPORTS}/${RECORD_FILE}`) && this.read(name)?.startsWith(GENERATED_MARK) === true;
  }

  manifest(): PackageManifest {
    const value = this.has('package.json') ? readFiles(['package.json'], this.path)[0]?.value : undefined;
    if (isJsonObject(value)) return value;
    const fix = 'Name the top folder of a cdk8s project, or leave --add out to start one.';
    throw new InputError({ code: 'no-project', file: this.shown, message: 'There is no project to add to.', fix });
  }

  refuse(names: readonly string[], fix: string): void {
    if (names.length === 0) return;
    const message = 'Nothing was written, because init replaces no file.';
    throw new InputError({ code: 'file-exists', file: this.shown, message, found: names.join(', '), fix });
  }

  kept(name: string, fix: string): Finding {
    const message = 'This file was there already and was left as it is. It differs from the one that init writes.';
    return { code: 'file-kept', severity: 'warning', file: join(this.shown, name), message, fix };
  }

  read(name: string): string | undefined {
    const file = join(this.path, name);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    return decodeText(readFileSync(file), join(this.shown, name)).replaceAll('\r\n', '\n');
  }
}

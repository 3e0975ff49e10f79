import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { readFiles } from '../../core/manifests/index.js';
import { valueAt } from '../../core/model/json.js';
import { DEFAULT_DIST } from '../../core/project-paths.js';

const APP_CONFIG = 'cdk8s.yaml';

export interface AppConfig {
  readonly command: string;
  readonly output: string;
  /** Whether the file names validation plugins, which only `cdk8s synth` runs. */
  readonly hasValidations: boolean;
}

/** Why `check` does not run the app for this folder, if it does not. */
export function whyAppIsSkipped(cwd: string, dist: string): string | undefined {
  if (!existsSync(join(cwd, APP_CONFIG))) return `There is no ${APP_CONFIG}.`;
  const { output } = readAppConfig(cwd);
  return resolve(cwd, output) === resolve(cwd, dist) ? undefined : `The app writes ${output}, not ${dist}.`;
}

export function readAppConfig(cwd: string): AppConfig {
  if (!existsSync(join(cwd, APP_CONFIG))) {
    const fix = 'Run airframe synth at the top of a cdk8s project, or start one with airframe init DIR.';
    throw new InputError({ code: 'no-config', message: `There is no ${APP_CONFIG} in this folder.`, fix });
  }
  const [config] = readFiles([APP_CONFIG], cwd);
  const setting = (name: string, fallback: string | undefined, example: string): string => {
    const value = valueAt(config?.value, name.split('.')) ?? fallback;
    if (typeof value === 'string' && value.trim() !== '') return value;
    throw new InputError({
      code: 'invalid-config',
      ...(config?.locate(name.split('.')) ?? { file: APP_CONFIG }),
      field: name,
      message: `${name} must be text.`,
      found: value === undefined ? 'nothing' : JSON.stringify(value),
      fix: `Write ${name}: ${example}`,
    });
  };
  if (config && config.findings[0]) throw new InputError(config.findings[0]);
  if (setting('synthConfig.format', 'plain', 'plain') !== 'plain') {
    const message = 'airframe synth writes plain manifests, and the project asks for another format.';
    throw new InputError({
      code: 'invalid-config',
      file: APP_CONFIG,
      field: 'synthConfig.format',
      message,
      fix: 'Run cdk8s synth.',
    });
  }
  return {
    command: setting('app', undefined, 'node --import tsx products/main.ts'),
    output: setting('output', DEFAULT_DIST, DEFAULT_DIST),
    hasValidations: valueAt(config?.value, ['validations']) !== undefined,
  };
}

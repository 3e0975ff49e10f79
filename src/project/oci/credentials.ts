import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../core/host.js';
import { InputError } from '../../core/findings/errors.js';
import { decodeText } from '../../core/manifests/index.js';
import { isJsonObject, parseJson, valueAt, type Json } from '../../core/model/json.js';

export const DOCKER_HUB = 'registry-1.docker.io';
const DOCKER_HUB_LOGIN = 'https://index.docker.io/v1/';
const HELPER_TIMEOUT_MS = 30_000;

/** The Basic authorization that `docker login` stored for a host, in its file or with a credential helper. */
export function storedLogin(host: string, env: Host['env']): string | undefined {
  const home = env.HOME ?? env.USERPROFILE;
  const folder = env.DOCKER_CONFIG || (home && join(home, '.docker'));
  const file = folder && join(folder, 'config.json');
  if (!file || !existsSync(file)) return undefined;
  const config = parseJson(decodeText(readFileSync(file), file).trim() || '{}');
  // The parser's own message would quote the file, passwords and all.
  if (config === undefined) {
    throw new InputError({ code: 'invalid-login', file, message: 'This is not JSON.', fix: 'Correct or remove it.' });
  }

  const server = host === DOCKER_HUB ? DOCKER_HUB_LOGIN : host;
  const helper = valueAt(config, ['credHelpers', server]) ?? valueAt(config, ['credsStore']);
  const helped = typeof helper === 'string' && /^[\w.-]+$/.test(helper) ? askHelper(helper, server, env) : undefined;
  if (helped) return helped;

  const auths = valueAt(config, ['auths']);
  const entry = Object.entries(isJsonObject(auths) ? auths : {}).find(([key]) => hostOf(key) === hostOf(server))?.[1];
  const encoded = valueAt(entry, ['auth']);
  if (typeof encoded === 'string' && /^[\w+/=-]+$/.test(encoded)) return `Basic ${encoded}`;
  return basic(valueAt(entry, ['username']), valueAt(entry, ['password']));
}

function hostOf(server: string): string {
  return server.replace(/^https?:\/\//, '').replace(/\/.*/, '');
}

/** A helper that is missing, or knows no such host, leaves the pull anonymous. */
function askHelper(helper: string, server: string, env: Host['env']): string | undefined {
  const options = { input: server, env, encoding: 'utf8', timeout: HELPER_TIMEOUT_MS } as const;
  const { status, stdout } = spawnSync(`docker-credential-${helper}`, ['get'], options);
  const answer = status === 0 ? parseJson(stdout) : undefined;
  return basic(valueAt(answer, ['Username']), valueAt(answer, ['Secret']));
}

function basic(user: Json | undefined, password: Json | undefined): string | undefined {
  if (typeof user !== 'string' || typeof password !== 'string' || password === '') return undefined;
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

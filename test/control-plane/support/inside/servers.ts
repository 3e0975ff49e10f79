import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { program } from '../../../cluster/support/index.js';
import { TOOLS } from '../../../cluster/support/programs.js';
import type { Machine } from './machine.js';
import { Registry } from './registry.js';

/**
 * Stands in for the Git hosts and the registries that `dist/` names, so that it is used exactly as it is. The names
 * lead to loopback in the namespace's own hosts file. Returns the certificate, also in a folder with a file for each host.
 */
export async function serveHosts(machine: Machine, project: string): Promise<{ file: string; byHost: string }> {
  const dist = join(project, 'dist');
  const text = readdirSync(dist)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => readFileSync(join(dist, name), 'utf8'));
  const named = text.join('').matchAll(/^[ -]*(?:repoURL: https:\/\/|package: |prefix: )([a-z0-9-]+\.[a-z0-9.-]+)\//gm);
  const hosts = new Set(['git.example.org', ...Array.from(named, (match) => match[1]!)]);

  const [file, key, byHost] = ['hosts.crt', 'hosts.key', 'trusted'].map((name) => join(machine.folder, name)) as [
    string,
    string,
    string,
  ];
  const names = `subjectAltName=${[...hosts].map((host) => `DNS:${host}`).join(',')}`;
  const flags = '-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=airframe-test'.split(' ');
  execFileSync(program('openssl'), ['req', ...flags, '-addext', names, '-keyout', key, '-out', file], {
    stdio: 'pipe',
  });
  mkdirSync(byHost);
  for (const host of hosts) {
    machine.name(host);
    copyFileSync(file, join(byHost, host));
  }

  const record = readFileSync(join(TOOLS, '../imports/imports.json'), 'utf8');
  const versions = new Set([...text, record].join('').match(/(?<=:)v\d+\.\d+\.\d+/g));
  const registry = new Registry(project, [...versions]);
  const uploads = createServer((request, response) => void registry.answer(request, response));
  await once(uploads.listen(machine.paths.uploads), 'listening');
  const server = createTlsServer({ cert: readFileSync(file), key: readFileSync(key) }, (request, response) =>
    request.url!.startsWith('/v2/') ? registry.answer(request, response) : answerGit(machine, request, response),
  );
  await once(server.listen(443, '127.0.0.1'), 'listening');
  return { file, byHost };
}

/** The reading half of Git's smart HTTP protocol. */
function answerGit(machine: Machine, request: IncomingMessage, response: ServerResponse): void {
  const [, path = '', action] = /^(.*)\/(info\/refs|git-upload-pack)/.exec(request.url!) ?? [];
  const repository = machine.paths.repository(request.headers.host!, path);
  if (!action || !existsSync(repository)) return void response.writeHead(404).end();
  const lists = action === 'info/refs';
  const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(lists ? ['--advertise-refs'] : []), repository]);
  response.writeHead(200, { 'content-type': `application/x-git-upload-pack-${lists ? 'advertisement' : 'result'}` });
  if (lists) response.write('001e# service=git-upload-pack\n0000');
  const body = request.headers['content-encoding'] === 'gzip' ? request.pipe(createGunzip()) : request;
  body.pipe(git.stdin).on('error', () => response.destroy());
  git.stdout.pipe(response);
}

/** Lets a test call these functions by their names. */
export async function serveControl(machine: Machine, calls: Record<string, (argument: any) => unknown>): Promise<void> {
  const server = createServer(async (request, response) => {
    response.end(JSON.stringify((await calls[request.url!.slice(1)]!(await json(request))) ?? null));
  });
  await once(server.listen(machine.paths.control), 'listening');
}

// The reference OCI registry, twice over one store: open and plain to push to, and with TLS and tokens to pull from.
import { execFile, execFileSync } from 'node:child_process';
import { sign, X509Certificate } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseDocuments, readDist } from '../../../../src/core/manifests/index.js';
import { composed, composition, distFiles, xrd } from '../../../analysis/catalog/fixtures.js';
import {
  CONFIG,
  crd,
  filesOf,
  image,
  index,
  kindsOf,
  layer,
  moduleOf,
  object,
  packageYaml,
  recordOf,
  sha256,
  text,
  yaml,
} from '../../../project/importer/support.js';
import { airframe } from '../../../support/cli.js';
import { ROOT, scratch, writeFiles } from '../../../support/files.js';
import { type Daemon, eventually, freePorts, program, startDaemon } from '../../support/programs.js';

const folder = mkdtempSync(join(tmpdir(), 'airframe-registry-'));
const [certificate, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
const LOGIN = btoa('reader:correct horse');
const daemons: Daemon[] = [];
let tokenServer: Server | undefined;
let open: string, guarded: string, tokens: string;

/** A token that the registry checks for itself. Repositories under `private/` need the login. */
function token(query: URLSearchParams, authorization?: string): string {
  const [type, name = '', actions] = (query.get('scope') ?? '').split(':');
  const allowed = !name.startsWith('private/') || authorization === `Basic ${LOGIN}`;
  const now = Math.floor(Date.now() / 1000);
  const header = {
    alg: 'RS256',
    typ: 'JWT',
    x5c: [new X509Certificate(readFileSync(certificate)).raw.toString('base64')],
  };
  const claims = {
    iss: 'test',
    aud: query.get('service'),
    exp: now + 300,
    access: allowed ? [{ type, name, actions: actions?.split(',') }] : [],
  };
  const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${sign('sha256', Buffer.from(signed), readFileSync(key)).toString('base64url')}`;
}

async function startRegistry(name: string, port: number, http: object = {}, rest: object = {}) {
  const storage = { filesystem: { rootdirectory: join(folder, 'store') } };
  const config = { version: '0.1', storage, http: { addr: `127.0.0.1:${port}`, ...http }, ...rest };
  writeFiles(folder, { [`${name}/config.yml`]: yaml(config) });
  const daemon = startDaemon(program('docker-registry'), ['serve', 'config.yml'], join(folder, name));
  daemons.push(daemon);
  const listens = () =>
    new Promise<boolean>((done) => {
      daemon.assertRunning();
      const socket = connect(port, '127.0.0.1', () => done(Boolean(socket.destroy()))).on('error', () => done(false));
    });
  await eventually(listens, 'the registry');
  return `127.0.0.1:${port}`;
}

beforeAll(async () => {
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', certificate, ...subject];
  execFileSync(program('openssl'), request, { stdio: 'pipe' });
  const ports = await freePorts(3);
  tokens = `127.0.0.1:${ports[0]}`;
  tokenServer = createServer(
    { cert: readFileSync(certificate), key: readFileSync(key) },
    ({ url, headers }, response) => {
      const { pathname, searchParams } = new URL(url!, `https://${tokens}`);
      if (pathname === '/crds.yaml') response.end(yaml(crd('Widget')));
      else response.end(JSON.stringify({ token: token(searchParams, headers.authorization) }));
    },
  ).listen(ports[0], '127.0.0.1');
  const auth = {
    token: { realm: `https://${tokens}/token`, service: 'registry', issuer: 'test', rootcertbundle: certificate },
  };
  open = await startRegistry('open', ports[1]!);
  guarded = await startRegistry('guarded', ports[2]!, { tls: { certificate, key } }, { auth });
});

afterAll(async () => {
  tokenServer?.close();
  await Promise.all(daemons.map((daemon) => daemon.stop()));
  rmSync(folder, { recursive: true, force: true });
});

/** Pushes layers, then manifests; the last manifest gets the tag. */
async function push(repository: string, tag: string, layers: Buffer[], ...manifests: string[]) {
  const base = `http://${open}/v2/${repository}`;
  const put = async (url: string, body: string | Buffer, type: string) => {
    const response = await fetch(url, { method: 'PUT', body, headers: { 'content-type': type } });
    expect(response.status, await response.text()).toBe(201);
  };
  for (const blob of [CONFIG, ...layers]) {
    const { headers } = await fetch(`${base}/blobs/uploads/`, { method: 'POST' });
    await put(`${headers.get('location')}&digest=${sha256(blob)}`, blob, 'application/octet-stream');
  }
  for (const manifest of manifests) {
    const name = manifest === manifests.at(-1) ? tag : sha256(manifest);
    await put(`${base}/manifests/${name}`, manifest, JSON.parse(manifest).mediaType);
  }
  return sha256(manifests.at(-1)!);
}

async function pushPackage(repository: string, tag: string, ...crds: object[]) {
  const base = await layer({ 'package.yaml': packageYaml(...crds) });
  return push(repository, tag, [base], image([base], base));
}

/** In a process of its own, because Node reads extra certificates only at its start. */
function overTls(cwd: string, args: string[], start = ['import', '--output', join(cwd, 'imports')]) {
  const command = ['--import', 'tsx', 'src/cli/main.ts', ...start, ...args];
  const options = { cwd: ROOT, env: { PATH: process.env.PATH, HOME: cwd, NODE_EXTRA_CA_CERTS: certificate } };
  return new Promise<{ exitCode: unknown; stderr: string }>((done) =>
    execFile(process.execPath, command, options, (error, _, stderr) => done({ exitCode: error?.code ?? 0, stderr })),
  );
}

test('a multi-platform package, over TLS with an anonymous token', async () => {
  const amd = await layer({ 'package.yaml': packageYaml(crd('Widget')) });
  const arm = await layer({ 'package.yaml': packageYaml(crd('Wrong')) });
  const binary = await layer({ 'usr/local/bin/provider': 'ELF' });
  const images = { 'linux/arm64': image([binary, arm], arm), 'linux/amd64': image([binary, amd], amd) };
  const digest = await push('acme/provider', 'v1', [amd, arm, binary], ...Object.values(images), index(images));

  const [cwd, reference] = [scratch(), `${guarded}/acme/provider:v1`];
  expect(await overTls(cwd, [reference])).toEqual({ exitCode: 0, stderr: '' });
  expect(recordOf(cwd).sources).toEqual({ [reference]: { all: true, digest } });
  expect(moduleOf(cwd)).toContain(`package: '${reference}'`);
  expect(kindsOf(cwd)).toEqual(['widgets.example.org']);
});

test('a private package needs the stored login, which goes into no file', async () => {
  await pushPackage('private/provider', 'v1', crd('Widget'));
  const [cwd, reference] = [scratch(), `${guarded}/private/provider:v1`];
  expect(await overTls(cwd, [reference])).toEqual({
    exitCode: 2,
    stderr: expect.stringContaining(`docker login ${guarded}`),
  });
  writeFiles(cwd, { '.docker/config.json': JSON.stringify({ auths: { [guarded]: { auth: LOGIN } } }) });
  expect(await overTls(cwd, [reference])).toEqual({ exitCode: 0, stderr: '' });
  expect(JSON.stringify(filesOf(cwd, 'imports'))).not.toContain(LOGIN);
});

test('an https URL is imported; an unknown certificate is refused, with no fall back to plain HTTP', async () => {
  const cwd = scratch();
  for (const source of [`https://${tokens}/crds.yaml`, `${guarded}/acme/provider:v1`]) {
    const { stderr } = await airframe(['import', source], { cwd, env: { HOME: cwd } });
    expect(stderr).toMatch(/^https:.*self-signed certificate.*NODE_EXTRA_CA_CERTS/s);
  }
  expect((await overTls(cwd, [`https://${tokens}/crds.yaml`])).exitCode).toBe(0);
  expect(kindsOf(cwd)).toEqual(['widgets.example.org']);
});

test('an unmarked Docker image gives the package.yaml of its flattened file system, by digest too', async () => {
  const layers = [
    await layer({ 'package.yaml': packageYaml(crd('Old')) }),
    await layer({ './package.yaml': packageYaml(crd('New')) }),
    await layer({ 'etc/motd': 'hello' }),
  ];
  const docker = image(layers)
    .replace('oci.image.manifest.v1', 'docker.distribution.manifest.v2')
    .replace('oci.image.config.v1', 'docker.container.image.v1')
    .replaceAll('oci.image.layer.v1.tar+gzip', 'docker.image.rootfs.diff.tar.gzip');
  const digest = await push('acme/legacy', 'v1', layers, docker);
  const cwd = scratch();
  await airframe(['import', `${open}/acme/legacy@${digest}`], { cwd });
  expect(kindsOf(cwd)).toEqual(['news.example.org']);
  expect((await airframe(['import', `${open}/acme/legacy:v9`], { cwd })).stderr).toContain('manifest unknown');
});

test('an upgrade moves the chosen kinds together, and a repeat reports a tag that moved', async () => {
  const [cwd, at] = [scratch(), `${open}/acme/upgraded`];
  const run = (...args: string[]) => airframe(['import', ...args], { cwd });
  const coloured = crd('Widget', { spec: object({ colour: text }) });
  await pushPackage('acme/upgraded', 'v1', crd('Widget'), crd('Gadget'), crd('Unwanted'));
  const first = await pushPackage('acme/upgraded', 'v2', coloured, crd('Unwanted'));
  await run(`${at}:v1`, '--kinds', 'Widget,Gadget');
  expect(await run()).toMatchObject({ stderr: '', stdout: expect.stringContaining('no change') });

  expect((await run('--package', `${at}:v2`)).stderr).toMatch(/gadgets\.example\.org\n.*was removed/);
  expect(recordOf(cwd).sources).toEqual({ [`${at}:v2`]: { all: false, digest: first } });
  expect(kindsOf(cwd)).toEqual(['widgets.example.org']);
  expect(moduleOf(cwd)).toMatch(/upgraded:v2.*colour/s);

  await pushPackage('acme/upgraded', 'v2', crd('Widget'));
  expect((await run()).stderr).toContain(`import ${at}@${first}`);
});

const crossplane = (cwd: string, ...args: string[]) =>
  execFileSync(program('crossplane-cli'), args, { cwd, env: { HOME: cwd }, encoding: 'utf8', stdio: 'pipe' });

test("Crossplane's CLI reads a package file, builds the same objects again, and pushes it", async () => {
  const cwd = scratch();
  expect((await airframe(['package', '--output', join(cwd, 'platform.xpkg')])).exitCode).toBe(0);
  const extracted = (...source: string[]) => {
    crossplane(cwd, 'xpkg', 'extract', ...source, '--output', 'out.gz');
    return gunzipSync(readFileSync(join(cwd, 'out.gz'))).toString();
  };
  const stream = extracted('--from-xpkg', 'platform.xpkg');
  // Building parses every object with Crossplane's own types, and lints it as the package manager does.
  writeFiles(cwd, { 'source/crossplane.yaml': stream });
  crossplane(cwd, 'xpkg', 'build', '--package-root', 'source', '--package-file', 'again.xpkg');
  const specs = (text: string) =>
    parseDocuments(text, 'package.yaml').map(({ value }: any) => [value.kind, value.spec]);
  expect(specs(extracted('--from-xpkg', 'again.xpkg'))).toMatchObject(specs(stream));
  expect(specs(stream).map(([kind]) => kind)).toEqual(expect.arrayContaining(['Configuration', 'Composition']));

  crossplane(cwd, 'xpkg', 'push', '--package-files', 'platform.xpkg', `${open}/acme/by-cli:v1`);
  expect(extracted(`${open}/acme/by-cli:v1`)).toBe(stream);
  await airframe(['package', '--output', join(cwd, 'platform.xpkg'), '--push', `${open}/acme/by-us:v1`], {
    env: { HOME: cwd },
  });
  expect(extracted(`${open}/acme/by-us:v1`)).toBe(stream);
});

test('a package is pushed with the stored login, and its products are imported again', async () => {
  const [cwd, reference] = [scratch(), `${guarded}/private/platform:v1.0.0`];
  const pushAll = () => overTls(cwd, ['--push', reference], ['package', '--output', join(cwd, 'platform.xpkg')]);
  expect(await pushAll()).toEqual({ exitCode: 2, stderr: expect.stringContaining(`docker login ${guarded}`) });
  writeFiles(cwd, { '.docker/config.json': JSON.stringify({ auths: { [guarded]: { auth: LOGIN } } }) });
  expect((await pushAll()).exitCode).toBe(0);

  expect(await overTls(cwd, [reference])).toEqual({ exitCode: 0, stderr: '' });
  const { digest } = JSON.parse(
    (await airframe(['package', '--output', join(cwd, 'b.xpkg'), '--format', 'json'])).stdout,
  );
  expect(recordOf(cwd).sources).toEqual({ [reference]: { all: true, digest } });
  expect(kindsOf(cwd)).toEqual(
    readDist('dist', ROOT)
      .xrds.map(({ value }) => value.metadata.name)
      .sort(),
  );
  expect(moduleOf(cwd, 'platform.example.org')).toMatch(/class Database /);
  expect(moduleOf(cwd, 'platform.example.org')).not.toContain(`package: '${reference}'`);

  const database = composed('db', 'platform.example.org/v1alpha1', 'Database', 'a', '"spec":{}');
  writeFiles(cwd, distFiles(xrd({}), composition('one', database)));
  const outer = await airframe(['package', '--output', 'outer.xpkg', '--format', 'json'], { cwd });
  expect(JSON.parse(outer.stdout).dependencies).toContainEqual(
    expect.objectContaining({ kind: 'Configuration', package: `${guarded}/private/platform`, version: 'v1.0.0' }),
  );
});

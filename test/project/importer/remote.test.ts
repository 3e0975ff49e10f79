// What a well-behaved registry never does. test/cluster/project/importer/registry.test.ts uses a real one.
import { chmodSync, existsSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { send } from '../../../src/project/oci/http.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { crd, image, index, kindsOf, layer, packageYaml, recordOf, serve, sha256, yaml } from './support.js';

const good = await layer({ 'package.yaml': packageYaml(crd('Widget')) });

async function run(source: string, env: Record<string, string | undefined> = {}) {
  const cwd = scratch();
  const result = await airframe(['import', source], { cwd, env: { HOME: cwd, ...env } });
  expect(existsSync(join(cwd, 'imports'))).toBe(result.exitCode === 0);
  return { cwd, ...result };
}

describe('a URL', () => {
  test('is followed through redirects, recorded as given, and fetched again by a repeat', async () => {
    let content = yaml(crd('Widget'));
    const host = await serve(({ url }, response) =>
      url === '/latest' ? response.writeHead(302, { location: '/v1?signature=secret' }).end() : response.end(content),
    );
    const { cwd } = await run(`http://${host}/latest`);
    expect(Object.keys(recordOf(cwd).sources)).toEqual([`http://${host}/latest`]);
    content = yaml(crd('Gadget'));
    await airframe(['import'], { cwd });
    expect(kindsOf(cwd)).toEqual(['gadgets.example.org']);
  });

  const endless = (response: ServerResponse) => {
    const more = () => response.write(Buffer.alloc(1 << 22), (error) => error ?? more());
    more();
  };
  test.each<[string, (response: ServerResponse) => unknown, RegExp]>([
    ['not found', (response) => response.writeHead(404).end(), /status 404/],
    ['a web page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>'), /raw URL/],
    ['a loop', (response) => response.writeHead(307, { location: '/' }).end(), /more than 10 times/],
    ['a way out of HTTP', (response) => response.writeHead(302, { location: 'data:,a' }).end(), /not https/],
    ['declared too large', (response) => response.writeHead(200, { 'content-length': 2 ** 30 }).write('a'), /64 MiB/],
    ['endless', endless, /64 MiB/],
    ['cut short', (response) => response.write(yaml(crd('Widget')), () => response.destroy()), /download failed/],
  ])('that is %s is refused', async (_, respond, message) => {
    const host = await serve((_request, response) => respond(response));
    expect(await run(`http://${host}/`)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  });

  test('with a password is refused, without showing it', async () => {
    const { stderr } = await run(`http://me:hunter2@${await serve(() => undefined)}/a.yaml`);
    expect(stderr).toContain('user name or password');
    expect(stderr).not.toContain('hunter2');
  });

  test('in plain HTTP is only for this machine, and only from this machine', async () => {
    const fetch = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('No request is expected.'));
    onTestFinished(() => fetch.mockRestore());
    expect((await run('http://crds.invalid/a.yaml')).stderr).toContain('is not https');
    const from = new URL('https://crds.invalid/');
    await expect(send(new URL('http://127.0.0.1/'), { mostBytes: 1, from }, {})).rejects.toThrow(
      'crds.invalid leads here',
    );
    expect(fetch).not.toHaveBeenCalled();
  });

  test('that stays silent is given up', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const host = await serve(() => vi.advanceTimersByTime(30_000));
    expect((await run(`http://${host}/`)).stderr).toContain('the server sent nothing for 30 seconds');
  });
});

describe('a package', () => {
  type Hook = (request: IncomingMessage, response: ServerResponse) => unknown;

  /** Serves `top` as the tag v1 and all content by digest, unless `hook` answers first. */
  async function registry(top: string, contents: (string | Buffer)[], hook: Hook = () => undefined) {
    const host = await serve((request, response) => {
      if (hook(request, response)) return;
      const name = request.url!.split('/').at(-1);
      const content = name === 'v1' ? top : [top, ...contents].find((each) => sha256(each) === name);
      response.writeHead(content === undefined ? 404 : 200).end(content);
    });
    return { host, reference: `${host}/acme/provider:v1` };
  }

  test('is read from the marked layer alone', async () => {
    const unserved = await layer({ 'package.yaml': packageYaml(crd('Wrong')) });
    const { reference } = await registry(image([good, unserved], good), [good]);
    expect(kindsOf((await run(reference)).cwd)).toEqual(['widgets.example.org']);
  });

  test('may have an uncompressed layer, and no image for linux/amd64', async () => {
    const plain = gunzipSync(good);
    const manifest = image([plain]);
    const { reference } = await registry(index({ 'unknown/unknown': image([]), 'linux/arm64': manifest }), [
      manifest,
      plain,
    ]);
    expect(kindsOf((await run(`oci://${reference}`)).cwd)).toEqual(['widgets.example.org']);
  });

  test('whose content does not match its digest is refused', async () => {
    const manifest = image([good]);
    const cases: [string, Hook][] = [
      ['', ({ url }, response) => url!.includes('blobs') && response.end(Buffer.alloc(good.length))],
      ['', ({ url }, response) => url!.endsWith(sha256(manifest)) && response.end(`${manifest} `)],
      ['', (_, response) => void response.setHeader('docker-content-digest', sha256('other'))],
      [`@${sha256('other')}`, (_, response) => response.end(manifest)],
    ];
    for (const [pin, hook] of cases) {
      const { reference } = await registry(index({ 'linux/amd64': manifest }), [manifest, good], hook);
      expect((await run(reference + pin)).stderr).toContain('does not match its digest');
    }
  });

  test('that is damaged or too large is refused', async () => {
    const pack = tar.pack();
    pack.entry({ name: 'package.yaml', size: 2 ** 30 }).write('a');
    const huge = gzipSync((await pack[Symbol.asyncIterator]().next()).value);
    const [whiteout, other] = [await layer({ '.wh.package.yaml': '' }), await layer({ 'a/package.yaml': '' })];
    const [cut, zstd, noise] = [good.subarray(0, -20), Buffer.from('28b52ffd00', 'hex'), Buffer.alloc(2048, 'x')];
    const cases: [string, RegExp][] = [
      [image([other]), /no package\.yaml/],
      [image([good, whiteout]), /no package\.yaml/],
      [image([good, other], other), /no package\.yaml/],
      [image([good, other], good, other), /More than one layer/],
      [image([huge]), /larger than the limit of 64 MiB/],
      [image([cut]), /cannot be unpacked/],
      [image([noise]), /cannot be unpacked/],
      [image([zstd]), /zstd/],
      [image([good]).replace(`"size":${good.length}`, `"size":${2 ** 40}`), /at most 512 MiB/],
      [image([good]).replace(`"size":${good.length}`, '"size":10'), /limit of 10 bytes/],
      [image([good]).replace(sha256(good), '../../other'), /cannot be checked/],
      [index({}), /no image/],
      ['<html>', /no image/],
    ];
    for (const [manifest, message] of cases) {
      const { reference } = await registry(manifest, [good, huge, whiteout, other, cut, zstd, noise]);
      expect(await run(reference)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    }
  });

  /** Lets requests with the token through, and hands that out to anyone. */
  const guarded =
    (next: Hook = () => undefined, logins: unknown[] = []): Hook =>
    (request, response) => {
      const { authorization, host } = request.headers;
      if (request.url!.startsWith('/token')) return logins.push(authorization) && response.end('{"access_token":"t"}');
      if (authorization === 'Bearer t') return next(request, response);
      return response.writeHead(401, { 'www-authenticate': `Bearer realm="http://${host}/token",service="s"` }).end();
    };

  test("does not show its token to the store that a blob's redirect leads to", async () => {
    const seen: unknown[] = [];
    const store = await serve(({ headers }, response) => seen.push(headers.authorization) && response.end(good));
    const redirect: Hook = ({ url }, response) =>
      url!.includes('blobs') && response.writeHead(307, { location: `http://${store}/signed` }).end();
    const { reference } = await registry(image([good]), [], guarded(redirect));
    expect((await run(reference)).exitCode).toBe(0);
    expect(seen).toEqual([undefined]);
  });

  test("behind a gateway is pulled without the gateway's login", async () => {
    const logins: unknown[] = [];
    const { host } = await registry(image([good]), [good], guarded(undefined, logins));
    const gateway = await serve(({ url }, response) =>
      response.writeHead(307, { location: `http://${host}${url}` }).end(),
    );
    const DOCKER_CONFIG = scratch({ 'config.json': JSON.stringify({ auths: { [gateway]: { auth: btoa('a:b') } } }) });
    expect((await run(`${gateway}/acme/provider:v1`, { DOCKER_CONFIG })).exitCode).toBe(0);
    expect(logins).toEqual([undefined]);
  });

  test('behind Basic authentication takes the login of a credential helper', async () => {
    const { host, reference } = await registry(
      image([good]),
      [good],
      ({ headers }, response) =>
        headers.authorization !== `Basic ${btoa('me:pw')}` &&
        response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    );
    expect((await run(reference)).stderr).toContain(`docker login ${host}`);
    const folder = scratch({
      'config.json': JSON.stringify({ credHelpers: { [host]: 'test' } }),
      'docker-credential-test': `#!/bin/sh\nread -r host\n[ "$host" = ${host} ] && echo '{"Username":"me","Secret":"pw"}'`,
    });
    chmodSync(join(folder, 'docker-credential-test'), 0o755);
    expect((await run(reference, { DOCKER_CONFIG: folder, PATH: folder })).exitCode).toBe(0);
  });
});

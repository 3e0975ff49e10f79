import dns from 'node:dns';
import { createServer, type AddressInfo } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { requestedWait } from '../../../src/project/oci/http.js';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { crd, serve, yaml } from './support.js';

const run = (source: string, env = {}) => airframe(['import', source], { cwd: scratch(), env });

describe('a busy server', () => {
  /** Answers with each status and Retry-After in turn, and then with a CRD. */
  async function busy(...answers: [number, string][]) {
    const times: number[] = [];
    const host = await serve((_, response) => {
      const [status = 200, wait = ''] = answers[times.push(performance.now()) - 1] ?? [];
      response.writeHead(status, { 'retry-after': wait }).end(yaml(crd('Widget')));
    });
    return { times, ...(await run(`http://${host}/`)) };
  }

  test('is asked again, no sooner than it wants', async () => {
    const { exitCode, times } = await busy([429, '1'], [503, '0']);
    expect([exitCode, times.length]).toEqual([0, 3]);
    expect(times[1]! - times[0]!).toBeGreaterThan(990);
  });

  test.each<[string, [number, string][], number, string]>([
    ['stays busy', Array.from({ length: 9 }, () => [503, '0']), 4, 'status 503'],
    ['wants an hour', [[429, '3600']], 1, 'asks to wait 3600 seconds'],
    ['fails in another way', [[500, '0']], 1, 'status 500'],
  ])('is given up if it %s', async (_, answers, requests, message) => {
    const { exitCode, stderr, times } = await busy(...answers);
    expect([exitCode, times.length, stderr]).toEqual([2, requests, expect.stringContaining(message)]);
  });

  test.each([
    ['7', 7000],
    ['Wed, 21 Oct 2015 07:28:30 GMT', 30_000],
    ['Wed, 21 Oct 2015 07:00:00 GMT', 0],
    ['-1', undefined],
    ['Soon', undefined],
  ])('that says Retry-After: %s means %s ms', (value, wait) => {
    expect(requestedWait(new Headers({ 'retry-after': value, date: 'Wed, 21 Oct 2015 07:28:00 GMT' }))).toBe(wait);
  });
});

describe('a proxy', () => {
  /** A server on loopback that notes what it is sent first, and refuses it. */
  async function listener() {
    const received: string[] = [];
    const server = createServer((socket) =>
      socket
        .on('error', () => undefined)
        .once('data', (data) => {
          received.push(data.toString('latin1'));
          socket.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n');
        }),
    );
    await new Promise<void>((done) => server.listen(0, '127.0.0.1', done));
    onTestFinished(() => void server.close());
    return { received, port: (server.address() as AddressInfo).port };
  }

  /** Every name resolves to loopback, so that no request leaves this test. */
  async function network() {
    const [proxy, origin] = [await listener(), await listener()];
    const lookup = vi
      .spyOn(dns, 'lookup')
      .mockImplementation(((_name, options, done) =>
        options.all ? done(null, [{ address: '127.0.0.1', family: 4 }]) : done(null, '127.0.0.1', 4)) as never);
    onTestFinished(() => lookup.mockRestore());
    return { proxy, origin, host: `crds.example.test:${origin.port}` };
  }

  test.each(['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY'])('in %s carries URLs and packages', async (variable) => {
    const { proxy, origin, host } = await network();
    for (const source of [`https://${host}/a.yaml`, `${host}/acme/provider:v1`]) {
      const { stderr } = await run(source, { [variable]: `me:hunter2@127.0.0.1:${proxy.port}` });
      expect(stderr).toMatch(new RegExp(`403[^]*the proxy in ${variable}`));
      expect(stderr).not.toContain('hunter2');
      expect(proxy.received.pop()).toMatch(new RegExp(`^CONNECT ${host} [^]*Basic ${btoa('me:hunter2')}`));
    }
    expect(origin.received).toEqual([]);
  });

  test('is left out for a host in NO_PROXY, and for loopback', async () => {
    const local = await serve((_, response) => response.end(yaml(crd('Widget'))));
    const { proxy, origin, host } = await network();
    const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.port}`, NO_PROXY: 'other.test, .example.test' };
    await run(`https://${host}/a.yaml`, env);
    expect(await run(`http://${local}/`, env)).toMatchObject({ exitCode: 0 });
    expect([proxy.received.length, origin.received.length]).toEqual([0, 1]);
  });

  test('that does not speak HTTP is refused', async () => {
    const { proxy, host } = await network();
    expect(await run(`https://${host}/`, { HTTPS_PROXY: `socks5://127.0.0.1:${proxy.port}` })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('HTTPS_PROXY is not the address of an HTTP proxy'),
    });
  });
});

// test/cluster/simulator/running-function.test.ts does the same with a real function.
import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { printYaml } from '../../src/core/manifests/index.js';
import { RemoteFunction } from '../../src/simulator/functions/remote/client.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { composition, doc, request, step, xrd } from './support.js';

const servers: Worker[] = [];
let address: string;

async function serve(version: string) {
  const server = new Worker(join(import.meta.dirname, 'fixtures/function-server.cjs'), {
    workerData: version,
    execArgv: [],
  });
  servers.push(server);
  return `127.0.0.1:${(await once(server, 'message'))[0]}`;
}

beforeAll(async () => void (address = await serve('v1')));
afterAll(() => Promise.all(servers.map((server) => server.terminate())));

function platform(word: string, version = 'v1.0.0') {
  const input = { apiVersion: 'words.example.org/v1', kind: 'Input', word: `answer:${word};` };
  const spec = { package: `registry.example.org/function-words:${version}` };
  const installed = {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name: 'function-words' },
    spec,
  };
  return printYaml([
    xrd({}, 'App', {}),
    composition([{ step: 'say', functionRef: { name: 'function-words' }, input }]),
    installed,
  ]);
}

async function run(args: string[], head: string, { base = head, flag = `function-words=${address}` } = {}) {
  const cwd = scratch({ 'dist/app.yaml': head, 'base/dist/app.yaml': base, 'request.yaml': printYaml([request()]) });
  const { stdout, stderr, exitCode } = await airframe([...args, '--function', flag], { cwd });
  return { exitCode, stdout, text: stdout + stderr };
}

const RENDER = ['render', 'request.yaml'];
const [DIFF, CHECK] = [
  ['diff', '--base', 'base'],
  ['check', '--base', 'base'],
];

describe('render --function', () => {
  it("takes the function's name or the step's", async () => {
    for (const name of ['function-words', 'say']) {
      const result = await run(RENDER, platform('hello'), { flag: `${name}=${address}` });
      expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('word: hello') });
    }
  });

  it('calls a function that serves only v1beta1', async () => {
    const flag = `function-words=${await serve('v1beta1')}`;
    expect((await run(RENDER, platform('hello'), { flag })).stdout).toContain('word: hello');
  });

  it("shows warnings and conditions, but none that is Crossplane's own", async () => {
    const { stdout, exitCode } = await run([...RENDER, '--format', 'json'], platform('remarks'));
    const { findings, request: after } = JSON.parse(stdout);
    expect(exitCode).toBe(0);
    expect(findings).toMatchObject([{ code: 'function-warning', message: 'Step "say" warns: nearly full' }]);
    expect(after.status.conditions.map((it: any) => `${it.type} ${it.status}`)).toEqual([
      'Synced True',
      'Ready True',
      'Quota False',
    ]);
  });

  it.each([
    ['fatal', 'returned a fatal result: no quota'],
    ['error', 'INTERNAL: it broke'],
    ['schemas', 'asks for the schemas bucket'],
  ])('fails the request for the answer %s', async (word, message) => {
    expect(await run(RENDER, platform(word))).toMatchObject({
      exitCode: 1,
      stdout: '',
      text: expect.stringContaining(message),
    });
  });

  it.each(['function-words', '=localhost:1', 'a=localhost', 'a=:9443', 'a=localhost:70000', 'a=http://localhost:1'])(
    'refuses %s',
    async (flag) => {
      expect(await run(RENDER, platform('hello'), { flag })).toMatchObject({
        exitCode: 2,
        text: expect.stringContaining('Expected NAME=HOST:PORT'),
      });
    },
  );

  it('refuses two addresses for one function', async () => {
    const result = await run([...RENDER, '--function', 'say=unix:/nowhere'], platform('hello'));
    expect(result).toMatchObject({ exitCode: 2, text: expect.stringContaining('two addresses') });
  });
});

describe.each([[RENDER], [['verify']], [DIFF], [CHECK]])('%j', (args) => {
  it('refuses a name that no step uses', async () => {
    const result = await run(args, platform('hello'), { flag: `function-word=${address}` });
    expect(result).toMatchObject({ exitCode: 2, text: expect.stringContaining('Did you mean "function-words"?') });
  });

  it('stops if the function is down', async () => {
    const flag = `function-words=unix:${join(scratch(), 'socket')}`;
    const result = await run(args, platform('hello'), { base: platform('bye'), flag });
    expect(result).toMatchObject({ exitCode: 2, text: expect.stringContaining('did not answer for step "say"') });
  });
});

describe('a comparison with a running function', () => {
  it('shows what a change to its input does', async () => {
    expect((await run(DIFF, platform('hello'), { base: platform('bye') })).stdout).toContain('data.word bye → hello');
  });

  it.each(['v1.0.0', 'v1.1.0'])(
    'never says "No effect", also where the package goes from v1.0.0 to %s',
    async (version) => {
      const { text } = await run(DIFF, platform('hello', version), { base: platform('hello') });
      expect(text).toContain('A change to function-words itself would not show.');
      expect(text).not.toContain('No effect');
    },
  );

  it('does not let check skip a variant whose Function gets the package of another function', async () => {
    const installed = (name: string) => ({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'Function',
      metadata: { name: 'function-go-templating' },
      spec: { package: `registry.example.org/${name}:v1` },
    });
    const side = (name: string) => printYaml([xrd({}, 'App', {}), composition([step(doc('a'))]), installed(name)]);
    const cwd = scratch({
      'base/dist/app.yaml': side('function-go-templating'),
      'dist/app.yaml': side('function-kcl'),
    });
    const { skipped, findings } = JSON.parse((await airframe([...CHECK, '--format', 'json'], { cwd })).stdout);
    expect(skipped).toEqual([]);
    expect(findings).toContainEqual(expect.objectContaining({ step: 'verify', code: 'unsupported-step' }));
  });

  it('does not let check skip the variant, since the code of the function may have changed', async () => {
    const { stdout } = await run([...CHECK, '--format', 'json'], platform('hello'));
    expect(JSON.parse(stdout)).toMatchObject({ skipped: [], verified: [{ variant: 'app', failed: false }] });
  });
});

it('a function that hangs is waited for once', () => {
  const remote = new RemoteFunction(address, 200);
  onTestFinished(() => remote.close());
  for (const tag of ['answer:never;', 'answer:hello;'])
    expect(() => remote.run({ meta: { tag } })).toThrow('it took more than 0.2 seconds');
});

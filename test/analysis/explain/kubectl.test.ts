// A script stands in for kubectl, to see how it is called and to make it fail. test/control-plane runs the real one.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';
import { liveGadget, READY } from './dumps.js';
import { queue } from './gadget.js';

const KINDS = `gadgets   gad   explain.example.org/v1   true   Gadget   get,list   composite
gadgets         aaa.example.org/v1   true   Gadget   get,list   crossplane,managed
queues          sqs.aws.m.upbound.io/v1beta1   true   Queue   get,list   crossplane,managed`;

async function withKubectl(script: string | undefined, args: string[]) {
  const [request] = liveGadget(READY, { jobs: queue('--server=$(elsewhere)') });
  const cwd = scratch({ kinds: KINDS, 'request.json': JSON.stringify(request) });
  const bin = scratch(
    script ? { kubectl: `#!/bin/sh\nPATH=/usr/bin:/bin\nprintf '%s\\n' "$@" >> args\ninput=$(cat)\n${script}` } : {},
  );
  if (script) chmodSync(join(bin, 'kubectl'), 0o755);
  const result = await airframe(['explain', ...args], { cwd, env: { PATH: bin } });
  return { ...result, args: existsSync(join(cwd, 'args')) ? readFileSync(join(cwd, 'args'), 'utf8').split('\n') : [] };
}

const answering = (otherwise: string) =>
  `case "$1 $input" in api-resources*) cat kinds ;; *explain.example.org*) cat request.json ;; *) ${otherwise} ;; esac`;

it("only reads, and makes no flag or shell word of anyone's text", async () => {
  const { args, exitCode, stdout } = await withKubectl(answering('true'), ['gad/one', '--context', 'a b; --all']);
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('does not exist, although the request lists it')]);
  expect(new Set(args)).toEqual(
    new Set([
      'api-resources',
      '--output=wide',
      '--no-headers',
      'get',
      '--filename=-',
      '--ignore-not-found',
      '--output=json',
      '--context=a b; --all',
      '',
    ]),
  );
});

it.each([
  ['Error from server (Forbidden): no', 'You may not get queues.sqs.aws.m.upbound.io in team.'],
  ['error: connection reset', '| error: connection reset'],
])('does not take "%s" for absence', async (error, said) => {
  const { stdout } = await withKubectl(answering(`echo '${error}' >&2; exit 1`), ['gadget/one']);
  expect(stdout).toContain(said);
  expect(stdout).toMatch(/Queue\/\S+ +not read/);
});

it.each([
  [undefined, 'not on the PATH'],
  ["echo 'E1231 noise' >&2; echo 'The connection was refused' >&2; exit 1", 'found: The connection was refused\n'],
  ['if [ $1 = get ]; then echo Please log in; else cat kinds; fi', 'other than JSON'],
])('exits with 2 if the cluster cannot be read (%#)', async (script, said) => {
  expect(await withKubectl(script, ['gadget/one'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(said),
  });
});

it.each([
  ['gadget'],
  ['gadget/one/two'],
  ['gadget/--all'],
  ['gadget,secrets/one'],
  ['gadget/one', '--namespace=--all-namespaces'],
  ['gadget/one', '--context='],
  ['gadget/one', '--from=kinds', '--context=a'],
])('refuses %s %s before it calls kubectl', async (...args) => {
  expect(await withKubectl('exit 1', args)).toMatchObject({ exitCode: 2, args: [] });
});

import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { code, fenced, text } from '../../src/analysis/shared/markdown.js';
import { withPrintableOutput } from '../../src/cli/print/output.js';
import { printYaml } from '../../src/core/manifests/index.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';

const CHARACTERS = ['\u202e', '\u2066', '\u200f', '\u061c', '\u001b', '\u009b', '\u0008', '\u007f', '\r'];
const TEXT = `a${CHARACTERS.join('x')}z`;
const rawIn = (output: string) => CHARACTERS.filter((character) => output.includes(character));

describe.each(['text', 'json', 'github'])('as %s', (format) => {
  it('no such character of a request reaches a stream', async () => {
    const request = { apiVersion: 'platform.example.org/v1alpha1', kind: 'Database', metadata: { name: TEXT } };
    const stdin = printYaml([{ ...request, spec: { [TEXT]: TEXT } }]);
    const { stdout, stderr, exitCode } = await airframe(['validate', '-', '--format', format], { stdin });
    expect([exitCode, rawIn(stdout + stderr)]).toEqual([1, []]);
    expect(stdout).toContain('u202e');
  });

  it("nor one of a file's name, or of what the app prints", async () => {
    const app = `const fs = require('node:fs'), out = process.env.CDK8S_OUTDIR, text = ${JSON.stringify(TEXT)};
      console.log(text); fs.mkdirSync(out); fs.writeFileSync(out + '/' + text, '');`;
    const cwd = scratch({ 'cdk8s.yaml': 'app: node app.cjs', 'app.cjs': app });
    const { stdout, stderr, exitCode } = await airframe(['synth', '--format', format], { cwd });
    expect([exitCode, rawIn(stdout + stderr)]).toEqual([0, []]);
    if (format === 'json') expect(JSON.parse(stdout).files[0].file).toBe(`dist/${TEXT}`);
  });
});

it('YAML escapes them, and keeps its values', () => {
  const value = { 'key\u202e': 'plain\u202e', block: 'one\u2066\ntwo\n', all: TEXT };
  expect([rawIn(printYaml([value])), parse(printYaml([value]))]).toEqual([[], value]);
});

it('Markdown escapes them in text, in code and in a fence', () => {
  expect([text(TEXT), code(TEXT), fenced('yaml', TEXT)].flatMap(rawIn)).toEqual([]);
});

it('a terminal gets our colours and the progress line, and no other sequence', () => {
  let written = '';
  const stream = () => ({ isTTY: true, write: (part: string) => (written += part) });
  const io = withPrintableOutput({
    cwd: '/',
    env: {},
    stdin: undefined as never,
    stdout: stream(),
    stderr: stream(),
    exitCode: 0,
  });
  io.stderr.write('\r\u001B[K\u001B[31mred\u001B[39m\u001B[8m\r\u001B[K');
  expect(written).toBe('\r\u001B[K\u001B[31mred\u001B[39m\\u001b[8m\\u000d\\u001b[K');
});

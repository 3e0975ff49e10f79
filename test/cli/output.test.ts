import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { formatTable, printFindings, withProgress } from '../../src/cli/print/output.js';
import type { Finding } from '../../src/core/findings/finding.js';

const FINDING: Finding = {
  code: 'bad',
  severity: 'error',
  message: '100% wrong\n::warning::x',
  file: 'a,b:c.yaml',
  line: 3,
};

function terminal(isTTY: boolean, env = {}) {
  const stream = { isTTY, text: '', write: (text: string) => (stream.text += text) };
  return { cwd: '/', env, stdin: undefined as never, stdout: stream, stderr: stream, exitCode: 0 };
}

describe('findings', () => {
  it.each([
    [true, {}, true],
    [false, {}, false],
    [true, { NO_COLOR: '1' }, false],
    [false, { FORCE_COLOR: '1' }, true],
  ])('on a terminal (%s) with %j are coloured: %s', (isTTY, env, coloured) => {
    const io = terminal(isTTY, env);
    printFindings(io, 'text', [FINDING]);
    expect([io.stdout.text.includes('\u001B['), io.exitCode]).toEqual([coloured, 1]);
  });

  it('for GitHub are one escaped line each, and no summary can pass for a command', () => {
    const io = terminal(false);
    printFindings(io, 'github', [{ ...FINDING, severity: 'warning' }], { summary: '::error::x' });
    expect(io.stdout.text).toBe(
      '::warning file=a%2Cb%3Ac.yaml,line=3,title=bad::100%25 wrong%0A  ::warning::x\n: :error::x\n',
    );
    expect(io.exitCode).toBe(0);
  });

  it('as JSON are one value', () => {
    const io = terminal(true);
    printFindings(io, 'json', [FINDING], { summary: 'text', json: { checked: 1 } });
    expect(JSON.parse(io.stdout.text)).toEqual({ findings: [FINDING], checked: 1 });
  });
});

it('a table aligns coloured cells', () => {
  expect(
    formatTable([
      ['\u001B[1ma\u001B[22m', 'b'],
      ['long', 'c'],
    ]),
  ).toBe('\u001B[1ma\u001B[22m     b\nlong  c');
});

it.each([
  [true, '\r\u001B[Kat 2000\r\u001B[Kat 6000\r\u001B[K'],
  [false, 'at 6000\n'],
])('progress on a terminal (%s) starts only in a long run', async (isTTY, expected) => {
  const io = terminal(isTTY);
  vi.setSystemTime(0);
  onTestFinished(() => void vi.useRealTimers());
  await withProgress(io, async (onProgress) => {
    for (const now of [500, 2000, 2010, 6000]) {
      vi.setSystemTime(now);
      onProgress(`at ${now}`);
    }
  });
  expect(io.stderr.text).toBe(expected);
});

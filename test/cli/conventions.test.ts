import { Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { printFindings } from '../../src/cli/print/output.js';
import { createProgram } from '../../src/cli/program.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';

function host(cwd = '/') {
  const stream = () => ({
    text: '',
    write(text: string) {
      this.text += text;
    },
  });
  return { cwd, env: {}, stdin: undefined as never, stdout: stream(), stderr: stream(), exitCode: 0 };
}

/** The value that a command gives to one of its flags. */
function parse(cwd: string, name: string, flag: string, values: string[]) {
  const command = createProgram(host(cwd)).commands.find((each) => each.name() === name)!;
  const option = command.options.find(({ long }) => long === flag)!;
  const args = values.flatMap((value) => [flag, value]);
  return new Command().addOption(option).parse(args, { from: 'user' }).opts()[option.attributeName()];
}

describe.each(createProgram(host()).commands.map((command) => [command.name(), command] as const))(
  '%s',
  (name, command) => {
    it('has help in the common style', async () => {
      expect(command.summary()).toMatch(/^[A-Z].*\.$/);
      expect(command.options.filter(({ description }) => /^[A-Z][a-z]|\.$/.test(description))).toEqual([]);
      expect((await airframe([name, '--help'])).stdout).toMatch(
        new RegExp(`\nExit codes:\n.*\nExamples:\n {2}airframe ${name}`, 's'),
      );
    });

    it.each([
      ['--nonsense', '--format', 'json'],
      ['--format=json', '--nonsense'],
    ])('reports %s %s as one JSON value', async (...args) => {
      const { stdout, exitCode } = await airframe([name, ...args]);
      expect(JSON.parse(stdout)).toMatchObject({ findings: [{ code: 'wrong-usage', severity: 'error' }] });
      expect(exitCode).toBe(2);
    });

    // A flag takes a list where its placeholder is a plural, or where repeating it keeps both values.
    it('takes commas and repetition in every list', () => {
      const cwd = scratch({ a: '', b: '', c: '' });
      for (const { long, flags, parseArg, variadic, argChoices } of command.options) {
        if (argChoices || !(variadic || flags.endsWith('s>') || parseArg?.length === 2)) continue;
        const isAddress = flags.endsWith('<name=host:port>');
        const [a, b, c] = ['a', 'b', 'c'].map((it) => (isAddress ? `${it}=localhost:1` : it));
        const expected = ['a', 'b', 'c'].map((it) => (isAddress ? { name: it, address: 'localhost:1' } : it));
        expect([long, parse(cwd, name, long!, [`${a},${b}`, c!])]).toEqual([long, expected]);
      }
    });
  },
);

it('a comma stays in a path that has one', () => {
  const cwd = scratch({ 'a,b/crd.yaml': '', a: '', b: '' });
  expect(parse(cwd, 'verify', '--crds', ['a,b'])).toEqual(['a,b']);
  // It may exist in the base only.
  expect(parse(cwd, 'diff', '--requests', ['x,y'])).toEqual(['x,y']);
  expect(parse(cwd, 'verify', '--policies', ['a,missing'])).toEqual(['a', 'missing']);
  expect(parse(cwd, 'verify', '--function', ['f=unix:/a,b/socket'])).toEqual([
    { name: 'f', address: 'unix:/a,b/socket' },
  ]);
});

it('a mistake before --format is still reported as JSON', async () => {
  const { stdout } = await airframe(['verify', '--max-cases', 'many', '--format', 'json']);
  expect(JSON.parse(stdout).findings[0].message).toContain("argument 'many' is invalid");
});

it('as text, warnings go to stderr and errors to stdout', () => {
  const io = host();
  const findings = (['warning', 'error'] as const).map((severity) => ({ code: 'x', severity, message: severity }));
  printFindings(io, 'text', findings, { summary: 'Done.' });
  expect([io.stdout.text, io.stderr.text]).toEqual(['error\n\nDone.\n', 'warning: warning\n']);
});

it('init lists its files as JSON', async () => {
  const args = ['init', 'new', '--clouds', 'gcp', '--from', 'https://example.org/airframe.git', '--format', 'json'];
  const { stdout } = await airframe(args, { cwd: scratch() });
  expect(JSON.parse(stdout).added).toContain('cdk8s.yaml');
});

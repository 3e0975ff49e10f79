import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse } from 'yaml';
import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';

const workflow = parse(readFileSync(join(ROOT, 'templates/.github/workflows/airframe.yml'), 'utf8'));
const { check, comment } = workflow.jobs;
const scripts = (job): string[] => job.steps.flatMap(({ run }) => run ?? []);

/** A runner on which `program` is the given shell script. */
function runner(program: string, script: string, files = {}) {
  const cwd = scratch({ [`bin/${program}`]: `#!/bin/sh\necho "$@" >> calls\n${script}\n`, ...files });
  chmodSync(join(cwd, 'bin', program), 0o755);
  const env = {
    PATH: join(cwd, 'bin') + delimiter + process.env.PATH,
    RUNNER_TEMP: cwd,
    GITHUB_STEP_SUMMARY: join(cwd, 'summary'),
    GITHUB_SHA: 'head',
    GITHUB_REPOSITORY: 'org/repo',
    PULL_REQUEST: '7',
    BASE: 'base',
    REQUESTS: check.env.REQUESTS,
  };
  return {
    cwd,
    run: (step: string) => spawnSync('bash', ['-eo', 'pipefail', '-c', step], { cwd, env }).status,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
  };
}

describe("the users' workflow", () => {
  it("gives a pull request's code no write token, no secret and no way into a script", () => {
    expect(workflow.on).toBe('pull_request');
    expect(check.permissions).toEqual({ contents: 'read' });
    expect(check.steps[0].with['persist-credentials']).toBe(false);
    expect(JSON.stringify(workflow)).not.toContain('secrets.');
    expect(comment.steps.flatMap(({ uses }) => uses ?? [])).toEqual(['actions/download-artifact@v4']);
    expect([...scripts(check), ...scripts(comment)].join()).not.toContain('${{');
  });

  it('uses only flags that the commands have', async () => {
    const calls = [
      ...scripts(check)
        .join('\n')
        .matchAll(/airframe ([^>;]+)/g),
    ].map((match) => match[1]!.trim());
    expect(calls).toHaveLength(8);
    const cwd = scratch();
    for (const call of calls) {
      const { exitCode, stderr } = await airframe(call.split(' '), { cwd });
      expect(exitCode, call).toBe(2);
      expect(stderr, call).not.toContain('--help for usage');
    }
  });

  it.each([0, 1])('passes on exit code %i of each command, and keeps the evidence', (exitCode) => {
    const { cwd, run, read } = runner('npx', `echo "output of $4"; exit ${exitCode}`);
    cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
    expect(scripts(check).slice(1).map(run)).toEqual([exitCode, exitCode, exitCode, exitCode, 0]);
    for (const command of ['synth', 'verify', 'validate', 'diff']) {
      expect(read(`evidence/${command}.json`)).toBe(`output of ${command}\n`);
    }
    expect(read('summary')).toBe('output of diff\n');
    const digest = createHash('sha256').update(read('evidence/dist.sha256')).digest('hex');
    expect(JSON.parse(read('evidence/subject.json'))).toEqual({
      commit: 'head',
      base: 'base',
      dist: `sha256:${digest}`,
    });
    expect(String(execFileSync('sha256sum', ['--check', 'evidence/dist.sha256'], { cwd }))).toContain(
      'authority.k8s.yaml: OK',
    );
  });

  it.each([
    ['', 'POST repos/org/repo/issues/7/comments'],
    ['42', 'PATCH repos/org/repo/issues/comments/42'],
  ])('keeps one comment', (existing, call) => {
    const diff = '$(touch run) `x`\n';
    const { run, read } = runner('gh', `[ "$2" != --paginate ] || printf '%s' '${existing}'`, {
      'evidence/diff.md': diff,
    });
    expect(scripts(comment).map(run)).toEqual([0]);
    expect(read('calls')).toContain(`${call} --field body=@comment.md`);
    expect(read('comment.md')).toBe(`<!-- airframe diff -->\n${diff}`);
  });
});

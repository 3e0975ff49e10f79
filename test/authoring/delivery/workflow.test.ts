import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { parse } from 'yaml';
import { describe, expect, it } from 'vitest';
import { git } from '../../analysis/diff/support.js';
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
  };
  return {
    cwd,
    run: (step: string) => spawnSync('bash', ['-eo', 'pipefail', '-c', step], { cwd, env }).status,
    read: (name: string) => readFileSync(join(cwd, name), 'utf8'),
  };
}

/** Checks out a merge of a branch that left main before main's last commit, and returns that commit. */
function mergePullRequest(cwd: string): string {
  const commit = (message: string) => git(cwd, 'commit', '--allow-empty', '-m', message);
  git(cwd, 'init', '-b', 'change');
  commit('fork');
  git(cwd, 'branch', 'main');
  commit('change');
  git(cwd, 'checkout', 'main');
  commit('later');
  const base = git(cwd, 'rev-parse', 'HEAD');
  git(cwd, 'merge', '--no-ff', '-m', 'merge', 'change');
  return base;
}

describe("the users' workflow", () => {
  it("gives a pull request's code no write token, no secret and no way into a script", () => {
    expect(workflow.on).toBe('pull_request');
    expect(check.permissions).toEqual({ contents: 'read' });
    expect(check.steps[0].with['persist-credentials']).toBe(false);
    expect(JSON.stringify(workflow)).not.toContain('secrets.');
    expect(comment.steps.flatMap(({ uses }) => uses ?? [])).toEqual(['actions/download-artifact@v7']);
    expect([...scripts(check), ...scripts(comment)].join()).not.toContain('${{');
  });

  it('uses only flags that the command has', async () => {
    const [call] = /(?<=airframe )check [^|]+/.exec(scripts(check).join('\n'))!;
    const args = call.replace(/"[^"]*"/g, 'value').trim();
    const { exitCode, stderr } = await airframe(args.split(' '), { cwd: scratch() });
    expect(exitCode).toBe(2);
    expect(stderr).toContain('--base "value" is no folder');
  });

  it('says so when the command stops without a report', () => {
    const { cwd, run, read } = runner('npx', 'exit 2');
    mergePullRequest(cwd);
    expect(run(scripts(check)[1]!)).toBe(2);
    expect(read('summary')).toContain('could not check');
    expect(read('evidence/comment.md')).toContain('could not check');
  });

  it.each([0, 1])(
    "compares with the merge's first parent, passes on exit code %i, and keeps the evidence",
    (exitCode) => {
      const { cwd, run, read } = runner(
        'npx',
        `echo long > evidence/summary.md; echo short > evidence/comment.md; exit ${exitCode}`,
      );
      const base = mergePullRequest(cwd);
      cpSync(join(ROOT, 'dist'), join(cwd, 'dist'), { recursive: true });
      expect(scripts(check).slice(1).map(run)).toEqual([exitCode, 0]);
      expect(read('calls')).toBe(`--no -- airframe check --base ${base} --format github --output ${cwd}/evidence\n`);
      expect(read('summary')).toBe('long\n');
      const digest = createHash('sha256').update(read('evidence/dist.sha256')).digest('hex');
      expect(JSON.parse(read('evidence/subject.json'))).toEqual({
        commit: 'head',
        base,
        dist: `sha256:${digest}`,
      });
      expect(String(execFileSync('sha256sum', ['--check', 'evidence/dist.sha256'], { cwd }))).toContain(
        'authority.k8s.yaml: OK',
      );
    },
  );

  it.each([
    ['', 'POST repos/org/repo/issues/7/comments'],
    ['42', 'PATCH repos/org/repo/issues/comments/42'],
  ])('keeps one comment', (existing, call) => {
    const diff = '$(touch run) `x`\n';
    const { run, read } = runner('gh', `[ "$2" != --paginate ] || printf '%s' '${existing}'`, {
      'evidence/comment.md': diff,
    });
    expect(scripts(comment).map(run)).toEqual([0]);
    expect(read('calls')).toContain(`${call} --field body=@comment.md`);
    expect(read('comment.md')).toBe(`<!-- airframe diff -->\n${diff}`);
  });
});

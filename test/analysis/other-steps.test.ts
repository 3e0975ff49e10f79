import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { printYaml } from '../../src/core/manifests/index.js';
import { load, mistakes, request, synthesise, thing } from '../authoring/compile/support.js';
import { airframe } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { diffIn } from './diff/support.js';

const contract = thing(z.object({}));
const audit: a.StepProps = {
  package: 'registry.example.org/team/function-audit:v1.0.0',
  position: 'after',
  input: { apiVersion: 'audit.example.org/v1', kind: 'Input', text: '{{ fail "x" }}', nothing: null },
};
const dist = (steps: Record<string, a.StepProps>, value = 'a') =>
  synthesise(contract, (variant) => {
    new ConfigMap(variant, 'settings', { data: { value } });
    for (const [name, step] of Object.entries(steps)) variant.addStep(name, step);
  });
const project = (base: string, head: string) => {
  const requests = printYaml([request()]);
  return scratch({
    'old/dist/all.yaml': base,
    'old/requests/one.yaml': requests,
    'dist/all.yaml': head,
    'requests/one.yaml': requests,
  });
};

describe('the step of another function', () => {
  it('stands before or after the template, with its input as written', () => {
    const { pipeline } = load(dist({ audit, first: { ...audit, position: 'before' } })).compositions[0]!.spec;
    expect(pipeline!.map(({ step }) => step)).toEqual(['first', 'compose', 'audit']);
    expect(pipeline![2]).toEqual({ step: 'audit', functionRef: { name: 'function-audit' }, input: audit.input });
  });

  it.each([
    ['compose', () => ({}), 'duplicate-name'],
    ['audit', () => ({ package: 'registry.example.org/team/function-audit' }), 'invalid-value'],
    ['audit', () => ({ package: 'registry.example.org/team/function-go-templating:v1' }), 'invalid-value'],
    ['audit', (variant: any) => ({ input: { ...audit.input, name: variant.request.name } }), 'expression-misuse'],
  ])('is refused when it is wrong (%#)', (name, change: any, code) => {
    expect(mistakes(contract, (variant) => variant.addStep(name, { ...audit, ...change(variant) }))).toMatchObject([
      { code },
    ]);
  });

  it.each([
    ['added', {}],
    ['there on both sides', { audit }],
  ])('leaves diff undecided when it is %s', async (_, before) => {
    const report = await diffIn(project(dist(before), dist({ audit }, 'b')));
    expect([report.exitCode, report.lines]).toEqual([1, ['undecided ×1']]);
    expect(report.stdout).not.toContain('nothing is reconciled');
  });

  it('is left out and named by every command once it is declared harmless', async () => {
    const cwd = project(dist({}), dist({ audit: { ...audit, harmless: true } }, 'b'));
    const report = await diffIn(cwd);
    expect([report.effects.map(({ field }: any) => field), report.codes]).toEqual([['data.value'], ['step-skipped']]);
    for (const args of [['verify'], ['render', 'requests/one.yaml']]) {
      const { exitCode, stdout, stderr } = await airframe(args, { cwd });
      expect([exitCode, stdout + stderr]).toEqual([
        0,
        expect.stringContaining('Step "audit" of main.things.example.org was left out'),
      ]);
    }
  });
});

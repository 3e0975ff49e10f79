import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { distFromTexts } from '../../../src/core/manifests/index.js';
import { converged, load, request as thingRequest, start, synthesise, thing } from '../../authoring/compile/support.js';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { scratch } from '../../support/files.js';
import { composition, diffIn, filesOf, request, xrd } from '../diff/support.js';

const TEXT = { type: 'string' };
const REPORTED = {
  state: TEXT,
  phase: { type: 'string', enum: ['Pending', 'Serving'] },
  code: { type: 'string', pattern: '^[a-z]+' },
  healthy: { type: 'boolean' },
  open: { type: 'boolean' },
  nodes: { type: 'integer' },
  members: { type: 'array', items: { type: 'object', properties: { state: TEXT } } },
  region: TEXT,
  class: TEXT,
};
const SERVER = { apiVersion: 'cloud.example.org/v1', kind: 'Server' };

function filesWith(dist: unknown[], requests: unknown[], folder = '') {
  const files = filesOf({ dist, requests }, folder);
  const name = `${folder}imports/schemas/servers.cloud.example.org.json`;
  const crd = JSON.parse(String(files[name]));
  crd.spec.versions[0].schema.openAPIV3Schema.properties.status.properties.atProvider.properties = REPORTED;
  return { ...files, [name]: JSON.stringify(crd) };
}

async function verify(dist: unknown[]) {
  const { stdout } = await airframe(['verify', '--format', 'json'], { cwd: scratch(filesWith(dist, [])) });
  const findings = JSON.parse(stdout).findings.filter(
    ({ code }) => !['failure-hidden', 'no-kind-facts'].includes(code),
  );
  return {
    codes: findings.map(({ code }) => code).filter((code) => code !== 'readiness-assumed'),
    assumed: findings
      .filter(({ code }) => code === 'readiness-assumed')
      .map(({ where, message }) => `${where.at(-1)}: ${/reports (.*), which/.exec(message)?.[1] ?? message}`),
    fix: findings.find(({ code }) => code === 'never-ready')?.fix,
  };
}

const diff = (base: unknown[], head: unknown[], requests: unknown[]) =>
  diffIn(scratch({ ...filesWith(base, requests, 'old/'), ...filesWith(head, requests) }));

type Rule = (reported: any, server: any, variant: any) => any;

function compiled(rule: Rule, metadata = {}): unknown[] {
  const contract = thing(z.object({}));
  const yaml = synthesise(contract, (variant) => {
    const server: any = new a.PlainResource(variant, 'server', {
      ...SERVER,
      metadata,
      spec: { forProvider: { region: 'north' } },
    });
    variant.readyWhen(server, rule(server.status.atProvider, server, variant));
    new ConfigMap(variant, 'after', { data: { a: 'b' } }).node.addDependency(server);
  });
  return manifestsIn(yaml);
}

function manifestsIn(yaml: string): unknown[] {
  const { xrds, compositions } = distFromTexts([['dist.yaml', yaml]]);
  return [...xrds, ...compositions].map(({ value }) => value);
}

const state = (value: string) => `server: "${value}" in status.atProvider.state`;

describe('readyWhen', () => {
  it.each<[string, Rule, string[]]>([
    ['a constant', (it) => a.eq(it.state, 'available'), [state('available')]],
    ['a boolean', (it) => it.open, ['server: true in status.atProvider.open']],
    ['a number', (it) => a.eq(it.nodes, 3), ['server: 3 in status.atProvider.nodes']],
    ['a least number', (it) => a.gt(it.nodes, 2), ['server: 3 in status.atProvider.nodes']],
    ['one of a list', (it) => a.includes(['FAILED', 'idle', 'busy'], it.state), [state('idle')]],
    ['a condition', (_, server) => server.hasCondition('Attached'), ['server: the condition Attached=True']],
    [
      'all of several',
      (it) => a.and(a.eq(it.state, 'up'), a.eq(it.phase, 'Serving'), a.ne(it.code, 'busy')),
      [state('up'), 'server: "Serving" in status.atProvider.phase'],
    ],
    ['nothing that is made up', (it) => a.and(a.ne(it.state, 'creating'), a.eq(it.region, 'north')), []],
  ])('gets %s', async (_, rule, assumed) => {
    expect(await verify(compiled(rule))).toEqual({ codes: [], assumed });
  });

  it.each<[string, Rule, RegExp]>([
    ['outside the enum', (it) => a.eq(it.phase, 'serving'), /"serving" in .*phase.*schema of Server does not allow/],
    ['against the pattern', (it) => a.eq(it.code, 'UP'), /schema of Server does not allow/],
    ['of a parameter', (it) => a.eq(it.region, 'south'), /follows from what the resource is given/],
    ['of a parameter that is not set', (it) => a.eq(it.class, 'big'), /follows from what the resource is given/],
    ['that marks a failure', (it) => a.eq(it.state, 'FAILED'), /marks a failure/],
    ['that soon passes', (it) => a.eq(it.state, 'CREATING'), /marks a passing state/],
    ['of a misspelt condition', (_, server) => server.hasCondition('Raedy'), /readyWhen never holds/],
  ])('never gets a value %s', async (_, rule, fix) => {
    expect(await verify(compiled(rule))).toEqual({
      codes: ['never-ready'],
      assumed: [],
      fix: expect.stringMatching(fix),
    });
  });

  it('is met for each item of a list, and so is createWhen', async () => {
    const yaml = synthesise(thing(z.object({})), (variant) => {
      new a.Each(
        variant,
        'zone',
        ['a', 'b'] as any,
        (zone) => zone,
        (scope) => {
          const server: any = new a.PlainResource(scope, 'server', {
            ...SERVER,
            spec: { forProvider: { region: 'north' } },
          });
          variant.readyWhen(server, a.eq(server.status.atProvider.state, 'up'));
          variant.createWhen(new ConfigMap(scope, 'after', {}), a.eq(server.status.atProvider.code, 'joined'));
        },
      );
    });
    const assumed = [state('up'), 'server: "joined" in status.atProvider.code'].map((it) => `zone/a/${it}`);
    const found = await verify(manifestsIn(yaml));
    expect([found.codes, found.assumed.slice(0, 2)]).toEqual([[], assumed]);
  });

  it('follows an update of the request to another value', () => {
    const yaml = synthesise(thing(z.object({ runs: z.boolean() })), (variant) => {
      const server: any = new a.PlainResource(variant, 'server', { ...SERVER, spec: { forProvider: {} } });
      variant.readyWhen(server, a.eq(server.status.atProvider.state, a.when(variant.spec.runs, 'up', 'stopped')));
    });
    const simulation = converged(start(load(yaml), thingRequest({ runs: true })));
    const reported = () => [
      simulation.ready,
      (simulation.resources.get('server')!.object as any).status.atProvider.state,
    ];
    expect(reported()).toEqual([true, 'up']);
    converged(simulation.update(thingRequest({ runs: false })));
    expect(reported()).toEqual([true, 'stopped']);
  });

  it('is met in the manifest of an Object, also by its annotation', () => {
    const readiness = (wanted: (name: any) => any, annotations = {}) => {
      const yaml = synthesise(thing(z.object({})), (variant) => {
        const manifest = { apiVersion: 'db.example.org/v1', kind: 'Pool', metadata: { name: 'pool', annotations } };
        const type = { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' };
        const object: any = new a.PlainResource(variant, 'pool', { ...type, spec: { forProvider: { manifest } } });
        variant.readyWhen(object, a.eq(object.status.atProvider.manifest.status.phase, wanted(variant.request.name)));
      });
      return converged(start(load(yaml), thingRequest())).ready;
    };
    const stated = { 'airframe/assumed-status': '{"status.atProvider.manifest.status.phase": "one"}' };
    expect([readiness(() => 'Up'), readiness((name) => name), readiness((name) => name, stated)]).toEqual([
      true,
      false,
      true,
    ]);
  });

  it.each<[string, Rule, string]>([
    ['the first of an enum', (it) => a.eq(it.phase, 'Pending'), 'server: "Pending" in status.atProvider.phase'],
    ['false', (it) => a.not(it.healthy), 'server: false in status.atProvider.healthy'],
    [
      'no word of success',
      (it) => a.ne(it.state, 'ACTIVE'),
      'server: Airframe assumes that the Server never reports "ACTIVE" in status.atProvider.state, with which the request is not Ready.',
    ],
  ])('is named if it holds only because the made-up value is %s', async (_, rule, assumed) => {
    expect(await verify(compiled(rule))).toEqual({ codes: [], assumed: [assumed] });
  });

  it.each([
    ['state: up', /ignores the annotation, because it cannot be read/],
    ['{"status.atProvider.staet": "up"}', /ignores "up" in status.atProvider.staet, because .* no such field/],
  ])('names the annotation %s, which it does not need', async (text, message) => {
    const dist = compiled((it) => a.ne(it.state, 'down'), { annotations: { 'airframe/assumed-status': text } });
    expect(await verify(dist)).toEqual({ codes: [], assumed: [expect.stringMatching(message)] });
  });

  it.each<[string, Rule, Rule]>([
    ['a bound for equality', (it) => a.eq(it.nodes, 2), (it) => a.gt(it.nodes, 1)],
    ['or for and', (it) => a.and(a.eq(it.state, 'up'), it.open), (it) => a.or(a.eq(it.state, 'up'), it.open)],
    ['another value to avoid', (it) => a.ne(it.state, 'FAILED'), (it) => a.ne(it.state, 'ACTIVE')],
  ])('is not judged in diff with %s', async (_, before, after) => {
    const { objects } = await diff(compiled(before), compiled(after), [thingRequest()]);
    expect(objects).toMatchObject([{ grade: 'not-judged', message: expect.stringContaining('while server reports') }]);
  });

  it('never gets a misspelt field', async () => {
    expect(await verify(compiled((it) => a.eq(it.staet, 'up')))).toEqual({ codes: ['unknown-read'], assumed: [] });
  });

  it('asks for a value that is computed, and takes it only if it is the right one', async () => {
    const rule: Rule = (it) => a.eq(it.state, a.text`serving-${it.region}`);
    expect((await verify(compiled(rule))).fix).toMatch(/makes up status.atProvider.state of "server".*assumed-status/);
    const stating = (text: string) => verify(compiled(rule, { annotations: { 'airframe/assumed-status': text } }));
    const [, text = ''] = /'(.*)'/.exec(docExample('check/verify.md', 'assumed-status')) ?? [];
    expect(await stating(text)).toEqual({ codes: [], assumed: [state('serving-north')] });
    expect((await stating(text.replace('north', 'south'))).codes).toEqual(['never-ready']);
    expect((await stating('{"status.atProvider.region": "south"}')).fix).toMatch(/follows from/);
    expect((await stating('state: up')).fix).toMatch(/^Write the annotation/);
  });

  const up = () => compiled((it) => a.eq(it.state, 'up'));

  it('is rendered to the end, with a warning', async () => {
    const cwd = scratch(filesWith(up(), [thingRequest()]));
    const { stdout, stderr } = await airframe(['render', 'requests/all.yaml'], { cwd });
    expect(stdout).toContain('kind: ConfigMap');
    expect(stderr).toContain('assumes that the Server reports "up"');
  });

  it('loses the value with a fault, and gets it back', () => {
    const cwd = scratch(filesWith(up(), []));
    const ready = converged(start(load(readFileSync(join(cwd, 'dist/all.yaml'), 'utf8')), thingRequest()));
    const path = ['status', 'atProvider', 'state'];
    const faulty = [ready.fork().unready('server'), ready.fork().fail('server'), ready.fork().lose('server', path)];
    expect(faulty.map((it) => converged(it).ready)).toEqual([false, false, false]);
    expect(faulty.map((it) => converged(it.heal()).ready)).toEqual([true, true, true]);
  });

  it('gets in a unit test only what the test gives', () => {
    const platform = loadPlatform('dist', { cwd: scratch(filesWith(up(), [])) });
    expect(platform.render(thingRequest()).ready).toBe(false);
    const overrides = { server: { status: { atProvider: { state: 'up' } } } };
    expect(platform.render(thingRequest(), { overrides }).ready).toBe(true);
  });

  it.each<[string, Rule]>([
    ['value', (it) => a.eq(it.state, 'Up')],
    ['field', (it) => a.eq(it.code, 'up')],
    ['list', (it) => a.includes(['up', 'starting'], it.state)],
    ['flag', (it) => a.and(a.eq(it.state, 'up'), it.open)],
    ['rule', () => true],
  ])('has an effect in diff, or is not judged, with another %s', async (_, rule) => {
    const { effects, objects } = await diff(up(), compiled(rule), [thingRequest()]);
    expect(effects.length > 0 || objects.some(({ grade }) => grade === 'not-judged')).toBe(true);
  });

  it('is not judged in diff with one flag for another, also without requests', async () => {
    const files = {
      ...filesWith(
        compiled((it) => it.open),
        [],
        'old/',
      ),
      ...filesWith(
        compiled((it) => it.healthy),
        [],
      ),
    };
    const { objects } = await diffIn(scratch(files), ['--base', 'old']);
    expect(objects).toMatchObject([{ grade: 'not-judged' }]);
  });

  it('has no effect in diff if the same value is awaited in other words', async () => {
    const head = compiled((it) => a.includes(['up'], it.state));
    const { effects, objects, codes } = await diff(up(), head, [thingRequest()]);
    expect([effects, objects.map(({ grade }) => grade), codes]).toEqual([[], ['simulated'], ['readiness-assumed']]);
  });
});

describe('a hand-written template', () => {
  const document = (key: string, ready: string) => `
---
apiVersion: cloud.example.org/v1
kind: Server
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: ${key}
    gotemplating.fn.crossplane.io/ready: "{{ if ${ready} }}True{{ else }}False{{ end }}"
spec: { forProvider: { region: north } }
`;
  const reported = (key: string) => `(dig "${key}" "resource" "status" "atProvider" dict $seen)`;
  const isReady = (key: string) => `eq (getResourceCondition "Ready" (index $seen "${key}")).Status "True"`;
  const written = (template: string) => {
    const definition = xrd({ properties: {} });
    delete definition.spec.versions[0].schema.openAPIV3Schema.properties.status;
    return [definition, composition(`{{- $at := ${reported('server')} }}\n${template}`)];
  };

  it.each([
    ['eq $at.state "ACTIVE"', state('ACTIVE')],
    ['eq (dig "server" "resource" "status" "atProvider" "state" "" $seen) "ACTIVE"', state('ACTIVE')],
    ['$at.state | default "" | lower | eq "active"', state('active')],
    ['or (eq $at.state "FAILED") (eq $at.state "DONE")', state('DONE')],
    ['hasKey (dict "UP" 1) (toString $at.state)', state('UP')],
    ['$at.open', 'server: true in status.atProvider.open'],
    ['eq (toString $at.open) "true"', 'server: true in status.atProvider.open'],
    ['and $at.members (eq (index $at.members 0).state "UP")', 'server: "UP" in status.atProvider.members[0].state'],
    [isReady('server').replace('Ready', 'Attached'), 'server: the condition Attached=True'],
  ])('gets what %s waits for, on that resource alone', async (test, assumed) => {
    const template = document('server', test) + document('other', isReady('other'));
    expect(await verify(written(template))).toEqual({ codes: [], assumed: [assumed] });
  });

  it('gets what a named template waits for, also one that calls itself', async () => {
    const named = `{{ define "isUp" }}{{ if eq $.state "UP" }}y{{ else if false }}{{ template "isUp" . }}{{ end }}{{ end }}`;
    const found = await verify(written(named + document('server', 'include "isUp" $at')));
    expect(found).toEqual({ codes: [], assumed: [state('UP')] });
  });

  it('gets another value for each resource, one after the other', async () => {
    const second = document('second', `eq ${reported('second')}.state "JOINED"`);
    const gated = `{{ if or $seen.second (eq $at.state "ACTIVE") }}${second}{{ end }}`;
    expect(await verify(written(document('server', 'eq $at.state "ACTIVE"') + gated))).toEqual({
      codes: [],
      assumed: [state('ACTIVE'), 'second: "JOINED" in status.atProvider.state'],
    });
  });

  it('has the resource behind a wait checked, but not that behind another state', async () => {
    const behind = (value: string) =>
      written(
        `${document('server', isReady('server'))}{{ if eq $at.state "${value}" }}${document('next', isReady('next'))}{{ end }}`,
      );
    const { codes, assumed } = await verify(behind('ACTIVE'));
    expect([codes.sort(), assumed]).toEqual([['ready-too-early', 'resource-dropped'], [state('ACTIVE')]]);
    for (const value of ['FAILED', 'INACTIVE'])
      expect(await verify(behind(value))).toEqual({ codes: ['resource-unreached'], assumed: [] });
  });

  it.each(['regexMatch "^serving-" (toString $at.state)', 'eq (include "stateOf" $at) "serving-north"'])(
    'is told of the annotation for %s, and passes with it',
    async (test) => {
      const template = `{{ define "stateOf" }}{{ .state }}{{ end }}${document('server', test)}`;
      expect((await verify(written(template))).fix).toMatch(/^Airframe makes up status.atProvider.state of "server"/);
      const stated = template.replace('metadata:\n  annotations:\n', docExample('check/verify.md', 'assumed-status'));
      expect(await verify(written(stated))).toEqual({ codes: [], assumed: [state('serving-north')] });
    },
  );

  it('gets no value that makes nothing ready', async () => {
    const template = document('server', `and (ne $at.state "STOPPED") (${isReady('server')})`);
    expect(await verify(written(template))).toEqual({ codes: [], assumed: [] });
    const never = await verify(written(document('server', 'and (eq $at.state "ACTIVE") (eq 1 2)')));
    expect([never.codes, never.assumed]).toEqual([['never-ready'], []]);
  });

  const nextIf = (test: string) =>
    `{{ define "isIdle" }}{{ if eq . "IDLE" }}y{{ end }}{{ end }}{{ define "isBusy" }}{{ if eq (toString .state) "BUSY" }}y{{ end }}{{ end }}${document('server', isReady('server'))}{{ if ${test} }}${document('next', isReady('next'))}{{ end }}`;

  it.each([
    'ne (toString $at.state) "UPDATING"',
    'not $at.open',
    'has (default "Pending" $at.phase) (list "Pending")',
    'lt (int $at.nodes) 100000',
    'not (include "isBusy" $at)',
    'not (include "isIdle" (toString $at.state))',
    'not (regexMatch "ING$" (toString $at.state))',
    'ne (printf "%v" $at.state) "UPDATING"',
    'not (has $at.state (splitList "," "UPDATING,MOVING"))',
    'ne (getResourceCondition "Degraded" (index $seen "server")).Status "True"',
  ])('loses the resource behind %s when the provider reports another value', async (test) => {
    expect((await verify(written(nextIf(test)))).codes).toEqual(['resource-dropped']);
    expect(await verify(written(nextIf(`or $seen.next (${test})`)))).toEqual({ codes: [], assumed: [] });
  });

  it('is named if it fails on a word of success, but not on one of failure', async () => {
    const failing = (value: string) =>
      verify(written(`{{ if eq $at.state "${value}" }}{{ fail "no" }}{{ end }}${nextIf('true')}`));
    expect((await failing('ACTIVE')).assumed).toEqual([
      expect.stringMatching(/never reports "ACTIVE".*template fails/),
    ]);
    expect(await failing('FAILED')).toEqual({ codes: [], assumed: [] });
  });

  it.each([
    ['contains "ACTIVE" (toString $at.state)', /reports "ACTIVE-x"/],
    ['hasSuffix "ACTIVE" (toString $at.state)', /reports "x-ACTIVE"/],
    ['eq (upper (toString $at.state)) "ACTIVE"', /reports "active"/],
    ['or (eq $at.state "ACTIVE") (regexMatch "^[0-9]" (toString $at.state))', /the pattern "\^\[0-9]"/],
  ])('is not judged in diff if it comes to wait for %s', async (test, message) => {
    const waiting = (rule: string) => written(document('server', rule));
    const { objects } = await diff(waiting('eq $at.state "ACTIVE"'), waiting(test), [request('a')]);
    expect(objects).toMatchObject([{ grade: 'not-judged', message: expect.stringMatching(message) }]);
  });

  it('is not judged in diff with another entry in a table of states', async () => {
    const table = (region: string) =>
      written(
        `{{ $regions := dict "MOVED" "${region}" }}` +
          document('server', isReady('server')).replace(
            'north',
            '{{ get $regions (toString $at.state) | default "north" }}',
          ),
      );
    const { objects } = await diff(table('south'), table('west'), [request('a')]);
    expect(objects).toMatchObject([{ grade: 'not-judged', message: expect.stringContaining('reports "MOVED"') }]);
  });

  it('shows in diff that a live resource does not have the new value', async () => {
    const waiting = (value: string) => written(document('server', `eq $at.state "${value}"`));
    const { effects, objects } = await diff(waiting('ACTIVE'), waiting('Active'), [request('a')]);
    expect(effects).toMatchObject([{ grade: 'failed', blocking: true }]);
    expect(objects).toMatchObject([{ grade: 'not-judged', message: expect.stringContaining('"Active" in') }]);
  });
});

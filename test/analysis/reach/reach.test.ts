import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { casesOf } from '../../../src/apiserver/cases/index.js';
import { printYaml, readFiles } from '../../../src/core/manifests/index.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';
import { composition, diffOf, emit, filesOf, project, request, server, withTemplate, xrd } from '../diff/support.js';

const TEXT = { type: 'string' };
const PROPERTIES = {
  size: { type: 'string', enum: ['small', 'large'], default: 'small' },
  keep: { type: 'boolean', default: false },
  owner: { ...TEXT, default: 'nobody' },
  copies: { type: 'integer', default: 1 },
  tags: { type: 'object', additionalProperties: TEXT, default: {} },
  hosts: { type: 'array', items: TEXT, default: [] },
};
const ENVIRONMENT = { apiVersion: 'apiextensions.crossplane.io/v1beta1', kind: 'EnvironmentConfig' };
const STEP = { requirements: { requiredResources: [{ requirementName: 'site', ...ENVIRONMENT, name: 'site' }] } };
const SITE = { identities: { maps: 'm', search: 's' }, existing: { 'Store/maps/old': 'x' }, trusted: ['audit'] };
const HASHED = 'eq (sha256sum $xr.metadata.name | trunc 4) "ca97"';

const note = (data: object, key = 'grant') => emit(key, { apiVersion: 'v1', kind: 'ConfigMap', data });

/** A product that composes `inner` only under `condition`. */
function side(condition: string, inner: string, data: object = SITE) {
  const template = `{{- $site := (index .requiredResources.site.items 0).resource.data }}
${note({ owner: '<<$xr.spec.owner>>' }, 'main')}{{- if ${condition} }}\n${inner}{{- end }}`;
  const definition = xrd({
    properties: Object.fromEntries(
      Object.entries(PROPERTIES).filter(([name]) => name === 'owner' || template.includes(`spec.${name}`)),
    ),
  });
  delete definition.spec.versions[0].schema.openAPIV3Schema.properties.status;
  return {
    dist: [definition, composition(template, { step: STEP })],
    files: { 'examples/environment.yaml': printYaml([{ ...ENVIRONMENT, metadata: { name: 'site' }, data }]) },
  };
}

async function verified(files: Record<string, any>) {
  const { stdout } = await airframe(['verify', '--format', 'json'], { cwd: scratch(files) });
  const { findings, checked } = JSON.parse(stdout);
  return { findings, codes: findings.map(({ code }: any) => code), ...checked[0] };
}

describe('verify', () => {
  const misspelt = emit('grant', { apiVersion: 'v1', kind: 'ConfigMap', dta: {} });

  it.each([
    ['hasKey $site.identities $xr.metadata.namespace', 'metadata.namespace=maps'],
    ['index $site.identities $xr.spec.owner', 'owner=maps'],
    ['has $xr.metadata.namespace $site.trusted', 'metadata.namespace=audit'],
    ['index $site.existing (printf "Store/%s/%s" $xr.metadata.namespace $xr.metadata.name)', 'metadata.name=old'],
    ['and (eq $xr.spec.owner "root") (gt (int $xr.spec.copies) 40)', 'copies=41'],
    ['and (hasPrefix "prod-" $xr.metadata.namespace) (eq $xr.spec.size "large")', 'metadata.namespace=prod-a'],
    [
      'hasPrefix "x" (or (index (or .observed.resources dict) "old").resource.kind $xr.metadata.name)',
      'metadata.name=x',
    ],
    ['eq (or $xr.spec.tags.tier "") "gold"', 'tags.tier=gold'],
    ['($xr.metadata.labels).public', 'metadata.labels.public=true'],
    ['gt (len $xr.spec.hosts) 4', 'hosts=(5 items)'],
  ])('finds a case for `if %s`', async (condition, label) => {
    const { findings, branches } = await verified(filesOf(side(condition, misspelt)));
    expect(findings).toMatchObject([{ code: 'unknown-field', case: expect.stringContaining(label) }]);
    expect(branches.unreached).toEqual([]);
  });

  it('finds a branch of a class inside one that it had to find', async () => {
    const inner = `{{- if and $xr.spec.keep (eq $xr.spec.size "large") }}\n${misspelt}{{- end }}`;
    expect((await verified(filesOf(side('eq $xr.spec.owner "root"', inner)))).codes).toEqual(['unknown-field']);
  });

  it('finds a name that matters only once a resource exists, among names that do not', async () => {
    const condition =
      'and $seen.main (has $xr.metadata.name (list "p" "q" "r")) (eq (sha256sum $xr.metadata.name | trunc 2) "45")';
    const { findings } = await verified(filesOf(side(condition, misspelt)));
    expect(findings).toContainEqual(expect.objectContaining({ code: 'unknown-field', case: 'metadata.name=r' }));
  });

  it('adds no case where the contract reaches everything', async () => {
    const given = side('$xr.spec.keep', note({}));
    const { cases, findings } = await verified(filesOf(given));
    expect([cases, findings]).toEqual([casesOf(given.dist[0]).cases.length, []]);
  });

  it('names a resource that no case composes, until a request of the repository needs it', async () => {
    const files = filesOf(side(HASHED, misspelt));
    const { findings, branches } = await verified(files);
    expect(findings).toMatchObject([{ code: 'resource-unreached', message: expect.stringContaining('ConfigMap') }]);
    expect(branches).toMatchObject({ total: 2, reached: 1, unreached: [{ branch: `if ${HASHED}` }] });
    const examples = { 'examples/requests/a.yaml': printYaml([request('a')]), 'examples/requests/broken.yaml': '{' };
    expect((await verified({ ...files, ...examples })).findings).toMatchObject([
      { code: 'unknown-field', case: 'a of examples/requests/a.yaml' },
    ]);
  });

  it('lists another branch in its summary, unless that can only fail', async () => {
    const printed = async (inner: string) =>
      (await airframe(['verify'], { cwd: scratch(filesOf(side(HASHED, inner))) })).stdout;
    expect(await printed('{{ $_ := set $site "a" 1 }}')).toMatch(
      /No case reaches .*\n {2}store\/one: \d+, if eq \(sha/,
    );
    expect(await printed('{{ fail "no" }}')).not.toContain('No case reaches');
  });
});

describe('a list of an enum', () => {
  const zones = (values: string[], more = {}) =>
    casesOf(
      xrd({ required: ['zones'], properties: { zones: { type: 'array', items: { ...TEXT, enum: values } }, ...more } }),
    );
  const sets = ({ cases }: ReturnType<typeof casesOf>) =>
    new Set(cases.map(({ admitted: { spec } }: any) => `${spec.zones.toSorted().join('')} ${spec.keep}`));

  it('is tried with every subset in every combination', () => {
    const found = zones(['a', 'b', 'c'], { keep: PROPERTIES.keep });
    expect([found.coverage, sets(found).size]).toEqual(['exhaustive', 16]);
  });

  it('is tried in pairs, and not called exhaustive, where there are too many subsets', () => {
    const found = zones('a b c d e f g h'.split(' '));
    expect(found.coverage).toBe('classes');
    expect(sets(found)).toContain('ch undefined');
  });
});

describe('diff', () => {
  const DERIVED = ['--base', 'old'];
  const GRANTED = 'hasKey $site.identities $xr.metadata.namespace';
  const member = note({ member: '<<index $site.identities $xr.metadata.namespace>>' });
  const unjudged = ({ objects }: any) =>
    objects.filter(({ grade }: any) => grade === 'not-judged').map(({ message }: any) => message);

  it('derives a request for a branch that depends on the environment', async () => {
    const report = await diffOf(side(GRANTED, member), side(GRANTED, note({ member: 'allUsers' })), DERIVED);
    expect([report.lines, unjudged(report)]).toEqual([['updated grant data.member ×1'], []]);
  });

  it('derives a request for each key of the environment that changes', async () => {
    const edited = { ...SITE, identities: { maps: 'm', search: 'other' } };
    const { effects } = await diffOf(side(GRANTED, member), side(GRANTED, member, edited), DERIVED);
    expect(effects).toMatchObject([{ from: 's', to: 'other', requests: ['variant=one, metadata.namespace=search'] }]);
  });

  it('derives a request that a new check refuses', async () => {
    const head = side('eq $xr.spec.owner "root"', '{{ fail "no" }}');
    expect((await diffOf(side('false', ''), head, DERIVED)).lines).toEqual(['failed ×1']);
  });

  it('keeps a further request out of the id of an effect that others have', async () => {
    const sides = (condition: string) =>
      ['a', 'b'].map((value) => side(condition, `${note({})}{{- end }}{{- if true }}\n${note({ value }, 'all')}`));
    const ids = async ([base, head]: any[]) => (await diffOf(base, head, DERIVED)).effects.map(({ id }: any) => id);
    const expected = await ids(sides('false'));
    expect([expected.length, await ids(sides(GRANTED))]).toEqual([1, expected]);
  });

  it('never says "No effect" about a changed branch that no request reaches', async () => {
    const cwd = project(side(HASHED, note({ a: '1' })), side(HASHED, note({ a: '2' })));
    const { stdout, exitCode } = await airframe(['diff', ...DERIVED], { cwd });
    expect(stdout).toMatch(/not judged[^]*No compared request reaches .* line \d+ \(if eq \(sha256sum/);
    expect([stdout.includes('No effect'), exitCode]).toEqual([false, 0]);
  });

  it.each([
    ['a value of a table', server(), server().replace('t.large', 't.huge'), '= "large"'],
    ['a value of a ternary', server(), server().replace('"Update"', '"Delete"'), '= true'],
    ['a removed branch', `${server()}{{ if $xr.spec.keep }}${note({})}{{ end }}`, server(), 'removes'],
    ...[
      (value: string) => `{{ $a := "${value}" }}${server()}{{ if $xr.spec.keep }}${note({ a: '<<$a>>' })}{{ end }}`,
    ].map((template) => ['a variable that only a branch reads', template('1'), template('2'), 'if $xr.spec.keep']),
  ])('names %s that the real requests leave out', async (_, before, after, words) => {
    const [base, head] = [before, after].map((template) => ({ dist: [xrd(), composition(template)] }));
    expect(unjudged(await diffOf(base!, head!))).toEqual([expect.stringContaining(words!)]);
  });

  it('names what only a new request gets differently', async () => {
    const [base, head] = ['or', 'and'].map((both) =>
      side(`${both} (hasKey $seen "grant") (hasKey $seen "main")`, note({})),
    );
    const report = await diffOf(base!, head!, DERIVED);
    expect([report.lines, unjudged(report)]).toEqual([[], [expect.stringContaining('created anew differs in grant')]]);
  });

  it('is quiet about an unreached branch that stays as it is', async () => {
    const moved = side(HASHED, note({}));
    moved.dist[1].spec.pipeline[0].input.inline.template = `{{/* A comment */ -}}\n${moved.dist[1].spec.pipeline[0].input.inline.template}`;
    expect(unjudged(await diffOf(side(HASHED, note({})), moved, DERIVED))).toEqual([]);
  });
});

it("reaches the Bucket's access grant only through the environment's identities", async () => {
  const run = async (...flags: string[]) =>
    JSON.parse(
      (await airframe(['verify', '--product', 'bucket', '--variant', 'gcp', '--format', 'json', ...flags])).stdout,
    );
  expect((await run()).findings).toEqual([]);
  const configs = readFiles(['examples/environment.yaml'], ROOT).map(({ value }: any) => ({
    ...value,
    data: { ...value.data, identities: {} },
  }));
  const { findings } = await run('--environment', join(scratch({ 'bare.yaml': printYaml(configs) }), 'bare.yaml'));
  expect(findings).toContainEqual(
    expect.objectContaining({ code: 'resource-unreached', message: expect.stringContaining('BucketIAMMember') }),
  );
});

it('compares the stages of each of the first and last of many requests for itself', async () => {
  const waiting = (text: string) =>
    withTemplate(`{{- $note := "same" }}
      {{- if and $xr.spec.keep (not (($seen.server).resource).status) }}{{ $note = "${text}" }}{{ end }}
${server({ note: '<<$note>>' })}`);
  const requests = Array.from({ length: 500 }, (_, at) => request(`r${at}`, { keep: at === 499 }));
  const { objects } = await diffOf({ ...waiting('same'), requests }, waiting('other'));
  expect(objects).toMatchObject([{ grade: 'not-judged', message: expect.stringContaining('while it is created') }]);
});

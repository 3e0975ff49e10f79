import { Construct } from 'constructs';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import * as a from 'cdk8s-airframe';
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
import * as kubernetes from '../../../imports/kubernetes.m.crossplane.io.js';
import * as opentofu from '../../../imports/opentofu.m.upbound.io.js';
import {
  converged,
  desired,
  load,
  mistakes,
  NAMES,
  request,
  simulate,
  start,
  synthesise,
  thing,
} from '../compile/support.js';

const SHA = '0123456789abcdef0123456789abcdef01234567';
const none = z.object({});
const empty = thing(none);
const source = { repository: 'https://git.example.org/modules.git', variables: none, outputs: none };
const bare = new a.TofuModule(source);
const network = new a.TofuModule({
  ...source,
  variables: z.object({ zones: z.int().optional() }),
  outputs: z.object({ id: z.string() }),
  sensitiveOutputs: ['token'],
});

function run(scope: Construct, props: object = {}, id = 'main') {
  return new a.TofuWorkspace<any>(scope, id, {
    kind: opentofu.Workspace,
    module: bare,
    commit: SHA,
    variables: {},
    ...props,
  });
}

const codes = (build, contract: any = empty) => mistakes(contract, build).map(({ code }) => code);
const stateOf = (workspace) => workspace.metadata.annotations['crossplane.io/external-name'];

describe('the source', () => {
  it.each(['main', 'v1.2.3', SHA.slice(0, 12), SHA.toUpperCase(), `${SHA}0`, `${SHA}\n`, `${SHA}&depth=1`, ''])(
    'cannot be at %j',
    (commit) => {
      expect(mistakes(empty, (variant) => run(variant, { commit }))).toMatchObject([
        { code: 'unpinned-source', field: 'commit', found: JSON.stringify(commit) },
      ]);
    },
  );

  it.each([
    ['the pattern of a SHA', z.string().regex(/^[0-9a-f]{40}$/), []],
    ['that pattern in another order', z.string().regex(/^[a-f0-9]{40}$/), []],
    ['a list of SHAs', z.enum([SHA]), []],
    ['any text', z.string(), ['unpinned-source']],
    ['an unanchored pattern', z.string().regex(/[0-9a-f]{40}/), ['unpinned-source']],
    ['a short SHA', z.string().regex(/^[0-9a-f]{7,40}$/), ['unpinned-source']],
    ['a list with a branch', z.enum([SHA, 'main']), ['unpinned-source']],
    ['no value', z.enum([SHA]).optional(), ['unpinned-source']],
  ])('is held to a SHA where a field allows %s', (_, commit, expected) => {
    expect(codes((variant) => run(variant, { commit: variant.spec.commit }), thing(z.object({ commit })))).toEqual(
      expected,
    );
  });

  it('is checked in each row of a table, and cannot come from a status', () => {
    const contract = thing(z.object({ ring: z.enum(['early', 'late']) }));
    const table = (late) => (variant) => run(variant, { commit: a.match(variant.spec.ring, { early: SHA, late }) });
    expect([codes(table(SHA), contract), codes(table('stable'), contract)]).toEqual([[], ['unpinned-source']]);
    const module = new a.TofuModule({ ...source, outputs: z.object({ sha: z.enum([SHA]) }) });
    expect(codes((variant) => run(variant, { commit: run(variant, { module }, 'first').outputs.sha }))).toEqual([
      'unpinned-source',
    ]);
  });

  it.each<readonly [object, RegExp]>([
    [{ repository: 'https://git.example.org/modules.git?ref=main' }, /selects a revision/],
    [{ repository: 'https://git.example.org/modules.git//network' }, /sibling modules/],
    [{ repository: 'git@git.example.org:modules.git//network' }, /sibling modules/],
    [{ repository: 'git::https://git.example.org/modules.git' }, /prefix/],
    [{ repository: 'https://me:hunter2@git.example.org/modules.git' }, /^(?!.*hunter2).*holds a password/s],
    [{ repository: 'terraform-aws-modules/vpc/aws' }, /not the URL of a Git repository/],
    ...['../up', 'a/../b', '/root', 'a//b', 'a/', '.', ''].map((directory) => [{ directory }, /not a folder/] as const),
  ])('refuses %j', (props, message) => {
    expect(() => new a.TofuModule({ ...source, ...props })).toThrow(message);
  });

  it.each(['ssh://git@git.example.org:2222/a/modules.git', 'git@git.example.org:a/modules.git'])(
    'takes %s',
    (repository) => {
      const module = new a.TofuModule({ ...source, repository, directory: 'modules/v1.2/network' });
      expect(desired(converged(simulate(empty, (variant) => run(variant, { module })))).main.spec.forProvider).toEqual({
        source: 'Remote',
        module: `git::${repository}?ref=${SHA}`,
        entrypoint: 'modules/v1.2/network',
        varmap: {},
      });
    },
  );
});

describe('the state', () => {
  const stateFor = (metadata, props = {}, contract: any = empty, id = 'main') => {
    const platform = load(synthesise(contract, (variant) => run(variant, props, id)));
    return stateOf(desired(converged(start(platform, { ...request({}, metadata), kind: contract.kind })))[id]);
  };

  it('has a name that no release may change', () => {
    // sha256 of ["staging","example.org/Thing","team","one","main"]
    expect(stateFor({}, { cluster: 'staging' })).toBe('team.one.main.a9995d6dad8a');
  });

  it('differs by namespace, name, key, product and control plane, and fits the kubernetes backend', () => {
    const long = 'x'.repeat(62);
    const names = [
      ...[
        ['a-b', 'c'],
        ['a', 'b-c'],
        ['a', 'b.c'],
        [`${long}a`, 'c'],
        [`${long}b`, 'c'],
        ['a', `${long}a`],
        ['a', `${long}b`],
      ].map(([namespace, name]) => stateFor({ namespace, name })),
      // The cut falls on a dot, and on a hyphen.
      stateFor({ namespace: 'x'.repeat(49) }),
      stateFor({ namespace: `${'x'.repeat(49)}-y` }),
      stateFor({}),
      stateFor({}, { cluster: 'production' }),
      stateFor({}, {}, a.defineContract({ ...NAMES, kind: 'Other', spec: none })),
      stateFor({}, {}, empty, '_Main_'),
    ];
    expect(new Set(names).size).toBe(names.length);
    for (const name of names) expect(name).toMatch(/^(?=.{1,63}$)[a-z0-9](-*[a-z0-9])*(\.[a-z0-9](-*[a-z0-9])*)*$/);
  });

  it('differs by item, and follows a pinned key', () => {
    const contract = thing(z.object({ zones: z.array(z.string()) }));
    const each = (variant) =>
      new a.Each<any>(
        variant,
        'zones',
        variant.spec.zones,
        (zone: any) => zone,
        (scope) => run(scope),
      );
    const states = Object.values(desired(converged(simulate(contract, each, { zones: ['a', 'b'] })))).map(stateOf);
    expect(states).toEqual([
      expect.stringMatching(/^team\.one\.zones-a-main\./),
      expect.stringMatching(/zones-b-main/),
    ]);
    const moved = simulate(empty, (variant) =>
      variant.pinKey(run(new Construct(variant, 'group'), {}, 'other'), 'main'),
    );
    expect(stateOf(desired(converged(moved)).main)).toBe(stateFor({}));
  });

  it('can be adopted by a new Workspace, and never moves under a live one', () => {
    expect(stateFor({}, { adoptState: 'legacy' })).toBe('legacy');
    const live = converged(simulate(empty, (variant) => run(variant, { cluster: 'before' })));
    const changed = load(synthesise(empty, (variant) => run(variant, { cluster: 'after', adoptState: 'legacy' })));
    expect(live.usePlatform(changed).reconcile()).toMatchObject({ updated: [], created: [], deleted: [] });
  });
});

describe('variables and outputs', () => {
  const consumer = new a.TofuModule({ ...source, sensitiveVariables: ['token'] });
  const first = (variant) => run(variant, { module: network }, 'first');

  it.each<[string, string, (variant) => unknown]>([
    ['a misspelt variable', 'unknown-field', (v) => run(v, { module: network, variables: { zone: 1 } })],
    ['a variable of another type', 'wrong-type', (v) => run(v, { module: network, variables: { zones: '1' } })],
    [
      'a missing variable',
      'missing-field',
      (v) => run(v, { module: new a.TofuModule({ ...source, variables: z.object({ a: z.int() }) }) }),
    ],
    ['a misspelt output', 'unknown-field', (v) => new ConfigMap(v, 'c', { data: { id: first(v).outputs.ids } })],
    [
      'a sensitive output read from status',
      'unknown-field',
      (v) => new ConfigMap(v, 'c', { data: { id: first(v).outputs.token } }),
    ],
    [
      'a sensitive output outside a Secret',
      'secret-leak',
      (v) => new ConfigMap(v, 'c', { data: { id: first(v).connection('token') as any } }),
    ],
    [
      'a sensitive output as a plain variable',
      'secret-leak',
      (v) =>
        run(v, {
          module: new a.TofuModule({ ...source, variables: z.object({ a: z.string() }) }),
          variables: { a: first(v).connection('token') },
        }),
    ],
    ['an unknown sensitive output', 'unknown-connection-key', (v) => first(v).secretRef('id')],
    ['a missing sensitive variable', 'missing-field', (v) => run(v, { module: consumer })],
    [
      'an unknown sensitive variable',
      'unknown-field',
      (v) => run(v, { sensitiveVariables: { token: { name: 'a', key: 'b' } } }),
    ],
    [
      'a default in the module',
      'unenforceable',
      () => new a.TofuModule({ ...source, variables: z.object({ a: z.int().default(1) }) }),
    ],
    [
      'an output that is both',
      'duplicate-name',
      () => new a.TofuModule({ ...source, outputs: network.outputs, sensitiveOutputs: ['id'] }),
    ],
    ['an impossible name', 'invalid-name', () => new a.TofuModule({ ...source, sensitiveVariables: ['a=b'] })],
    ['another class', 'wrong-type', (v) => run(v, { kind: kubernetes.Object })],
  ])('%s fails synth', (_, code, build) => {
    expect(codes(build)).toEqual([code]);
  });

  it('a Secret is referred to only once it holds the output, and outlives its reader', () => {
    const simulation = simulate(empty, (variant) =>
      run(variant, { module: consumer, sensitiveVariables: { token: first(variant).secretRef('token') } }),
    );
    simulation.reconcile();
    converged(simulation.lose('first', ['connectionDetails']));
    expect([...simulation.resources.keys()]).toEqual(['first']);
    const all = desired(converged(simulation.heal()));
    const secretKeyRef = { name: all.first.spec.writeConnectionSecretToRef.name, key: 'token' };
    expect(all.main.spec.forProvider.env).toEqual([{ name: 'TF_VAR_token', secretKeyRef }]);
    expect(simulation.teardown().order).toEqual([['main'], ['usage:main:first'], ['first']]);
  });

  it('a composed provider config goes last', () => {
    const simulation = converged(
      simulate(empty, (variant) =>
        run(variant, { providerConfig: new opentofu.ProviderConfig(variant, 'config', { spec: {} }) }),
      ),
    );
    const { main, config } = desired(simulation);
    expect(main.spec.providerConfigRef).toEqual({ kind: 'ProviderConfig', name: config.metadata.name });
    expect(simulation.teardown()).toMatchObject({ stuck: [], order: [['main'], ['usage:main:config'], ['config']] });
  });
});

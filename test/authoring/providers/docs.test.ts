import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { defineContract } from 'cdk8s-airframe';
import { converged, desired, NAMES, simulate } from '../compile/support.js';
import { platform } from '../../products/remote-platform.js';
import { docExample } from '../../support/docs.js';
import { ROOT, scratchProject } from '../../support/files.js';

const IMPORTS = ['imports/opentofu.m.upbound.io.ts', 'imports/kubernetes.m.crossplane.io.ts'];

// tsc reports an expectation that is not met, so each of these lines is a type error.
const MISTAKES = `${docExample('write/opentofu.md', 'module')}
import { ConfigMap } from 'cdk8s-airframe/kubernetes';
declare const variant: Variant<AnyContract>;
const props = { kind: opentofu.Workspace, module: network, commit: '', variables: { zones: 1 } };
const workspace = new TofuWorkspace(variant, 'a', props);
const reader = new TofuModule({ repository: '', variables: network.variables, outputs: network.outputs, sensitiveVariables: ['key'] });
new TofuWorkspace(variant, 'a', { ...props, module: reader, sensitiveVariables: { key: workspace.secretRef('vpn_key') } });
${[
  "new TofuWorkspace(variant, 'a', { ...props, variables: {} });",
  "new TofuWorkspace(variant, 'a', { ...props, variables: { zones: '1' } });",
  "new TofuWorkspace(variant, 'a', { ...props, variables: { zones: 1, gnat: true } });",
  "new TofuWorkspace(variant, 'a', { ...props, variables: { zones: workspace.outputs.vpc_id } });",
  "new TofuWorkspace(variant, 'a', { ...props, module: reader });",
  'workspace.outputs.vpn_key;',
  "workspace.connection('vpc_id');",
  "new ConfigMap(variant, 'c', { data: { key: workspace.connection('vpn_key') } });",
]
  .map((line) => `// @ts-expect-error\n${line}`)
  .join('\n')}`;

it('the examples of the constructs type-check and compose, and mistakes in them do not', async () => {
  const cwd = scratchProject({
    ...Object.fromEntries(IMPORTS.map((file) => [file, readFileSync(join(ROOT, file))])),
    'module.ts': docExample('write/opentofu.md', 'module'),
    'remote.ts': docExample('write/remote-clusters.md', 'remote'),
    'mistakes.ts': MISTAKES,
  });
  expect(spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd, encoding: 'utf8' }).stdout).toBe('');
  const [{ addNetwork }, { addAgent }] = await Promise.all(
    ['module', 'remote'].map((name) => import(join(cwd, `${name}.ts`))),
  );
  const status = z.object({ id: z.string(), agents: z.int() });
  const contract = defineContract({ ...NAMES, spec: z.object({ zones: z.int() }), status, connection: ['key'] });
  const simulation = simulate(
    contract,
    (variant) => {
      const { id, key } = addNetwork(variant, variant.spec.zones);
      variant.setStatus({ id, agents: addAgent(variant, 'edge') });
      variant.setConnection({ key });
    },
    { zones: 0 },
  );
  expect(desired(converged(simulation)).network.spec.forProvider.varmap).toEqual({ zones: 0, nat: false });
  expect([simulation.ready, simulation.last!.status]).toEqual([true, { id: expect.any(String), agents: 2 }]);
});

it.each([
  ['products/cluster.md', 'request'],
  ['products/workload.md', 'workload'],
  ['products/web-service.md', 'web-service'],
])('the example %s %s turns Ready', (page, name) => {
  expect(platform.render(docExample(page, name)).ready).toBe(true);
});

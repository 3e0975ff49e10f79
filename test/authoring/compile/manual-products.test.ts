import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { loadPlatform } from 'cdk8s-airframe/testing';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { ROOT, writeFiles } from '../../support/files.js';
import { manualProject, requestFor } from './manual-products.js';

it('the products of the pages on loops and Helm type-check, render as the pages say, and pass verify', async () => {
  const { cwd } = await manualProject();
  expect(spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd, encoding: 'utf8' }).stdout).toBe('');
  const platform = loadPlatform('dist', { cwd });

  const firewall = platform.render(requestFor('Firewall', { cidr: '172.16.0.0/20', zones: 2 }));
  const ids = [0, 1].map((zone) => (firewall.observed[`groups/${zone}/group`] as any).status.atProvider.id);
  expect(Object.keys(firewall.resources).toSorted()).toEqual(docExample('write/loops.md', 'keys').trim().split('\n'));
  expect(firewall.status.groupIds).toEqual(ids);
  expect(firewall.resources['rules/1/subnet']).toMatchObject({
    spec: { forProvider: { securityGroupId: ids[1], cidrIpv4: '172.16.4.0/22' } },
  });

  const dashboard = platform.render(requestFor('Dashboard', parse(docExample('write/helm.md', 'spec'))));
  expect(dashboard.resources.release).toHaveProperty(
    'spec.forProvider.values',
    parse(docExample('write/helm.md', 'values')),
  );

  const verified = await airframe(['verify'], { cwd });
  expect(verified.exitCode, verified.stdout).toBe(0);
});

it('diff follows a change through a subnet and to a null in merged values', async () => {
  const { cwd, loops, helm, yamlOf } = await manualProject();
  writeFiles(cwd, {
    'loops2.ts': docExample('write/loops.md', 'product').replace('cidr, 2, zone', 'cidr, 3, zone'),
    'helm2.ts': docExample('write/helm.md', 'product').replace('cpu: null', 'cpu: null, gpu: null'),
  });
  writeFiles(cwd, {
    'base/firewall.k8s.yaml': loops,
    'base/dashboard.k8s.yaml': helm,
    'dist/firewall.k8s.yaml': await yamlOf('loops2'),
    'dist/dashboard.k8s.yaml': await yamlOf('helm2'),
  });
  const { stdout } = await airframe(['diff', '--base', 'base'], { cwd });
  expect(stdout).toContain('rules/1/subnet (SecurityGroupIngressRule): cidrIpv4 "10.0.64.0/18" → "10.0.32.0/19"');
  expect(stdout).toMatch(/values.resources.limits.gpu .* → null/);
});

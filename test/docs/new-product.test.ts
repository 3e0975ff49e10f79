// The worked example of docs/write/loops.md, command by command. A registry on loopback serves the provider's package.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseDocuments } from '../../src/core/manifests/index.js';
import { image, layer, packageYaml, serve } from '../project/importer/support.js';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratchProject } from '../support/files.js';

const example = (name: string) => docExample('write/loops.md', name);

it('a new product goes from import through a loop to its status', async () => {
  const crds = ['securitygroups', 'securitygroupingressrules', 'vpcs'].map((plural) =>
    JSON.parse(readFileSync(join(ROOT, `imports/schemas/${plural}.ec2.aws.m.upbound.io.json`), 'utf8')),
  );
  const contents = await layer({ 'package.yaml': packageYaml(...crds) });
  const host = await serve(({ url }, response) =>
    response.end(url!.includes('/manifests/') ? image([contents]) : contents),
  );
  const cwd = scratchProject({
    'cdk8s.yaml': readFileSync(join(ROOT, 'cdk8s.yaml'), 'utf8').replace('products/main.ts', 'main.ts'),
    'main.ts': `${example('product')}app.synth();\n`,
    'examples/environment.yaml': example('environment'),
    'edge.yaml': example('request'),
  });

  let printed = '';
  for (const line of `${example('import')}${example('check')}`.trim().split('\n')) {
    const { exitCode, stdout, stderr } = await airframe(line.replace('xpkg.crossplane.io', host).split(' ').slice(1), {
      cwd,
    });
    expect(exitCode, `${line}\n${stdout}${stderr}`).toBe(0);
    printed = stdout;
  }

  const [request, ...resources] = parseDocuments(printed, 'render').map(({ value }): any => value);
  const keys: string[] = resources.map(
    ({ metadata }) => metadata.annotations['crossplane.io/composition-resource-name'],
  );
  expect(keys.toSorted()).toEqual(example('keys').trim().split('\n'));
  const rules = resources.filter(({ kind }) => kind === 'SecurityGroupIngressRule');
  expect(request.status.groupIds).toEqual(rules.map(({ spec }) => spec.forProvider.securityGroupId));
  expect(new Set(request.status.groupIds).size).toBe(2);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { docExample } from '../../support/docs.js';
import { ROOT, scratchProject, writeFiles } from '../../support/files.js';

const IMPORTS = [
  'imports/ec2.aws.m.upbound.io.ts',
  'imports/helm.m.crossplane.io.ts',
  'imports/schemas/releases.helm.m.crossplane.io.json',
  'imports/schemas/securitygroups.ec2.aws.m.upbound.io.json',
  'imports/schemas/securitygroupingressrules.ec2.aws.m.upbound.io.json',
];

export const AWS = {
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name: 'aws' },
  data: { region: 'eu-west-1', vpcId: 'vpc-1' },
};

export const requestFor = (kind: string, spec: object) => ({
  apiVersion: 'platform.example.org/v1alpha1',
  kind,
  metadata: { name: 'one', namespace: 'default' },
  spec,
});

/** A project with the products of the pages on loops and on Helm, synthesised into `dist/`. */
export async function manualProject() {
  const cwd = scratchProject({
    ...Object.fromEntries(IMPORTS.map((file) => [file, readFileSync(join(ROOT, file))])),
    'examples/environment.yaml': JSON.stringify(AWS),
    'loops.ts': docExample('write/loops.md', 'product'),
    'helm.ts': docExample('write/helm.md', 'product'),
  });
  const yamlOf = async (name: string): Promise<string> => (await import(join(cwd, `${name}.ts`))).app.synthYaml();
  const [loops, helm] = [await yamlOf('loops'), await yamlOf('helm')];
  writeFiles(cwd, { 'dist/firewall.k8s.yaml': loops, 'dist/dashboard.k8s.yaml': helm });
  return { cwd, loops, helm, yamlOf };
}

import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, measureInTurn, ROOT, scratch, type Row } from './harness.js';

const [PRODUCTS, VARIANTS, RESOURCES] = [100, 5, 8];

// Both apps make the same XRDs and Compositions. A resource takes a field of the request, a mapped class and a name
// from it, and each but the first waits for an id that the first reports.
const AIRFRAME = `
import { App } from 'cdk8s';
import { classes, defineContract, match, Platform, Product, text, Variant } from 'cdk8s-airframe';
import { z } from 'zod';
import { SecurityGroup } from './imports/ec2.aws.m.upbound.io.js';

const app = new App();
const platform = new Platform(app, 'platform');
for (let p = 0; p < ${PRODUCTS}; p++) {
  const contract = defineContract({
    group: 'example.org', kind: 'Product' + p, version: 'v1',
    spec: z.object({ region: z.string(), size: classes({ small: 'Small.', large: 'Large.' }) }),
    status: z.object({ id: z.string() }),
  });
  const product = new Product(platform, 'product' + p, { contract, defaultVariant: 'variant0' });
  for (let v = 0; v < ${VARIANTS}; v++) {
    const variant = new Variant(product, 'variant' + v);
    let first;
    for (let r = 0; r < ${RESOURCES}; r++) {
      const forProvider = {
        region: variant.spec.region,
        description: match(variant.spec.size, { small: 'small-' + p + '-' + v + '-' + r, large: 'large' }),
        name: text\`\${variant.request.name}-\${r}\`,
        vpcId: first?.status.atProvider.vpcId,
        revokeRulesOnDelete: true,
        tags: { team: 'platform' },
      };
      const group = new SecurityGroup(variant, 'group' + r, { spec: { forProvider } });
      first ??= group;
    }
    variant.setStatus({ id: first.status.atProvider.vpcId });
  }
}
app.synth();
`;

const PLAIN = `
import { ApiObject, App, Chart } from 'cdk8s';

const from = (fromFieldPath, field, transform) => ({
  type: 'FromCompositeFieldPath', fromFieldPath, toFieldPath: 'spec.forProvider.' + field, transforms: transform && [transform],
});
const app = new App();
for (let p = 0; p < ${PRODUCTS}; p++) {
  const chart = new Chart(app, 'product' + p);
  const [kind, plural] = ['Product' + p, 'product' + p + 's'];
  const properties = {
    spec: { type: 'object', required: ['region', 'size'], properties: { region: { type: 'string' }, size: { type: 'string', enum: ['small', 'large'] } } },
    status: { type: 'object', properties: { id: { type: 'string' } } },
  };
  new ApiObject(chart, 'xrd', {
    apiVersion: 'apiextensions.crossplane.io/v2', kind: 'CompositeResourceDefinition', metadata: { name: plural + '.example.org' },
    spec: { group: 'example.org', names: { kind, plural }, versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: { type: 'object', properties } } }] },
  });
  for (let v = 0; v < ${VARIANTS}; v++) {
    const resources = Array.from({ length: ${RESOURCES} }, (_, r) => ({
      name: 'group' + r,
      base: { apiVersion: 'ec2.aws.m.upbound.io/v1beta1', kind: 'SecurityGroup', spec: { forProvider: { revokeRulesOnDelete: true, tags: { team: 'platform' } } } },
      patches: [
        from('spec.region', 'region'),
        from('spec.size', 'description', { type: 'map', map: { small: 'small-' + p + '-' + v + '-' + r, large: 'large' } }),
        from('metadata.name', 'name', { type: 'string', string: { type: 'Format', fmt: '%s-' + r } }),
        r === 0
          ? { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.vpcId', toFieldPath: 'status.id' }
          : { ...from('status.id', 'vpcId'), policy: { fromFieldPath: 'Required' } },
      ],
    }));
    new ApiObject(chart, 'variant' + v, {
      apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition', metadata: { name: 'variant' + v + '.' + plural + '.example.org' },
      spec: {
        compositeTypeRef: { apiVersion: 'example.org/v1', kind },
        mode: 'Pipeline',
        pipeline: [{ step: 'patch', functionRef: { name: 'function-patch-and-transform' }, input: { apiVersion: 'pt.fn.crossplane.io/v1beta1', kind: 'Resources', resources } }],
      },
    });
  }
}
app.synth();
`;

function project(app: string): string {
  const classes = 'imports/ec2.aws.m.upbound.io.ts';
  const cwd = scratch({
    'package.json': '{ "type": "module" }',
    'cdk8s.yaml': readFileSync(join(ROOT, 'cdk8s.yaml'), 'utf8'),
    'products/main.ts': app,
    [`products/${classes}`]: readFileSync(join(ROOT, classes)),
  });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/cdk8s-airframe'));
  for (const name of ['cdk8s', 'constructs', 'tsx', 'zod']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  return cwd;
}

function compositionsIn(cwd: string): number {
  const files = readdirSync(join(cwd, 'dist')).map((name) => readFileSync(join(cwd, 'dist', name), 'utf8'));
  return files.join('').match(/^kind: Composition$/gm)?.length ?? 0;
}

export default function synth(): Row[] {
  const [airframe, plain] = [project(AIRFRAME), project(PLAIN)];
  const options = (cwd: string) => ({
    cwd,
    env: { CDK8S_CHECK_UPGRADE: 'false' },
    before: () => rmSync(join(cwd, 'dist'), { recursive: true, force: true }),
  });
  const [ours, theirs] = measureInTurn([
    { ...options(airframe), args: [CLI, 'synth'] },
    { ...options(plain), args: [join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s'), 'synth'] },
  ]);
  const total = PRODUCTS * VARIANTS;
  if ([airframe, plain].some((cwd) => compositionsIn(cwd) !== total)) throw new Error('Compositions are missing.');

  const measure = `airframe synth, ${total} Compositions of ${RESOURCES} resources`;
  const name = 'cdk8s synth, patch-and-transform';
  return [
    { measure, value: ours.ms, unit: 'ms', baseline: { name, value: theirs.ms }, target: { atMost: theirs.ms } },
    { measure: `${measure}, memory`, value: ours.mb, unit: 'MB', baseline: { name, value: theirs.mb } },
  ];
}

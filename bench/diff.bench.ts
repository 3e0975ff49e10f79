import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { measureCli, ROOT, scratch, type ProcessCost, type Row } from './harness.js';

const VARIANTS = ['aws', 'azure', 'gcp'];
const SIZES = ['small', 'medium', 'large'];
const AVAILABILITIES = ['development', 'standard', 'production'];
/** One edit for each cloud, so that every variant changes. */
const EDITS = [/db\.t4g\.\w+/g, /GP_Standard_D2ds_v5/g, /db-custom-1-3840/g];

function requestFile(at: number): [string, string] {
  const pick = (values: readonly string[], every: number): string =>
    values[Math.floor(at / every) % values.length] ?? '';
  const text = `apiVersion: platform.example.org/v1alpha1
kind: Database
metadata: { name: db-${at}, namespace: team-${at % 50} }
spec:
  size: ${pick(SIZES, 1)}
  availability: ${pick(AVAILABILITIES, 3)}
  crossplane: { compositionRef: { name: ${pick(VARIANTS, 9)}.databases.platform.example.org } }
`;
  return [`requests/team-${at % 50}/db-${at}.yaml`, text];
}

/** The repository's own dist/ against a copy with other instance sizes, with one file for each request. */
function diffOf(requests: number, runs: number): ProcessCost {
  const dist = readdirSync(join(ROOT, 'dist'))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => [name, readFileSync(join(ROOT, 'dist', name), 'utf8')] as const);
  const edited = (text: string): string => EDITS.reduce((result, edit) => result.replace(edit, '$&x'), text);
  const files = Array.from({ length: requests }, (_, at) => requestFile(at));
  const cwd = scratch(
    Object.fromEntries([
      ...dist.flatMap(([name, text]) => [
        [`base/dist/${name}`, text],
        [`dist/${name}`, edited(text)],
      ]),
      ...files.flatMap(([name, text]) => [
        [`base/${name}`, text],
        [name, text],
      ]),
    ]) as Record<string, string>,
  );
  for (const folder of ['imports', 'examples']) symlinkSync(join(ROOT, folder), join(cwd, folder));
  const cost = measureCli(['diff', '--base', 'base', '--requests', 'requests', '--format', 'json'], { cwd, runs });
  const { checked } = JSON.parse(cost.stdout) as { checked: { count: number; affected: number } };
  if (checked.count !== requests || checked.affected < requests / 4) {
    throw new Error(
      `diff found effects on ${checked.affected} of ${checked.count} requests: the edits no longer apply.`,
    );
  }
  return cost;
}

/** One request with an `Each` of `items` resources, every one of which changes and reads another's status. */
function diffOfItems(items: number, runs: number): ProcessCost {
  const template = (suffix: string): string => `{{- $seen := or .observed.resources dict }}
{{- range .observed.composite.resource.spec.items }}
---
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata: { annotations: { gotemplating.fn.crossplane.io/composition-resource-name: "items/{{ . }}/bucket" } }
spec:
  forProvider:
    region: eu-west-1
    tags: { item: "{{ . }}${suffix}", self: "{{ dig (print "items/" . "/bucket") "resource" "status" "atProvider" "arn" "" $seen }}${suffix}" }
{{- end }}`;
  const names = Array.from({ length: items }, (_, at) => `item-${at}`);
  const spec = { type: 'object', properties: { items: { type: 'array', items: { type: 'string' } } } };
  const type = { apiVersion: 'example.org/v1', kind: 'Shelf' };
  const version = {
    name: 'v1',
    served: true,
    referenceable: true,
    schema: { openAPIV3Schema: { properties: { spec } } },
  };
  const xrd = {
    apiVersion: 'apiextensions.crossplane.io/v2',
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'shelves.example.org' },
    spec: { group: 'example.org', names: { kind: 'Shelf', plural: 'shelves' }, versions: [version] },
  };
  const side = (folder: string, suffix: string): Record<string, string> => {
    const source = { source: 'Inline', inline: { template: template(suffix) } };
    const input = { apiVersion: 'gotemplating.fn.crossplane.io/v1beta1', kind: 'GoTemplate', ...source };
    const pipeline = [
      { step: 'render', functionRef: { name: 'function-go-templating' }, input },
      { step: 'ready', functionRef: { name: 'function-auto-ready' } },
    ];
    const head = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition', metadata: { name: 'shelf' } };
    return {
      [`${folder}dist/xrd.yaml`]: JSON.stringify(xrd),
      [`${folder}dist/composition.yaml`]: JSON.stringify({
        ...head,
        spec: { compositeTypeRef: type, mode: 'Pipeline', pipeline },
      }),
      [`${folder}requests/shelf.yaml`]: JSON.stringify({
        ...type,
        metadata: { name: 'a', namespace: 'team' },
        spec: { items: names },
      }),
    };
  };
  const cwd = scratch({ ...side('base/', '-1'), ...side('', '-2') });
  symlinkSync(join(ROOT, 'imports'), join(cwd, 'imports'));
  const cost = measureCli(['diff', '--base', 'base', '--requests', 'requests', '--format', 'json'], { cwd, runs });
  const { effects } = JSON.parse(cost.stdout) as { effects: unknown[] };
  if (effects.length !== 2 * items)
    throw new Error(`diff found ${effects.length} effects on ${items} items, not two on each.`);
  return cost;
}

export default function diffBenchmark(): Row[] {
  const [few, thousand, tenThousand] = [diffOf(9, 3), diffOf(1000, 3), diffOf(10_000, 1)];
  const [hundredItems, thousandItems] = [diffOfItems(100, 3), diffOfItems(1000, 3)];
  return [
    {
      measure: 'diff, 1,000 requests',
      value: thousand.ms,
      unit: 'ms',
      baseline: { name: '9 requests', value: few.ms },
      target: { atMost: 5000 },
    },
    {
      measure: 'diff, 10,000 requests',
      value: tenThousand.ms,
      unit: 'ms',
      baseline: { name: '1,000 requests', value: thousand.ms },
      target: { atMost: 12 * thousand.ms },
    },
    {
      measure: 'diff, 10,000 requests, memory',
      value: tenThousand.mb,
      unit: 'MB',
      baseline: { name: '1,000 requests', value: thousand.mb },
      target: { atMost: 1000 },
    },
    {
      measure: 'diff, 1,000 changed items of one request',
      value: thousandItems.ms,
      unit: 'ms',
      baseline: { name: '100 items', value: hundredItems.ms },
      target: { atMost: 12 * hundredItems.ms },
    },
  ];
}

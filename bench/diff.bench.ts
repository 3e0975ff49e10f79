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

export default function diffBenchmark(): Row[] {
  const [few, thousand, tenThousand] = [diffOf(9, 3), diffOf(1000, 5), diffOf(10_000, 1)];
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
  ];
}

import { measureCli, measureNode, type Row, scratch } from './harness.js';

const REQUESTS = 10_000;

/** Only reads and parses the same files: the floor for any checker on this YAML library. */
const PARSE_ONLY = `
import { readdirSync, readFileSync } from 'node:fs';
import { loadAll } from ${JSON.stringify(import.meta.resolve('js-yaml'))};
for (const name of readdirSync(process.argv[1])) loadAll(readFileSync(process.argv[1] + '/' + name, 'utf8'));`;

function request(at: number, size = ['small', 'medium', 'large'][at % 3]): string {
  return `apiVersion: platform.example.org/v1alpha1
kind: Database
metadata:
  name: database-${at}
  namespace: team-${at % 100}
  labels:
    app.kubernetes.io/part-of: service-${at % 500}
spec:
  size: ${size}
  availability: ${at % 4 === 0 ? 'production' : 'standard'}
  databaseName: app${at}
`;
}

const times = <T>(amount: number, make: (at: number) => T): T[] => Array.from({ length: amount }, (_, at) => make(at));
const stream = (amount: number) => scratch({ 'all.yaml': times(amount, (at) => request(at)).join('---\n') });

function validate(folder: string, summary: string, exitCode = 0): number {
  const { ms, stdout } = measureCli(['validate', folder], { exitCode, runs: 3 });
  if (!stdout.includes(summary)) throw new Error(`validate did not say "${summary}": ${stdout.slice(-500)}`);
  return ms;
}

function row(shape: string, folder: string, verdict = 'all valid', exitCode = 0): Row {
  const parsing = measureNode(['--input-type=module', '--eval', PARSE_ONLY, folder], { runs: 3 });
  return {
    measure: `validate: 10,000 ${shape}`,
    value: validate(folder, `${REQUESTS} requests checked: ${verdict}`, exitCode),
    unit: 'ms',
    baseline: { name: 'parsing them with js-yaml', value: parsing.ms },
    target: { atMost: 3000 },
  };
}

export default function (): Row[] {
  const inOneFile = row('requests in one file', stream(REQUESTS));
  const files = Object.fromEntries(times(REQUESTS, (at) => [`${at}.yaml`, request(at)]));
  const items = times(REQUESTS, (at) => `- ${request(at, 'smal').replaceAll('\n', '\n  ')}\n`);
  const list = { 'list.yaml': `apiVersion: v1\nkind: List\nitems:\n${items.join('')}` };
  return [
    inOneFile,
    row('requests, a file each', scratch(files)),
    row('invalid requests in one List', scratch(list), `${REQUESTS} invalid`, 1),
    {
      measure: 'validate: time of 100,000 requests over that of 10,000',
      value: validate(stream(REQUESTS * 10), 'all valid') / inOneFile.value,
      unit: '×',
      baseline: { name: 'linear growth', value: 10 },
      target: { atMost: 12 },
    },
  ];
}

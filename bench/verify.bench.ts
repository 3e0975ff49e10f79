import { measureCli, measureNode, type Row } from './harness.js';

export function reconcilesIn(stdout: string): number {
  const { checked } = JSON.parse(stdout) as { checked: { reconciles: number }[] };
  return checked.reduce((sum, { reconciles }) => sum + reconciles, 0);
}

export default function verify(): Row[] {
  const bare = measureNode(['-e', '']);
  const run = (runs: number, ...flags: string[]): ReturnType<typeof measureCli> =>
    measureCli(['verify', '--format', 'json', ...flags], { runs });
  const database = run(5, '--product', 'database');
  const thorough = run(1, '--product', 'database', '--thorough');
  const catalogue = run(5);
  return [
    {
      measure: `verify the Database (${reconcilesIn(database.stdout)} reconciles)`,
      value: database.ms,
      unit: 'ms',
      baseline: { name: `--thorough (${reconcilesIn(thorough.stdout)} reconciles)`, value: thorough.ms },
      target: { atMost: 2000 },
    },
    {
      measure: 'verify the Database, memory',
      value: database.mb,
      unit: 'MB',
      baseline: { name: 'bare node', value: bare.mb },
      target: { atMost: 300 },
    },
    {
      measure: `verify the catalogue (${reconcilesIn(catalogue.stdout)} reconciles)`,
      value: catalogue.ms,
      unit: 'ms',
      baseline: { name: 'the Database alone', value: database.ms },
      target: { atMost: 5000 },
    },
    {
      measure: 'verify the catalogue, memory',
      value: catalogue.mb,
      unit: 'MB',
      baseline: { name: 'the Database alone', value: database.mb },
      target: { atMost: 300 },
    },
  ];
}

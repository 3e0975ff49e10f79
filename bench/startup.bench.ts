import { measureCli, measureNode, type Row } from './harness.js';

export default function startup(): Row[] {
  const bare = measureNode(['-e', ''], { runs: 21 });
  const help = measureCli(['--help'], { runs: 21 });
  return [
    {
      measure: 'airframe --help',
      value: help.ms,
      unit: 'ms',
      baseline: { name: 'bare node', value: bare.ms },
      target: { atMost: 2 * bare.ms },
    },
    { measure: 'airframe --help, memory', value: help.mb, unit: 'MB', baseline: { name: 'bare node', value: bare.mb } },
  ];
}

import { CLI, measureInTurn, type Row } from './harness.js';

export default function startup(): Row[] {
  const [bare, help] = measureInTurn([{ args: ['-e', ''] }, { args: [CLI, '--help'] }], 21);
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

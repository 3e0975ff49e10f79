// A function that the user has started serves both sides, so a comparison cannot show a change to the function itself.
import type { Finding } from '../../core/findings/finding.js';
import type { Installed } from '../../simulator/platform/load.js';
import type { DiffReport } from './report.js';
import type { Sides } from './sides.js';

const CODE = 'function-not-compared';

export function withRunning({ base, head }: Sides<Installed>, running: Installed['running']): Sides<Installed> {
  return { base: { ...base, running }, head: { ...head, running } };
}

export function functionNotCompared(name: string): Finding {
  return {
    code: CODE,
    severity: 'warning',
    where: [name],
    message:
      'One running function answers for both sides, so a change to its code or its version does not show. Nor can Airframe tell which parts of its input the requests reach.',
    fix: 'If the function changes, compare what `airframe render` prints with the old one and the new one.',
  };
}

/** The names of the running functions of a comparison. */
export function functionsNotCompared({ notes }: DiffReport): string[] {
  return notes.flatMap(({ code, where = [] }) => (code === CODE ? where : []));
}

import { expect } from 'vitest';
import { parseTemplate, TemplateError } from '../../../src/gotemplate/index.js';
import { withoutStrayBytes } from '../../../src/gotemplate/values/bytes.js';
import type { TemplateJob } from '../support/function.js';
import { realFunction } from '../support/real-function.js';

function interpret({ template, request, options, delims }: TemplateJob): string | TemplateError {
  try {
    const parsed = parseTemplate(template, { options, delims });
    const output = parsed.execute(request ?? {});
    // A second run meets what the first has remembered, and the hook takes other paths.
    if (parsed.execute(request ?? {}, { onMissingKey() {} }) !== output) throw new Error('The second run differs.');
    // Both sides show a stray byte as U+FFFD.
    return withoutStrayBytes(output);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw new Error(`The interpreter crashed on ${template}`, { cause: error });
  }
}

/** Expects the same output from both engines, or a failure of both at the same stage. Counts each outcome. */
export function expectSameAsGo(jobs: readonly TemplateJob[]) {
  const counts = { printed: 0, failed: 0, refused: 0 };
  const differences: string[] = [];
  const interpreted = jobs.map(interpret);
  const printed = realFunction.printAll(jobs.filter((_, at) => typeof interpreted[at] === 'string')).reverse();
  for (const [at, job] of jobs.entries()) {
    const ours = interpreted[at]!;
    // What passes our limits may never end in Go.
    if (typeof ours !== 'string' && (ours.kind === 'unsupported' || ours.kind === 'limit')) {
      counts.refused++;
      continue;
    }
    const { output, error } = typeof ours === 'string' ? printed.pop()! : realFunction.print(job);
    const same =
      typeof ours === 'string'
        ? ours === output
        : error !== undefined && (ours.kind === 'parse') === !error.startsWith('cannot execute template');
    if (same) counts[error === undefined ? 'printed' : 'failed']++;
    else {
      const shown = typeof ours === 'string' ? JSON.stringify(ours) : ours.message;
      differences.push(
        `${job.template} ${job.options?.join() ?? ''}\n  ours: ${shown}\n  Go:   ${error ?? JSON.stringify(output)}`,
      );
    }
  }
  const shortest = differences.sort((left, right) => left.length - right.length).slice(0, 12);
  if (differences.length > 0) expect.fail(`${differences.length} of ${jobs.length} differ:\n${shortest.join('\n')}`);
  return counts;
}

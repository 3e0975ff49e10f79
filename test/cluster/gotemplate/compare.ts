import { afterAll, beforeAll, expect } from 'vitest';
import { parseTemplate, TemplateError } from '../../../src/gotemplate/index.js';
import { withoutStrayBytes } from '../../../src/gotemplate/values/bytes.js';
import { startGoEngine, type GoEngine, type GoJob } from '../support/go-engine.js';

/** Set these to search further than the test does by default. */

export let go: GoEngine;
beforeAll(async () => {
  go = await startGoEngine();
});
afterAll(() => go.stop());

function interpret({ template, request, options, delims }: GoJob): string | TemplateError {
  try {
    const parsed = parseTemplate(template, { options, delims });
    const output = parsed.execute(request ?? {});
    // A second run meets what the first has remembered, and the hook takes other paths.
    if (parsed.execute(request ?? {}, { onMissingKey() {} }) !== output) throw new Error('The second run differs.');
    // JSON cannot carry a stray byte back from Go, so both sides show one as U+FFFD.
    return withoutStrayBytes(output);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw new Error(`The interpreter crashed on ${template}`, { cause: error });
  }
}

/** Expects the same output from both engines, or a failure of both at the same stage. Counts each outcome. */
export async function expectSameAsGo(jobs: readonly GoJob[]) {
  const counts = { printed: 0, failed: 0, refused: 0 };
  const differences: string[] = [];
  await Promise.all(
    jobs.map(async (job) => {
      const ours = interpret(job);
      // What passes our limits may never end in Go.
      if (typeof ours !== 'string' && (ours.kind === 'unsupported' || ours.kind === 'limit')) {
        counts.refused++;
        return;
      }
      const { output, error } = await go.run(job);
      const stage = /executing|is an incomplete|no such template/.test(error ?? '') ? 'execution' : 'parse';
      const same =
        typeof ours === 'string'
          ? ours === output
          : error !== undefined && (ours.kind === 'parse') === (stage === 'parse');
      if (same) counts[error === undefined ? 'printed' : 'failed']++;
      else {
        const shown = typeof ours === 'string' ? JSON.stringify(ours) : ours.message;
        differences.push(
          `${job.template} ${job.options?.join() ?? ''}\n  ours: ${shown}\n  Go:   ${error ?? JSON.stringify(output)}`,
        );
      }
    }),
  );
  const shortest = differences.sort((left, right) => left.length - right.length).slice(0, 12);
  if (differences.length > 0) expect.fail(`${differences.length} of ${jobs.length} differ:\n${shortest.join('\n')}`);
  return counts;
}

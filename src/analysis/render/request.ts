import { asServed } from '../../apiserver/schema/index.js';
import { FindingsError, InputError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import type { Document, Located } from '../../core/manifests/index.js';
import type { Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { KnownKinds } from '../validate/known-kinds.js';
import { Validation } from '../validate/validation.js';

/** The one request among these documents, checked as `airframe validate` checks it. */
export function singleRequest(
  platform: LoadedPlatform,
  documents: readonly Document[],
  file: string,
): { request: Located<Manifest>; warnings: Finding[] } {
  const kinds = new KnownKinds(asServed(platform.xrds, platform.compositions), []);
  // The simulation checks the choice of Composition itself, as `--variant` may replace it.
  const validation = new Validation(kinds, () => []);
  for (const document of documents) validation.add(document);
  if (hasErrors(validation.findings)) throw new FindingsError(validation.findings);

  const [request, second] = documents.filter(({ value }) => kinds.recognize(value));
  if (!request) {
    const found = count(documents.length, documents.length > 0 ? 'other document' : 'document');
    const problem = {
      code: 'no-requests',
      file,
      message: 'There is no request here.',
      found,
      expected: kinds.describe(),
    };
    throw new FindingsError([{ ...problem, severity: 'error', fix: 'Check the path and --dist.' }]);
  }
  if (second) {
    throw new InputError({
      code: 'not-one-request',
      ...second.locate(),
      message: 'This is a second request, and render takes one.',
      fix: 'Give it a file with one request, or pipe one to `airframe render -`.',
    });
  }
  return { request: request as Located<Manifest>, warnings: validation.findings };
}

import { checkLastingDefaults } from '../../apiserver/definition/lasting-defaults.js';
import { FindingsError, isReportedError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { lineOf, type Origins } from '../../core/findings/origins.js';
import { unparsedDistDocuments } from '../../core/manifests/dist-documents.js';
import { distFromDocuments, readDist, type Dist, type Document } from '../../core/manifests/index.js';

/**
 * Refuses a default that a request cannot get rid of, unless the output folder has it already. There it may be
 * released, and stays the app's warning. So does every such default when there is no readable folder to compare with.
 */
export function checkNewFields(
  written: Iterable<readonly [string, Buffer]>,
  output: string,
  cwd: string,
  { owners }: Origins,
): void {
  const faults = faultsIn(() => distFromDocuments([...written].flatMap(schemasWithDefaults)));
  const earlier = faults?.size ? faultsIn(() => readDist(output, cwd)) : undefined;
  if (!faults || !earlier) return;
  const added = [...faults].filter(([field]) => !earlier.has(field)).map(([, finding]) => finding);
  if (added.length === 0) return;
  const released = `If clusters already run this field, put their XRD into ${output} before you synthesise.`;
  throw new FindingsError(
    added.map((found) => ({ ...found, ...lineOf(owners, found), severity: 'error', fix: `${found.fix} ${released}` })),
  );
}

/** Parses only these: the Compositions beside them are most of the text. */
function schemasWithDefaults([name, content]: readonly [string, Buffer]): Document[] {
  const mayHoldOne = (text: string): boolean => text.includes('openAPIV3Schema') && /default["']?\s*:/.test(text);
  if (!mayHoldOne(content.toString('latin1'))) return [];
  return unparsedDistDocuments(content, name).flatMap(({ text, parse }) => (mayHoldOne(text) ? parse() : []));
}

function faultsIn(read: () => Dist): Map<string, Finding> | undefined {
  try {
    return new Map(
      read().xrds.flatMap(({ value }) =>
        checkLastingDefaults(value).map((finding) => [`${value.metadata.name} ${finding.field}`, finding] as const),
      ),
    );
  } catch (error) {
    if (isReportedError(error)) return undefined;
    throw error;
  }
}

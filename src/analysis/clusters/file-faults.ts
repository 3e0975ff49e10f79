// Where Argo CD reads a file of requests otherwise than a YAML parser does, or does not read it at all.
import type { Finding } from '../../core/findings/finding.js';
import { decodeText, isManifest, type Document } from '../../core/manifests/index.js';
import { valueAt } from '../../core/model/json.js';
import { isSkipped, syncs, type ApplicationSource } from './applications.js';

/** Argo CD passes over a file that it cannot read, unless the file holds all of these. */
const MANIFEST_WORDS = ['apiVersion:', 'kind:', 'metadata:'];
const FREEZES = 'It then syncs nothing of the Application.';

/** Argo CD cuts a file at the lines that start with `---`, and takes one document from each part. */
const MISREAD = [
  {
    pattern: /^\.\.\.(?:[ \t].*)?\n(?:[ \t]*(?:#.*)?\n)*(?!---|\.\.\.|%)[ \t]*[^\s#]/gm,
    message: 'Argo CD drops a document that follows "..." without an error, and prunes it if it is live.',
    fix: 'Separate documents with "---".',
  },
  {
    pattern: /^---[ \t]*[^\s#]/gm,
    message: `Argo CD refuses a file in which more than a comment follows "---" on its line. ${FREEZES}`,
    fix: 'Start the document on the next line.',
  },
  { pattern: /^%(?:YAML|TAG) /gm, message: `Argo CD refuses a file with a directive. ${FREEZES}`, fix: 'Remove it.' },
];

/** The errors of a file that an Application syncs. */
export function misreadings(content: Uint8Array, file: string, documents: readonly Document[]): Finding[] {
  const text = decodeText(content, file).replaceAll('\r\n', '\n');
  const isMeant = documents.some(({ value }) => isManifest(value)) || MANIFEST_WORDS.every((it) => text.includes(it));
  if (!isMeant) return [];
  const error = { code: 'misread-file', severity: 'error', file } as const;
  return [
    ...MISREAD.flatMap(({ pattern, ...words }) => {
      const at = text.search(pattern);
      return at < 0 ? [] : [{ ...error, line: text.slice(0, at).split('\n').length, ...words }];
    }),
    ...documents
      .filter(({ value }) => typeof valueAt(value, ['kind']) !== 'string')
      .map((document) => ({
        ...error,
        ...document.locate(),
        message: `Argo CD refuses this file, because this document has no kind. ${FREEZES}`,
        fix: 'Remove the document, or the "---" that cuts it off from its object.',
      })),
  ];
}

/** Warns of objects that lie in a source's folder, and are left out for another reason than its `exclude`. */
export function leftOut(
  source: ApplicationSource,
  { name, content }: { readonly name: string; readonly content: Uint8Array },
  documents: () => readonly Document[],
): Finding[] {
  const isWrongName = !syncs(source, name) && syncs(source, name.replace(/\.\w+$/, '.yaml'));
  const isMarked = syncs(source, name) && isSkipped({ content });
  const first = isWrongName || isMarked ? documents().find(({ value }) => isManifest(value)) : undefined;
  if (!first) return [];
  const reason = isMarked ? 'holds the text +argocd:skip-file-rendering' : 'has another ending than the files it takes';
  return [
    {
      code: 'not-synced',
      severity: 'warning',
      file: first.file,
      message: `The Application ${source.application} leaves this file out, because it ${reason}. Its requests do not reach the cluster.`,
      fix: isMarked ? 'Remove that text.' : 'End its name with .yaml, in lower case.',
    },
  ];
}

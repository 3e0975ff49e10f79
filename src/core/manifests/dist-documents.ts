// A folder of XRDs and Compositions may be a whole repository, in which not every `.yaml` or `.json` file is one.
import { basename } from 'node:path';
import { isReportedError } from '../findings/errors.js';
import { unparsedDocuments, type Document, type UnparsedDocument } from './documents.js';

const PRODUCT_KIND = /\bkind["']?\s*:\s*["']?(?:Composition|CompositeResourceDefinition)\b/;
/** Editors and compilers allow comments in these. */
const SETTINGS_FILE = /^(?:[tj]sconfig.*|devcontainer|settings|renovate)\.json$/;

/**
 * The documents of a file in such a folder. A template, such as one of a Helm chart, is no YAML until it is filled in.
 * Its value is its text, so that a change to it still shows. One that holds an XRD or a Composition is refused.
 */
export function unparsedDistDocuments(content: string | Uint8Array, file: string): UnparsedDocument[] {
  const documents = unparsedDocuments(content, file);
  // The whole file counts, since a stray "---" can cut off the end of a Composition. cdk8s writes no templates.
  const mustParse = (): boolean => file.endsWith('.k8s.yaml') || documents.some(({ text }) => PRODUCT_KIND.test(text));
  return documents.map(({ text, parse }) => ({
    text,
    parse(): Document[] {
      try {
        return parse();
      } catch (error) {
        const isOther = (text.includes('{{') || SETTINGS_FILE.test(basename(file))) && !mustParse();
        if (!isOther || !isReportedError(error) || error.findings[0]?.code !== 'invalid-yaml') throw error;
        return [{ value: text, file, findings: [], locate: () => ({ file, line: 1, column: 1 }) }];
      }
    },
  }));
}

export function distDocuments(content: string | Uint8Array, file: string): Document[] {
  return unparsedDistDocuments(content, file).flatMap(({ parse }) => parse());
}

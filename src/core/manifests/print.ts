import {
  DEFAULT_SCALAR_STYLE_RULES,
  defineScalarTag,
  dump,
  DUMP_SCHEMA,
  NOT_RESOLVED,
  SCALAR_STYLE,
  type ScalarStyleRule,
} from 'js-yaml';
import { printable } from '../findings/text.js';
import { resolvePlainScalar } from './scalars.js';

// The printer quotes every string that a tag of its schema would read as something else. Its own schema covers
// YAML 1.1 and 1.2; this adds what only kubectl reads as a number (`0X1f`, `1_e3`), and what some YAML 1.1 readers take for another type (`=`, `.e3`).
const SCHEMA = DUMP_SCHEMA.withTags(
  defineScalarTag('!kubectl', {
    implicit: true,
    resolve: (text) =>
      /^(=|[-+]?\.?[eE][-+]?\d+)$/.test(text) || resolvePlainScalar(text) !== text ? text : NOT_RESOLVED,
    identify: () => false,
  }),
);

/** Readers disagree on a block whose last line holds only blanks. */
const quoteBlankEnd: ScalarStyleRule = (layout) => {
  if (/\n[ \t]+\n*$/.test(layout.node.value.slice(-1000))) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

/** Only inside double quotes can a character be escaped. */
const quoteUnprintable: ScalarStyleRule = (layout) => {
  if (printable(layout.node.value) !== layout.node.value) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

const OPTIONS = {
  schema: SCHEMA,
  lineWidth: -1,
  quoteStyle: 'double',
  scalarStyleRules: [quoteBlankEnd, quoteUnprintable, ...Object.values(DEFAULT_SCALAR_STYLE_RULES)],
} as const;

/** A YAML stream that reads back the same under YAML 1.1, YAML 1.2 and kubectl. */
export function printYaml(documents: readonly unknown[]): string {
  return documents
    .map((document) =>
      // Through JSON, so that undefined is left out and nothing is printed as an alias.
      printable(dump(JSON.parse(JSON.stringify(document)), OPTIONS)),
    )
    .join('---\n');
}

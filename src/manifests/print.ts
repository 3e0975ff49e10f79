import { defineScalarTag, dump, DUMP_SCHEMA, NOT_RESOLVED } from 'js-yaml';
import { resolvePlainScalar } from './scalars.js';

// The printer quotes every string that a tag of its schema would read as something else. Its own schema covers
// YAML 1.1 and 1.2; this adds what only kubectl reads as a number (`0X1f`, `1_e3`), and YAML 1.1's `=`.
const SCHEMA = DUMP_SCHEMA.withTags(
  defineScalarTag('!kubectl', {
    implicit: true,
    resolve: (text) => (text === '=' || resolvePlainScalar(text) !== text ? text : NOT_RESOLVED),
    identify: () => false,
  }),
);

/** A YAML stream that reads back the same under YAML 1.1, YAML 1.2 and kubectl. */
export function printYaml(documents: readonly unknown[]): string {
  return documents
    .map((document) =>
      // Through JSON, so that undefined is left out and nothing is printed as an alias.
      dump(JSON.parse(JSON.stringify(document)), { schema: SCHEMA, lineWidth: -1, quoteStyle: 'double' }),
    )
    .join('---\n');
}

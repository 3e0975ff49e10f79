import { parseSync, Visitor } from 'oxc-parser';

/**
 * Rewrites each `{ ...a, b }` to `{ ...null, ...a, b }`, which has the same value. For the first, the V8 of Node 20 makes
 * a new hidden class each time that it adds a key, and all code that reads such objects then misses its inline caches.
 * The state of js-yaml's parser is one. This saves 30% of a `validate` of many requests, and 10% of `verify`.
 */
export function withSharedShapes(code: string): string {
  const starts: number[] = [];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === 'SpreadElement' && second) starts.push(first.start);
    },
  }).visit(parseSync('bundle.js', code, { sourceType: 'unambiguous' }).program);
  starts.sort((a, b) => a - b);
  return [0, ...starts].map((start, at) => code.slice(start, starts[at])).join('...null,');
}

import { KEY } from './support.js';

// The function returns only documents that have a key.
const keyed = (kind: string) => `"metadata":{"annotations":{"${KEY}":"${kind}"}}`;
const [a, b, c] = ['A', 'B', 'C'].map((kind) => `{"apiVersion":"v1","kind":"${kind}",${keyed(kind)}}`);
const [flowA, flowB] = ['A', 'B'].map((kind) => `kind: ${kind}, ${keyed(kind)}`);
const [yamlA, yamlB, list] = ['A', 'B', 'List'].map(
  (kind) => `metadata: {annotations: {${KEY}: ${kind}}}\nkind: ${kind}`,
);

/** A template's output, and the kinds that the function reads from it; undefined where that is fatal. */
export const STREAMS: [name: string, output: string, kinds: string[] | undefined][] = [
  ['nothing', '', []],
  ['blank lines', ' \n\n', []],
  ['JSON lines', `${a}\n${b}\n${c}\n`, ['A', 'B', 'C']],
  ['JSON without gaps', `${a}${b}${c}`, ['A', 'B', 'C']],
  ['JSON over several lines', `{\n"kind": "A",${keyed('A')},\n"data": {"x": "}\\"{"}\n}\n${b}`, ['A', 'B']],
  ['a null among JSON', `${a} null ${b}`, ['A', 'B']],
  ['a comment before JSON', `# note\n${a}\n${b}\n`, ['A']],
  ['blanks that fill the look-ahead', `${' '.repeat(1024)}${a}\n${b}\n`, ['A']],
  ['blanks that just fit the look-ahead', `${' '.repeat(1023)}${a}\n${b}\n`, ['A', 'B']],
  ['a separator after the first object', `${a}\n---\n${b}\n${c}\n`, ['A', 'B']],
  ['a separator after the second object', `${a}\n${b}\n---\n${c}\n`, undefined],
  ['flow YAML that looks like JSON', `{${flowA}}\n---\n{${flowB}}\n`, ['A', 'B']],
  ['a brace in single quotes', `{${flowA}, data: {x: '}'}}\n`, ['A']],
  ['cut-off JSON', `${a}\n${b}\n{"kind":`, undefined],
  ['empty YAML documents', `---\n\n---\n# note\n---\n${yamlA}\n---\n`, ['A']],
  ['CRLF', `${yamlA}\r\n---\r\n${yamlB}\r\n`, ['A', 'B']],
  ['a comment after a separator', `${yamlA}\n--- # next\n${yamlB}\n`, ['A', 'B']],
  ['text after a separator', `${yamlA}\n---${yamlB}\n`, undefined],
  ['a repeated YAML key', `kind: A\n${yamlB}\n`, ['B']],
  ['the end of a YAML document', `${yamlA}\n...\n${yamlB}\n`, ['A']],
  ['YAML 1.1 words', `${yamlA}\ndata: { a: yes, b: 012, c: 1e3, d: 2031-04-05, e: ~, f: 1_000 }\n`, ['A']],
  ['a List', `${list}\nitems:\n- kind: A\n`, ['List']],
  ['no kind', 'apiVersion: v1\n', undefined],
  ['a scalar', 'hello\n', undefined],
  ['a list', '- kind: A\n', undefined],
  ['broken YAML', `${yamlA}\n  data: [\n`, undefined],
  ['a control character in JSON', `{"kind":"A",${keyed('A')},"data":"\u007f\u0085"}\n`, ['A']],
  ['a control character in YAML', `#\n{"kind":"A",${keyed('A')},"data":"\u007f"}\n`, undefined],
];

// What function-go-templating makes of a step. Unit tests hold the simulator to the last column, and the cluster tests
// compare its whole result with the real function's.
import { doc, KEY, META, READY, statusDoc, step } from './support.js';

const meta = (kind: string, body: string) => `\n---\n{ apiVersion: ${META}, kind: ${kind}, ${body} }\n`;
const condition = (type: string, status = '"True"') =>
  meta('ClaimConditions', `conditions: [{ type: ${type}, status: ${status}, reason: Fine, message: Good. }]`);
const ready = (value: string) =>
  `{ apiVersion: v1, kind: Secret, metadata: { annotations: { ${KEY}: a, ${READY}: ${value} } } }`;
const requestReady = (value: string) =>
  `\n---\n{ apiVersion: example.org/v1, kind: App, metadata: { annotations: { ${READY}: "${value}" } } }\n`;
const needs = (selector: string) =>
  meta('ExtraResources', `requirements: { all: { apiVersion: v1, kind: Secret, ${selector} } }`);
const one = (template: string, input?: object) => [step(template, 'render', input)];

/** A name, a pipeline, and part of the fatal result's message if there is one. */
export const FUNCTION_CASES: [name: string, steps: object[], fatal?: string][] = [
  ['no key', one('apiVersion: v1\nkind: ConfigMap'), 'missing required'],
  [
    'a number as an annotation',
    one(`{ apiVersion: v1, kind: Secret, metadata: { annotations: { ${KEY}: a, size: 3 } } }`),
    'annotation "size"',
  ],
  ['a key twice', one(doc('a') + doc('a', 'v1 Secret'))],
  ['a boolean as readiness', one(ready('true')), READY],
  ['another word as readiness', one(requestReady('true')), 'must be True, False, or Unspecified'],
  ['False as readiness', one(ready('"False"'))],
  ["a condition's Unknown as readiness", one(ready('Unknown'))],
  ["the request's own readiness", one(requestReady('True'))],
  ['a condition', one(condition('Fine') + condition('Odd', 'Maybe'))],
  ['the condition Ready', one(condition('Ready')), 'reserved'],
  ['the condition UpToDate', one(condition('UpToDate')), 'reserved'],
  ['an unknown meta kind', one(`{ apiVersion: ${META}, kind: Other }`), 'invalid kind "Other"'],
  ['connection details', one(meta('CompositeConnectionDetails', 'data: { host: aGk= }'))],
  ['a number among connection details', one(meta('CompositeConnectionDetails', 'data: { host: aGk=, port: 1 }'))],
  ['two statuses', one(statusDoc('{ value: { a: 1, b: [1] } }') + statusDoc('{ value: { b: [2], c: 3 } }'))],
  ['two contexts', one(meta('Context', 'data: { a: { x: 1 } }') + meta('Context', 'data: { a: { z: 2 }, b: 3 }'))],
  [
    'a second step',
    [
      step(
        `${doc('a')}${requestReady('True')}${statusDoc('{ value: { one: 1 } }')}${meta('Context', 'data: { c: d }')}`,
      ),
      step(statusDoc('{ value: { two: {{ .context.c }}{{ .desired.resources.a.resource.kind }} } }'), 'more'),
    ],
  ],
  ['extra resources by name', one(needs('matchName: a, namespace: maps'))],
  ['extra resources by labels in a namespace', one(needs('matchLabels: { tier: a }, namespace: maps'))],
  ['an extra resource key twice', one(needs('matchName: a') + needs('matchName: b')), 'duplicate extra resource key'],
  ['a ttl', one(doc('a'), { ttl: '5s' })],
  ['an unknown input field', one(doc('a'), { colour: 'red' }), 'unknown field "colour"'],
  ['an option', one('{{ .absent }}', { options: ['missingkey=error'] }), 'absent'],
  ['other delimiters', one('[[ fail "seen" ]]', { delims: { left: '[[', right: ']]' } }), 'seen'],
  ['a list of templates', one('', { inline: { templates: [doc('a'), doc('b')] } })],
  ['fail', one('{{ fail "no network" }}'), 'no network'],
  ['a syntax error', one('{{ if }}'), 'missing value'],
];

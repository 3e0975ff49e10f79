import type * as JsYaml from 'js-yaml';
import { lazily } from '../../core/lazy-package.js';
import { refuse, unsupported } from '../error.js';
import { spend } from '../run.js';
import { hasStrayBytes } from '../values/bytes.js';
import { Dict } from '../values/dict.js';
import { deepCopy, entriesOf } from '../values/maps.js';
import { isMap, type Value } from '../values/value.js';
import { resolveWord } from './scalars.js';

const jsYaml = lazily<typeof JsYaml>('js-yaml');
const DEEPEST = 1000;

function eventsOf(text: string): JsYaml.Event[] {
  const { parseEvents, YAMLException } = jsYaml();
  if (hasStrayBytes(text)) refuse('yaml: invalid UTF-8');
  if (/[^\t\n\r -~\x85\xa0-\ufffd]/.test(text)) refuse('yaml: control characters are not allowed');
  if (/[\x85\u2028\u2029]/.test(text)) unsupported('a Unicode line break in YAML');
  // go-yaml counts these indents in its own way.
  if (/^\s*[|>][+-]?\d|[|>][+-]?\n[ \n]*\t/.test(text)) unsupported('a YAML block that starts with white space');
  spend(100 + 4 * text.length);
  try {
    return parseEvents(text, { maxDepth: DEEPEST });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // go-yaml lets the lines inside brackets and quotes start anywhere.
    if (error.reason === 'deficient indentation') unsupported('YAML with lines indented less than their parent');
    // It also stops reading where the first document seems to end.
    if (error.reason.startsWith('end of the stream')) unsupported('YAML with stray text after the document');
    return refuse(`yaml: line ${(error.mark?.line ?? 0) + 1}: ${error.reason}`);
  }
}

/** The first document, with the types that go-yaml v3 gives: an integer is an `int`. */
export function fromYaml(source: string): Value {
  const { EVENT_ID, SCALAR_STYLE, getScalarValue } = jsYaml();
  const text = source.replace(/^\ufeff/, '');
  const events = eventsOf(text);
  const anchors = new Map<string, Value>();
  let at = 1;

  const isPlain = (event: JsYaml.Event | undefined): boolean =>
    event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0;

  function takeEnd(): boolean {
    return events[at]?.type === EVENT_ID.POP && ++at > 0;
  }

  function list(): Value {
    const items: Value[] = [];
    while (!takeEnd()) items.push(node());
    return items;
  }

  function map(): Value {
    const own = new Map<string, Value>();
    const merged: [string, Value][][] = [];
    while (!takeEnd()) {
      const plain = isPlain(events[at]);
      const [key, value] = [node(), node()];
      if (typeof key !== 'string') unsupported('a YAML key that is not text');
      if (own.has(key)) refuse(`yaml: mapping key ${JSON.stringify(key)} already defined`);
      if (key !== '<<' || !plain) own.set(key, value);
      else {
        for (const source of Array.isArray(value) ? value : [value]) {
          merged.unshift(
            isMap(source) ? entriesOf(source) : refuse('yaml: map merge requires map or sequence of maps'),
          );
        }
      }
    }
    return Dict.of([...merged.flat(), ...own]);
  }

  function node(): Value {
    const event = events[at++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      return anchors.has(anchor)
        ? deepCopy(anchors.get(anchor))
        : refuse(`yaml: unknown anchor '${anchor}' referenced`);
    }
    const tag = event.tagStart < 0 ? '!!str' : text.slice(event.tagStart, event.tagEnd);
    if (tag !== '!!str') unsupported(`the YAML tag ${tag}`);
    let value: Value;
    if (event.type !== EVENT_ID.SCALAR) value = event.type === EVENT_ID.MAPPING ? map() : list();
    else value = isPlain(event) ? resolveWord(getScalarValue(text, event)) : getScalarValue(text, event);
    if (event.anchorStart >= 0) anchors.set(anchor, value);
    return value;
  }

  return node();
}

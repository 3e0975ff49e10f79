import { Yaml } from 'cdk8s';
import { isJsonObject } from '../../core/model/json.js';
import { unicodeEscape } from '../../core/findings/text.js';
import { remembered } from '../../core/run-memory.js';

// How the serialiser knows its nodes. cdk8s has its own copy of it, so importing the classes would load a second.
const NODE_TYPE = Symbol.for('yaml.node.type');

/** Plain data for everyone but cdk8s's YAML serialiser, which calls the hidden `toJSON` and gets quotes and a comment. */
export function forYaml(manifest: object, comment: string | undefined): object {
  const toJSON = (key?: string): unknown => {
    // JSON.stringify passes a key.
    if (key !== undefined) return manifest;
    const { apiVersion, ...rest } = manifest as Record<string, unknown>;
    const fields = Object.entries(rest).filter(([, value]) => value !== undefined);
    return {
      apiVersion: { [NODE_TYPE]: Symbol.for('yaml.scalar'), value: apiVersion, comment: comment && ` ${comment}` },
      ...Object.fromEntries(fields.map(([name, value]) => [name, verbatim(valueText(value, '').replace(/^ /, ''))])),
    };
  };
  return Object.defineProperty({ ...manifest }, 'toJSON', { value: toJSON });
}

// Text that needs no quotes, and text that is a block as it stands. Neither need find all such text.
const WORDS = /^(?!(?:[yn]|yes|no|true|false|on|off|null|e[-+]?\d+)$)[a-z](?!.*(?:: | #|[: ]$))[ -~]{0,1000}$/i;
const LINES = /^[!-~][ -~\n]*[!-~]\n?$/;

/**
 * What cdk8s's serialiser prints after the colon of a key at `indent`. Plain data is printed here, and the rest is left
 * to it: it took 13% of the synth benchmark's app, and 18% of a run in the watch.
 */
function valueText(value: unknown, indent: string): string {
  const inner = `${indent}  `;
  if (typeof value === 'boolean' || (Number.isSafeInteger(value) && !Object.is(value, -0))) return ` ${String(value)}`;
  if (typeof value === 'string' && WORDS.test(value)) return ` ${value}`;
  if (typeof value === 'string' && value.includes('\n') && LINES.test(value))
    return ` ${value.endsWith('\n') ? '|' : '|-'}\n${inner}${indented(value.trimEnd(), inner)}`;
  const byCdk8s = (): string => Yaml.stringify({ k: quoted(value) }).slice('k:'.length, -1);
  if (typeof value === 'string')
    return indented(
      remembered(() => `yaml ${value}`, byCdk8s),
      indent,
    );
  return collectionText(value, inner) || indented(byCdk8s(), indent);
}

/** Each item or field on a line of its own. Empty if there is none, or if a key needs quotes. */
function collectionText(value: unknown, indent: string): string {
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) {
      const lines = valueText(item, indent);
      // A list or a map starts on the line of its dash.
      text += `\n${indent}-${lines.startsWith('\n') ? lines.slice(indent.length + 2) : lines}`;
    }
  } else if (isJsonObject(value) && Object.keys(value).every((key) => WORDS.test(key))) {
    for (const key of Object.keys(value)) {
      if (value[key] !== undefined) text += `\n${indent}${key}:${valueText(value[key], indent)}`;
    }
  }
  return text;
}

function indented(text: string, indent: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${indent}`);
}

// cdk8s writes YAML 1.1 and leaves these words bare, and Kubernetes or a YAML 1.2 reader takes them for something else.
const MISREAD = /^(=|<<|[-+]?0[oOXB][\da-fA-F_]+|[-+]?[\d_.]+[eE][-+]?[\d_]+|[-+]_[\d_.]+)$/;
// YAML 1.1 takes these for line breaks or refuses them, and the serialiser escapes none of them.
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
// The serialiser writes these as blocks. Kubernetes refuses one that starts with a tab, and one of white space loses it.
const BROKEN_BLOCK = /^(?=[^\n]*\n)(?:\n*\t|\n* [ \t\n]*$)/;

function isMisread(text: string): boolean {
  return MISREAD.test(text) || BROKEN_BLOCK.test(text) || text.search(UNPRINTABLE) >= 0;
}

/** A deep copy in which text that YAML would misread is written as JSON. For shared parts cdk8s would write anchors. */
export function quoted(value: unknown): unknown {
  if (typeof value === 'string') return isMisread(value) ? asJson(value) : value;
  if (Array.isArray(value)) return value.map(quoted);
  if (!isJsonObject(value)) return value;
  if (Object.keys(value).some(isMisread)) return asJson(value);
  const entries = Object.entries<unknown>(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries.map(([key, field]) => [key, quoted(field)]));
}

function asJson(value: unknown): object {
  return verbatim(JSON.stringify(value).replace(UNPRINTABLE, unicodeEscape));
}

/** A node that cdk8s's YAML serialiser prints as this text. It is typed as an alias, the only node that may print itself. */
function verbatim(text: string): object {
  return { [NODE_TYPE]: Symbol.for('yaml.alias'), toString: () => text };
}

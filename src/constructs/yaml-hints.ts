import { Scalar } from 'yaml';
import { isJsonObject } from '../model/json.js';

/** Plain data for everyone but cdk8s's YAML serialiser, which calls the hidden `toJSON` and gets quotes and a comment. */
export function forYaml(manifest: object, comment: string | undefined): object {
  const toJSON = (key?: string): unknown => {
    // JSON.stringify passes a key.
    if (key !== undefined) return manifest;
    const { apiVersion, ...rest } = quoted(manifest) as Record<string, unknown>;
    return { apiVersion: Object.assign(new Scalar(apiVersion), { comment: comment && ` ${comment}` }), ...rest };
  };
  return Object.defineProperty({ ...manifest }, 'toJSON', { value: toJSON });
}

// cdk8s writes YAML 1.1 and leaves these bare, and Kubernetes or a YAML 1.2 reader takes them for something else.
const MISREAD = /^(=|[-+]?0[oOXB][\da-fA-F_]+|[-+]?[\d_.]+[eE][-+]?[\d_]+|[-+]_[\d_.]+)$/;
// YAML 1.1 takes these for line breaks or refuses them, and the serialiser escapes none of them.
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/;

/** A copy that shares nothing, or cdk8s would write anchors, and in which misread words carry their quotes. */
function quoted(value: unknown): unknown {
  if (typeof value === 'string') {
    // As a key, the serialiser writes << bare even when told to quote it.
    if (value === '<<' || UNPRINTABLE.test(value)) return escapedText(value);
    return MISREAD.test(value) ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE }) : value;
  }
  if (Array.isArray(value)) return value.map(quoted);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries<unknown>(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => [quoted(key), quoted(field)] as const);
  return entries.every(([key]) => typeof key === 'string') ? Object.fromEntries(entries) : new Map(entries);
}

/** The serialiser asks only an alias to print itself, so this text poses as one. */
function escapedText(text: string): object {
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const escaped = JSON.stringify(text).replace(new RegExp(UNPRINTABLE, 'g'), escape);
  return { [Symbol.for('yaml.node.type')]: Symbol.for('yaml.alias'), toString: () => escaped };
}

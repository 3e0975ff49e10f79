import { isJsonObject } from '../../core/model/json.js';
import { unicodeEscape } from '../../core/findings/text.js';

// How the serialiser knows its nodes. cdk8s has its own copy of it, so importing the classes would load a second.
const NODE_TYPE = Symbol.for('yaml.node.type');

/** Plain data for everyone but cdk8s's YAML serialiser, which calls the hidden `toJSON` and gets quotes and a comment. */
export function forYaml(manifest: object, comment: string | undefined): object {
  const toJSON = (key?: string): unknown => {
    // JSON.stringify passes a key.
    if (key !== undefined) return manifest;
    const { apiVersion, ...rest } = quoted(manifest) as Record<string, unknown>;
    return {
      apiVersion: { [NODE_TYPE]: Symbol.for('yaml.scalar'), value: apiVersion, comment: comment && ` ${comment}` },
      ...rest,
    };
  };
  return Object.defineProperty({ ...manifest }, 'toJSON', { value: toJSON });
}

// cdk8s writes YAML 1.1 and leaves these words bare, and Kubernetes or a YAML 1.2 reader takes them for something else.
const MISREAD = /^(=|<<|[-+]?0[oOXB][\da-fA-F_]+|[-+]?[\d_.]+[eE][-+]?[\d_]+|[-+]_[\d_.]+)$/;
// YAML 1.1 takes these for line breaks or refuses them, and the serialiser escapes none of them.
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

function isMisread(text: string): boolean {
  return MISREAD.test(text) || text.search(UNPRINTABLE) >= 0;
}

/** A deep copy in which text that YAML would misread is written as JSON. For shared parts cdk8s would write anchors. */
function quoted(value: unknown): unknown {
  if (typeof value === 'string') return isMisread(value) ? asJson(value) : value;
  if (Array.isArray(value)) return value.map(quoted);
  if (!isJsonObject(value)) return value;
  if (Object.keys(value).some(isMisread)) return asJson(value);
  const entries = Object.entries<unknown>(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries.map(([key, field]) => [key, quoted(field)]));
}

/** A node that cdk8s's YAML serialiser prints as JSON. It is typed as an alias, the only node that may print itself. */
function asJson(value: unknown): object {
  const text = JSON.stringify(value).replace(UNPRINTABLE, unicodeEscape);
  return { [NODE_TYPE]: Symbol.for('yaml.alias'), toString: () => text };
}

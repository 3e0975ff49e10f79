import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { Scalar, YAMLMap } from 'yaml';
import { writtenMark } from '../model/conventions.js';
import { isJsonObject } from '../model/json.js';

/** A file of `dist/` whose manifests are made when the app is synthesised. */
export class ManifestChart extends Chart {
  readonly #produce: () => readonly object[];
  #manifests?: readonly object[];

  constructor(scope: Construct, id: string, produce: () => readonly object[]) {
    // Below another construct, cdk8s would add a hash to the file's name.
    super(scope.node.root, id);
    this.#produce = produce;
    // cdk8s validates before it writes, so a mistake stops it before the first file.
    this.node.addValidation({ validate: () => (this.#produced(), []) });
  }

  override toJson(): object[] {
    const own = this.#produced().map((manifest, at) =>
      forYaml(manifest, at === 0 ? writtenMark(this.node.id) : undefined),
    );
    return this.node.children.length === 0 ? own : [...own, ...(super.toJson() as object[])];
  }

  #produced(): readonly object[] {
    return (this.#manifests ??= this.#produce());
  }
}

/** Plain data for tests. Only a serialiser calls the hidden `toJSON`, and gets the quotes and the comment. */
function forYaml(manifest: object, comment: string | undefined): object {
  const toJSON = (): unknown => {
    const { apiVersion, ...rest } = quoted(manifest) as Record<string, unknown>;
    return { apiVersion: Object.assign(new Scalar(apiVersion), { comment: comment && ` ${comment}` }), ...rest };
  };
  return Object.defineProperty({ ...manifest }, 'toJSON', { value: toJSON });
}

// cdk8s writes YAML 1.1 and leaves these bare, and Kubernetes or a YAML 1.2 reader takes them for something else.
const MISREAD = /^(=|<<|[-+]?0[oOXB][\da-fA-F_]+|[-+]?[\d_.]+[eE][-+]?[\d_]+|[-+]_[\d_.]+)$/;
// YAML 1.1 takes these for line breaks or refuses them, and the serialiser escapes none of them.
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/;

/** A copy that shares nothing, or cdk8s would write anchors, and in which misread words carry their quotes. */
function quoted(value: unknown): unknown {
  if (typeof value === 'string') {
    if (UNPRINTABLE.test(value)) return new EscapedText(value);
    return MISREAD.test(value) ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE }) : value;
  }
  if (Array.isArray(value)) return value.map(quoted);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries<unknown>(value)
    .filter(([, field]) => field !== undefined)
    .map(([key, field]) => [quoted(key), quoted(field)] as const);
  if (entries.every(([key]) => typeof key === 'string')) return Object.fromEntries(entries);
  const map = new YAMLMap();
  for (const [key, field] of entries) map.add({ key, value: field });
  return map;
}

/** The serialiser asks only a collection to print itself, so this text poses as one. */
class EscapedText extends YAMLMap {
  constructor(private readonly text: string) {
    super();
    this.flow = true;
  }

  override toString(): string {
    const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return JSON.stringify(this.text).replace(new RegExp(UNPRINTABLE, 'g'), escape);
  }

  override toJSON(): string {
    return this.text;
  }
}

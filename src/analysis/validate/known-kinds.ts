import { distance } from 'fastest-levenshtein';
import { closest, didYouMean } from '../../core/findings/suggest.js';
import { isManifest } from '../../core/manifests/index.js';
import { isJsonObject, type Json, type JsonObject } from '../../core/model/json.js';
import { type Crd, groupOf, versionOf, type Xrd } from '../../core/model/objects.js';
import { claimCrdFromXrd, crdFromXrd, kindSchemasOf } from '../../apiserver/schema/index.js';
import type { KindSchema, Problem } from '../../apiserver/schema/index.js';
import { oneOf, show } from '../../apiserver/schema/problem.js';

/** A request, one that cannot be checked because it misnames its kind, or (undefined) something else. */
export type Recognition = { readonly kind: KindSchema } | { readonly problem: Problem } | undefined;

const MOST_TYPOS = 2;

/** The kinds that can be requested. */
export class KnownKinds {
  readonly #served: KindSchema[];
  /** The API groups that are all ours, so that an unknown kind in one is a mistake. */
  readonly #groups: Set<string>;
  readonly #crds: Crd[];

  constructor(xrds: readonly Xrd[], crds: readonly Crd[]) {
    this.#crds = [...xrds.flatMap((xrd) => [crdFromXrd(xrd), claimCrdFromXrd(xrd) ?? []].flat()), ...crds];
    this.#served = this.#crds.flatMap(kindSchemasOf);
    this.#groups = new Set(xrds.map((xrd) => xrd.spec.group));
  }

  /** `Database (platform.example.org/v1alpha1)`, for each. */
  describe(): string {
    return oneOf(this.#served.map(({ kind, apiVersion }) => `${kind} (${apiVersion})`));
  }

  recognize(value: Json): Recognition {
    if (Array.isArray(value)) return this.#bareList(value);
    if (!isJsonObject(value)) return this.#garbled(value);
    const kind = this.#served.find((served) => served.kind === value.kind && served.apiVersion === value.apiVersion);
    if (kind) return { kind };
    const problem = this.#misnamed(value);
    return problem ? { problem } : this.#garbled(value);
  }

  /** Recognises a request that a `//` comment or a missing space has turned into other, valid YAML. */
  #garbled(value: Json): Recognition {
    if (isManifest(value)) return undefined;
    const texts = isJsonObject(value)
      ? Object.entries(value).map(([key, part]) => `${key}: ${show(part)}`)
      : [show(value)];
    const found = texts.find(
      (text) =>
        /^(?!apiVersion: )[^:]*apiVersion/.test(text) && [...this.#groups].some((group) => text.includes(`${group}/`)),
    );
    if (found === undefined) return undefined;
    const message = 'This looks like a request, but does not read as an object with an apiVersion.';
    const fix = 'Start comments with "#", and put a space after each ":".';
    return { problem: { code: 'not-an-object', path: [], message, found, expected: 'an object', fix } };
  }

  #bareList(items: readonly Json[]): Recognition {
    if (!items.some((item) => this.recognize(item))) return undefined;
    const message = 'Kubernetes does not read a bare list of requests.';
    const fix = 'Separate the requests with "---", or make them the items of a "kind: List".';
    return { problem: { code: 'not-an-object', path: [], message, found: 'a list', expected: 'an object', fix } };
  }

  #misnamed(object: JsonObject): Problem | undefined {
    const { apiVersion, kind } = object;
    if (typeof apiVersion !== 'string' || apiVersion === '') {
      const namesakes = this.#served.filter((served) => served.kind === kind);
      const isMeant = namesakes.length > 0 || (isJsonObject(object.metadata) && isJsonObject(object.spec));
      const choices = (namesakes.length > 0 ? namesakes : this.#served).map((served) => served.apiVersion);
      return isMeant ? unusable(object, 'apiVersion', choices) : undefined;
    }
    const group = this.#groups.has(apiVersion) ? apiVersion : groupOf(apiVersion);
    const inGroup = this.#crds.filter(({ spec }) => spec.group === group);
    const crd = inGroup.find(({ spec }) => spec.names.kind === kind);
    if (crd) return unknownVersion(crd, apiVersion);
    if (!this.#groups.has(group)) return this.#misspeltGroup(apiVersion, kind);
    const kinds = inGroup.map(({ spec }) => spec.names.kind);
    if (typeof kind !== 'string' || kind === '') return unusable(object, 'kind', kinds);
    const message = `${group} has no kind ${show(kind)}.${didYouMean(kind, kinds)}`;
    return { code: 'unknown-kind', path: ['kind'], message, found: show(kind), expected: oneOf(kinds) };
  }

  /** Reports a known kind in a misspelt API group. Other groups have kinds of the same names, so it must be close. */
  #misspeltGroup(apiVersion: string, kind: Json | undefined): Problem | undefined {
    const group = groupOf(apiVersion).toLowerCase();
    const meant = this.#served.find((served) => {
      const ours = served.crd.spec.group;
      if (served.kind !== kind || !this.#groups.has(ours)) return false;
      if (group === '') return apiVersion !== 'v1' && apiVersion === versionOf(served.apiVersion);
      return group.length <= ours.length + MOST_TYPOS && distance(group, ours) <= MOST_TYPOS;
    });
    if (!meant) return undefined;
    const message = `${meant.kind} is not in the API group ${show(groupOf(apiVersion))}. Did you mean "${meant.apiVersion}"?`;
    return {
      code: 'unknown-group',
      path: ['apiVersion'],
      message,
      found: show(apiVersion),
      expected: meant.apiVersion,
    };
  }
}

function unknownVersion(crd: Crd, apiVersion: string): Problem {
  const { group, names, versions } = crd.spec;
  const served = versions.filter((version) => version.served).map(({ name }) => name);
  const version = apiVersion === group ? '' : versionOf(apiVersion);
  const fault = versions.some(({ name }) => name === version) ? 'does not serve the version' : 'has no version';
  const meant = served.length === 1 ? served[0] : closest(version, served);
  return {
    code: 'unknown-version',
    path: ['apiVersion'],
    message: `${names.kind} ${fault} ${show(version)}.${meant === undefined ? '' : ` Did you mean "${meant}"?`}`,
    found: show(apiVersion),
    expected:
      served.length > 0 ? oneOf(served.map((name) => `${group}/${name}`)) : 'a served version, but there is none',
  };
}

function unusable(object: JsonObject, field: 'apiVersion' | 'kind', choices: readonly string[]): Problem {
  const value = object[field];
  const typo = value === undefined ? closest(field, Object.keys(object)) : undefined;
  return {
    code: value === undefined ? 'missing-field' : 'wrong-type',
    path: [typo ?? field],
    message: `The document has no usable ${field}.${typo === undefined ? '' : ` Did you mean "${field}", not ${show(typo)}?`}`,
    found: value === undefined ? 'nothing' : show(value),
    expected: oneOf([...new Set(choices)]),
  };
}

// Reads a live cluster. It runs only `kubectl api-resources` and `kubectl get`.
import { InputError } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { isManifest } from '../../../core/manifests/index.js';
import { COMPOSITE_LABEL } from '../../../core/model/crossplane.js';
import { listOf, mapOf, parseJson, textOf } from '../../../core/model/json.js';
import { groupOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { hideInText } from '../../../core/model/secrets.js';
import { remnantsOf } from '../objects.js';
import { Kubectl, type KubectlOptions, type KubectlResult } from './kubectl.js';
import { describeId, hasId, idOf, isCalled, isOfType, Unread } from './source.js';
import type { Filter, Found, KindNaming, ObjectId, ObjectType, Source, Wanted } from './source.js';

interface ServedKind extends KindNaming {
  readonly apiVersion: string;
  /** `plural.group`, as RBAC and kubectl name it. */
  readonly resource: string;
  readonly namespaced: boolean;
  readonly categories: readonly string[];
}

interface Question {
  readonly id: ObjectId;
  readonly served: ServedKind;
}

type Answers = Map<Question, Manifest | Unread | undefined>;

/** A row of `kubectl api-resources -o wide`: name, short names, version, scope, kind, and last the categories. */
const ROW = /^([a-z\d][a-z\d-]*) +(?:(\S+) +)?(\S+) +(true|false) +(\S+).*?(\S*) *$/gm;

export async function openCluster(options: KubectlOptions): Promise<Source> {
  const kubectl = new Kubectl(options);
  // It also fails when one aggregated API is down, and then lists the others.
  const { stdout, error } = await kubectl.run(['api-resources', '--output=wide', '--no-headers']);
  const kinds = [...stdout.matchAll(ROW)].map(
    ([, plural = '', short = '', apiVersion = '', namespaced, kind = '', categories = '']): ServedKind => ({
      apiVersion,
      group: groupOf(apiVersion),
      kind,
      aliases: [plural, ...short.split(',')],
      resource: [plural, groupOf(apiVersion)].filter((part) => part !== '').join('.'),
      namespaced: namespaced === 'true',
      categories: categories.split(','),
    }),
  );
  if (kinds.length === 0) throw unreachable(error ?? 'kubectl lists no kinds.');
  return new Cluster(kubectl, kinds, error);
}

class Cluster implements Source {
  readonly contents = [];
  /** The questions of one turn of the event loop share a call, as each call may have to log in. */
  #batch?: { readonly questions: Question[]; readonly answers: Promise<Answers> };

  constructor(
    private readonly kubectl: Kubectl,
    private readonly kinds: readonly ServedKind[],
    /** Why `kinds` may be incomplete. */
    private readonly discoveryError: string | undefined,
  ) {}

  async find({ kind: word, name, namespace }: Wanted): Promise<Found> {
    const served = this.#requestKind(word);
    const id = { group: served.group, kind: served.kind, name, namespace: served.namespaced ? namespace : undefined };
    const result = await this.#fetch([{ id, served }]);
    const [object] = objectsIn(result);
    if (object) return { id: idOf(object), object };
    if (result.error !== undefined) {
      if (!isForbidden(result.error)) throw unreachable(result.error);
      throw new InputError({
        code: 'permission-missing',
        message: `You may not read ${describeId(id)}.`,
        found: hideInText(result.error),
        fix: `Check the namespace, or ask for the permission to get ${served.resource}.`,
      });
    }
    // After a deletion in the background, the request goes first and its resources can hang.
    const where = id.namespace === undefined ? [] : [`--namespace=${id.namespace}`];
    const scope = served.namespaced ? where : ['--all-namespaces'];
    const left = await this.kubectl.run([
      'get',
      this.#composable(),
      ...scope,
      ...selector({ [COMPOSITE_LABEL]: name }),
    ]);
    const remnants = remnantsOf(id, objectsIn(left));
    if (remnants[0]) {
      const home = served.namespaced ? idOf(remnants[0]).namespace : undefined;
      return { id: { ...id, namespace: home }, remnants, error: left.error };
    }
    const place = served.namespaced && id.namespace === undefined ? " in the context's namespace" : '';
    const unchecked = left.error === undefined ? '' : ' Whether resources of it are left could not be read.';
    throw new InputError({
      code: 'request-not-found',
      message: `${describeId(id)} does not exist${place}.${unchecked}`,
      found: left.error && hideInText(left.error),
      fix: 'Check the name, --namespace and --context. If it is new, look whether Argo CD has synced it.',
    });
  }

  async get(id: ObjectId): Promise<Manifest | Unread | undefined> {
    const served = this.#served(id);
    if (!served) return this.#unserved(id);
    if (!this.#batch) {
      const questions: Question[] = [];
      const answers = new Promise((next) => setImmediate(next)).then(() => {
        this.#batch = undefined;
        return this.#answer(questions);
      });
      this.#batch = { questions, answers };
    }
    const question = { id, served };
    this.#batch.questions.push(question);
    return (await this.#batch.answers).get(question);
  }

  async list(type: ObjectType, { namespace, labels = {}, about }: Filter): Promise<Manifest[] | Unread> {
    const served = this.#served(type);
    if (!served) return this.#unserved(type) ?? [];
    const scope = namespace === undefined ? '--all-namespaces' : `--namespace=${namespace}`;
    const fields = about === undefined ? [] : [`--field-selector=involvedObject.uid=${about}`];
    const result = await this.kubectl.run(['get', served.resource, scope, ...fields, ...selector(labels)]);
    return result.error === undefined ? objectsIn(result) : unread(result.error, 'list', served, namespace);
  }

  isRequest(object: Manifest): boolean {
    return this.kinds.some((served) => isRequestKind(served) && isOfType(object, served));
  }

  serves(type: ObjectType): boolean {
    return this.#served(type) !== undefined;
  }

  /** kubectl would take a provider's `Database` or `Bucket` for the request's. */
  #requestKind(word: string): ServedKind {
    const requests = this.kinds.filter(isRequestKind);
    const matches = requests.filter((served) => isCalled(served, word));
    if (matches[0] && matches.length === 1) return matches[0];
    if (matches.length === 0 && this.discoveryError !== undefined) throw unreachable(this.discoveryError);
    const names = requests.map(({ kind }) => kind.toLowerCase());
    throw new InputError({
      code: 'unknown-kind',
      message:
        matches.length > 0
          ? `More than one kind of request is called "${word}".`
          : `The cluster has no kind of request called "${word}".${didYouMean(word, names)}`,
      expected: (matches.length > 0 ? matches : requests).map(({ resource }) => resource).join(', ') || undefined,
      fix: matches.length > 0 ? 'Add the API group to the kind.' : 'Check the kind and --context.',
    });
  }

  #served({ group, kind }: ObjectType): ServedKind | undefined {
    return this.kinds.find((served) => served.group === group && served.kind === kind);
  }

  /** No object of a kind exists that the cluster does not serve. */
  #unserved({ group }: ObjectType): Unread | undefined {
    const error = this.discoveryError;
    return error?.includes(`${group}/`) ? new Unread('failed', error) : undefined;
  }

  #composable(): string {
    const others = this.kinds.filter(({ kind }) => /^(Cluster)?(Usage|ProviderConfig)$/.test(kind));
    const managed = this.kinds.some(({ categories }) => categories.includes('managed')) ? ['managed'] : [];
    return ['composite', ...managed, ...others.map(({ resource }) => resource)].join(',');
  }

  async #answer(questions: readonly Question[]): Promise<Answers> {
    const result = await this.#fetch(questions);
    const objects = objectsIn(result);
    const answers: Answers = new Map(questions.map((it) => [it, objects.find((object) => hasId(object, it.id))]));
    const { error } = result;
    if (error === undefined) return answers;
    // An error does not say plainly which object it is about, so each kind that has a gap is asked on its own.
    const gaps = questions.filter((question) => !answers.get(question));
    const kinds = [...new Set(gaps.map(({ served }) => served))];
    if (kinds.length > 1) {
      const parts = await Promise.all(kinds.map((kind) => this.#answer(gaps.filter(({ served }) => served === kind))));
      return new Map([...answers, ...parts.flatMap((part) => [...part])]);
    }
    for (const gap of gaps) answers.set(gap, unread(error, 'get', gap.served, gap.id.namespace));
    return answers;
  }

  /** Names go through standard input, where none can pass for a flag. */
  #fetch(questions: readonly Question[]): Promise<KubectlResult> {
    const items = questions.map(({ id: { group, version, kind, name, namespace }, served }) => ({
      apiVersion: version ? [group, version].filter((part) => part !== '').join('/') : served.apiVersion,
      kind,
      metadata: { name, namespace: served.namespaced ? namespace : undefined },
    }));
    const input = items.map((item) => JSON.stringify(item)).join('\n');
    return this.kubectl.run(['get', '--filename=-', '--ignore-not-found', '--output=json'], input);
  }
}

function isRequestKind({ categories }: ServedKind): boolean {
  return categories.includes('composite') || categories.includes('claim');
}

function selector(labels: NonNullable<Filter['labels']>): string[] {
  const terms = Object.entries(labels).map(([name, value]) => `${name}=${textOf(value)}`);
  return [`--selector=${terms.join(',')}`, '--output=json'];
}

function objectsIn({ stdout, error }: KubectlResult): Manifest[] {
  if (stdout.trim() === '') return [];
  const value = parseJson(stdout);
  // Otherwise everything that was asked for would seem not to exist.
  if (value === undefined && error === undefined) throw unreachable('kubectl printed something other than JSON.');
  const all = mapOf(value).kind === 'List' ? listOf(mapOf(value).items) : [value];
  return all.filter(isManifest).filter((object) => nameOf(object) !== '');
}

function isForbidden(error: string): boolean {
  return /\(Forbidden\)|is forbidden/.test(error);
}

function unread(error: string, verb: string, { resource, namespaced }: ServedKind, namespace?: string): Unread {
  if (!isForbidden(error)) return new Unread('failed', error);
  const place = namespace === undefined ? ' in all namespaces' : ` in ${namespace}`;
  return new Unread('forbidden', `${verb} ${resource}${namespaced ? place : ''}`);
}

function unreachable(error: string): InputError {
  return new InputError({
    code: 'cluster-unreachable',
    message: 'kubectl cannot read the cluster.',
    found: hideInText(error),
    fix: 'Check --context, --kubeconfig and your login, for example with `kubectl api-resources`.',
  });
}

// Reads what `kubectl get -o yaml` printed. What a dump lacks may exist all the same.
import { FindingsError, InputError } from '../../../core/findings/errors.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { Host } from '../../../core/host.js';
import { isManaged } from '../../../core/kinds/index.js';
import { BUILT_IN_GROUPS } from '../../../core/kinds/kubernetes.js';
import { readDocuments } from '../../../core/manifests/index.js';
import { listOf, mapOf, textOf, type JsonObject } from '../../../core/model/json.js';
import { groupOf, hasLabels, identityOf, nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { manifestsOf } from '../../../simulator/platform/load.js';
import { controllerOf, isDeleting, remnantsOf, TYPES } from '../objects.js';
import { describeId, hasId, idFrom, idOf, isCalled, isOfType, typeOf, Unread } from './source.js';
import type { Filter, Found, ObjectId, ObjectType, Source, Wanted } from './source.js';

const LACKING = new Unread('not-in-dump');
const MOST_NAMED = 10;

export async function openDump(paths: readonly string[], host: Pick<Host, 'cwd' | 'stdin'>): Promise<Source> {
  const objects = new Map<string, Manifest>();
  const versionOf = (object?: Manifest): number => Number(mapOf(object?.metadata).resourceVersion ?? 0);
  for (const object of await readDocuments(paths, host).then(manifestsOf).catch(refuseDamaged)) {
    // Of two copies of an object, the later state counts.
    const identity = identityOf(object);
    if (!(versionOf(object) < versionOf(objects.get(identity)))) objects.set(identity, object);
  }
  return new Dump([...objects.values()]);
}

/** The exit code of findings would say that the request is not Ready. */
function refuseDamaged(error: unknown): never {
  throw error instanceof FindingsError && error.findings[0] ? new InputError(error.findings[0]) : error;
}

class Dump implements Source {
  readonly #xrds: readonly JsonObject[];

  constructor(readonly contents: readonly Manifest[]) {
    this.#xrds = contents.filter((object) => isOfType(object, TYPES.xrd)).map(({ spec }) => mapOf(spec));
  }

  async find({ kind, name, namespace }: Wanted): Promise<Found> {
    const isMeant = (id: ObjectId): boolean =>
      id.name === name &&
      (namespace === undefined || (id.namespace ?? namespace) === namespace) &&
      isCalled({ ...id, aliases: this.#aliases(id) }, kind);
    const named = this.contents.filter((object) => isMeant(idOf(object)));
    // A request that Crossplane has never touched bears no mark of one.
    const possible = named.filter((object) => !isManaged(object) && !BUILT_IN_GROUPS.has(groupOf(object.apiVersion)));
    const marked = named.filter((object) => this.isRequest(object));
    const matches = marked.length > 0 ? marked : possible;
    const [object] = matches;
    if (object && matches.length === 1) return { id: idOf(object), object };
    if (object) {
      throw new InputError({
        code: 'not-one-request',
        message: `The dump has more than one ${kind} called "${name}".`,
        found: matches.map((each) => identityOf(each)).join(', '),
        fix: 'Choose one with --namespace, or add the API group to the kind.',
      });
    }
    // Resources that are being deleted show that their request may really be gone.
    const owners = this.contents
      .filter(isDeleting)
      .map((each) => idFrom(controllerOf(each), namespaceOf(each)))
      .filter(isMeant);
    const [owner] = owners;
    if (owner && owners.every((other) => other.namespace === owner.namespace)) {
      return { id: owner, remnants: remnantsOf(owner, this.contents) };
    }
    const composer = named.map((each) => idFrom(controllerOf(each), namespaceOf(each))).find((id) => id.name !== '');
    if (composer) {
      throw new InputError({
        code: 'request-not-found',
        message: `${describeId({ group: '', kind, name, namespace })} is no request. It belongs to ${describeId(composer)}.`,
        fix: `Ask for ${composer.kind.toLowerCase()}/${composer.name}.`,
      });
    }
    const requests = this.contents.filter((each) => this.isRequest(each));
    const shown = requests.slice(0, MOST_NAMED).map((each) => describeId(idOf(each)));
    throw new InputError({
      code: 'request-not-found',
      message: `The dump has no request ${describeId({ group: '', kind, name, namespace })}.${
        requests.some((each) => nameOf(each) === name) ? '' : didYouMean(name, requests.map(nameOf))
      }`,
      found: [...shown, ...(requests.length > MOST_NAMED ? ['and more'] : [])].join(', ') || 'no request',
      fix: 'Check the kind, the name and --namespace, or add the request to the dump.',
    });
  }

  async get(id: ObjectId): Promise<Manifest | Unread> {
    return this.contents.find((object) => hasId(object, id)) ?? LACKING;
  }

  async list(type: ObjectType, { namespace, labels = {}, about }: Filter): Promise<Manifest[] | Unread> {
    const all = this.contents.filter(
      (object) => isOfType(object, type) && (namespace === undefined || ['', namespace].includes(namespaceOf(object))),
    );
    if (all.length === 0) return LACKING;
    return all.filter((object) => hasLabels(object, labels) && mapOf(object.involvedObject).uid === about);
  }

  isRequest(object: Manifest): boolean {
    if (this.#names(typeOf(object))) return true;
    const spec = mapOf(object.spec);
    const marks = ['crossplane', 'resourceRefs', 'compositionRef', 'compositionSelector', 'compositeDeletePolicy'];
    return !isManaged(object) && marks.some((field) => spec[field] !== undefined);
  }

  serves(type: ObjectType): boolean {
    return this.contents.some((object) => isOfType(object, type));
  }

  #names({ group, kind }: ObjectType): JsonObject | undefined {
    const own = this.#xrds.filter((spec) => spec.group === group);
    return own.flatMap(({ names, claimNames }) => [mapOf(names), mapOf(claimNames)]).find((it) => it.kind === kind);
  }

  #aliases(type: ObjectType): string[] {
    const names = this.#names(type);
    if (names) return [names.plural, ...listOf(names.shortNames)].map(textOf);
    const singular = type.kind.toLowerCase();
    return [`${singular}s`, `${singular}es`, singular.replace(/y$/, 'ies')];
  }
}

import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import type { Dist, Document } from '../../core/manifests/index.js';
import { formatPath, listOf, valueAt, type FieldPath, type Json, type JsonObject } from '../../core/model/json.js';
import { groupKindOf, groupOf, nameOf, namespaceOf, type Composition, type Xrd } from '../../core/model/objects.js';
import { REFERENCES_ANNOTATION, type DeclaredReference, type ReferencePart } from '../../core/model/references.js';
import { scopeOf } from '../../apiserver/schema/derive.js';
import { SchemaRegistry, type KindSchema } from '../../apiserver/schema/index.js';
import { LoadedPlatform, selectComposition } from '../../simulator/index.js';
import type { Destination } from '../clusters/request-files.js';
import { referencesOf } from '../shared/references.js';

/** A request that another one names. */
interface Wanted {
  readonly kind: string;
  readonly name: string;
  /** Where it must be: the cluster, the kind and the namespace. */
  readonly shelf: string;
  readonly namespace: string;
  /** It may be filed elsewhere, or not be read at all. */
  readonly isDoubtful: boolean;
  readonly path: FieldPath;
  readonly document: Document;
}

/** Finds the requests that name another request which is not among the documents. */
export class ReferenceCheck {
  readonly #platform: LoadedPlatform;
  readonly #readers: ReadonlySet<string>;
  readonly #declared = new Map<Composition, DeclaredReference[]>();
  readonly #names = new Map<string, Set<string>>();
  readonly #wanted: Wanted[] = [];
  readonly #unchecked = new Map<string, Finding>();

  constructor(dist: Dist) {
    const [xrds, compositions] = [dist.xrds.map(({ value }) => value), dist.compositions.map(({ value }) => value)];
    const readers = compositions.filter(({ metadata }) => metadata.annotations?.[REFERENCES_ANNOTATION]);
    this.#readers = new Set(readers.map(({ spec }) => groupKindOf({ ...spec.compositeTypeRef })));
    const schemas = new SchemaRegistry();
    this.#platform = new LoadedPlatform({ xrds, compositions: readers.length > 0 ? compositions : [], schemas });
  }

  /** `request` is the document as the API server stores it, unless it is refused. */
  add(kind: KindSchema, document: Document, place: Partial<Destination>, request: JsonObject | undefined): void {
    if (this.#readers.size === 0) return;
    const stated = document.value as JsonObject;
    const namespace = kind.namespaced ? namespaceOf(stated) || (place.namespace ?? 'default') : '';
    const own = shelfOf(place, stated, namespace);
    this.#names.set(own, (this.#names.get(own) ?? new Set<string>()).add(nameOf(stated)));
    const xrd = request && this.#readers.has(groupKindOf(stated)) && this.#platform.xrdOf(kind);
    if (!xrd) return;
    for (const reference of this.#referencesOf(xrd, request)) {
      const target = this.#platform.xrdOf(reference);
      // No request describes an object of another kind.
      if (!target && groupOf(reference.apiVersion) !== xrd.spec.group) continue;
      if ([reference.name, reference.namespace].some((part) => part && !part.field && part.value === undefined)) {
        const message = `A ${kind.kind} reads a ${reference.kind} whose name is computed, so it was not checked that it exists.`;
        this.#unchecked.set(message, { code: 'reference-unchecked', severity: 'warning', message });
        continue;
      }
      for (const [path, name] of textsOf(reference.name, request)) {
        const [[, other] = []] = reference.namespace ? textsOf(reference.namespace, request, path) : [];
        const where = target && scopeOf(target) !== 'Namespaced' ? '' : other || namespace;
        const shelf = shelfOf(place, { apiVersion: reference.apiVersion, kind: reference.kind }, where);
        const isDoubtful = reference.conditional === true || where !== namespace;
        this.#wanted.push({ kind: reference.kind, name, shelf, namespace: where, isDoubtful, path, document });
      }
    }
  }

  /** Call it once every document has been added. */
  findings(): { readonly finding: Finding; readonly document?: Document }[] {
    const missing = this.#wanted.flatMap(({ kind, name, shelf, namespace, isDoubtful, path, document }) => {
      const names = this.#names.get(shelf) ?? new Set<string>();
      if (names.has(name)) return [];
      const scope = namespace && ` in the namespace ${JSON.stringify(namespace)}`;
      const finding: Finding = {
        code: 'reference-missing',
        severity: isDoubtful ? 'warning' : 'error',
        ...document.locate(path),
        ...(path.length > 0 && { field: formatPath(path) }),
        message: `There is no ${kind} ${JSON.stringify(name)}${scope} among these requests, so this one would wait for it.${didYouMean(name, [...names])}`,
        fix: `Correct the name, or request that ${kind}. If it is in another file, pass that file too.`,
      };
      return { finding, document };
    });
    const distinct = new Map(missing.map((entry) => [JSON.stringify(entry.finding), entry]));
    return [...distinct.values(), ...[...this.#unchecked.values()].map((finding) => ({ finding }))];
  }

  #referencesOf(xrd: Xrd, request: JsonObject): DeclaredReference[] {
    const selection = selectComposition(this.#platform, xrd, request);
    if ('error' in selection) return [];
    const references = this.#declared.get(selection.composition) ?? referencesOf(selection.composition);
    this.#declared.set(selection.composition, references);
    return references;
  }
}

function shelfOf({ cluster }: Partial<Destination>, type: JsonObject, namespace: string): string {
  return `${cluster ?? ''} ${groupKindOf(type)} ${namespace}`;
}

/** Each text that a part stands for, with its field. In a list that `beside` also passes through, it takes that item. */
function textsOf({ value, field }: ReferencePart, request: Json, beside: FieldPath = []): [FieldPath, string][] {
  if (!field) return value === undefined ? [] : [[[], value]];
  const paths = field.reduce<FieldPath[]>(
    (starts, step, at) =>
      starts.flatMap((start) => {
        if (typeof step === 'string') return [[...start, step]];
        const isShared = start.every((key, depth) => key === beside[depth]) && beside[at] !== undefined;
        return listOf(valueAt(request, start)).flatMap((_, item) =>
          isShared && item !== beside[at] ? [] : [[...start, item]],
        );
      }),
    [[]],
  );
  return paths.flatMap((path): [FieldPath, string][] => {
    const text = valueAt(request, path);
    return typeof text === 'string' ? [[path, text]] : [];
  });
}

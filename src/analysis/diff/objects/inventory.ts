import { isManifest, type Document } from '../../../core/manifests/index.js';
import { valueAt } from '../../../core/model/json.js';
import { groupOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { textAt } from './lists.js';

/** The value after `apiVersion` or `kind`, in YAML, in JSON inside a string, or in a template's `dict`. */
const API_VERSION = /apiVersion[\\"':\s]+(?:([a-z\d.-]+)\/)?v\d/g;
const KIND = /\bkind[\\"':\s]+([A-Z]\w*)/g;

interface Mentions {
  readonly text: string;
  readonly groups: readonly string[];
  readonly kinds: readonly string[];
}

/** The objects of one side, and what the rules ask about them. */
export class Inventory {
  readonly objects: readonly Manifest[];
  #mentions?: readonly Mentions[];

  constructor(documents: readonly Document[]) {
    this.objects = documents.map(({ value }) => value).filter(isManifest);
  }

  ofKind(...kinds: string[]): Manifest[] {
    return this.objects.filter(({ kind }) => kinds.includes(kind));
  }

  has(kind: string, name: string): boolean {
    return this.ofKind(kind).some((object) => nameOf(object) === name);
  }

  /** Whether an XRD defines this resource. `name` is its plural or its kind. */
  offers(group: string, name: string): boolean {
    return this.ofKind('CompositeResourceDefinition').some(
      (xrd) =>
        textAt(xrd, 'spec', 'group') === group &&
        ['plural', 'kind'].some((form) => textAt(xrd, 'spec', 'names', form) === name),
    );
  }

  holdsKind(group: string, kind: string): boolean {
    return this.ofKind(kind).some(({ apiVersion }) => groupOf(apiVersion) === group);
  }

  /** The API groups that some Composition names. */
  get composedGroups(): string[] {
    return [...new Set(this.mentions.flatMap(({ groups }) => groups))];
  }

  /** Whether a Composition names both the group and a kind with this plural. It reads the text, so no branch is missed. */
  composes(group: string, plural: string): boolean {
    const fits = (kind: string): boolean =>
      plural.startsWith(kind.toLowerCase().slice(0, -1)) && [0, 1, 2].includes(plural.length - kind.length);
    return this.mentions.some(({ groups, kinds }) => groups.includes(group) && kinds.some(fits));
  }

  /** Whether the pipeline of a Composition holds this text. */
  pipelinesMention(word: string): boolean {
    return this.mentions.some(({ text }) => text.includes(word));
  }

  private get mentions(): readonly Mentions[] {
    return (this.#mentions ??= this.ofKind('Composition').map((composition) => {
      const text = JSON.stringify(['pipeline', 'resources'].map((field) => valueAt(composition, ['spec', field])));
      const all = (pattern: RegExp): string[] => [...new Set(Array.from(text.matchAll(pattern), ([, it = '']) => it))];
      return { text, groups: all(API_VERSION), kinds: all(KIND) };
    }));
  }
}

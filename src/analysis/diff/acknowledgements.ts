import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { count } from '../../core/findings/text.js';
import type { Document } from '../../core/manifests/index.js';
import { isJsonObject, textOf, valueAt, type FieldPath, type Json } from '../../core/model/json.js';
import type { Judged } from './report.js';
import type { SidesReader } from './sides.js';

const KEYS = ['id', 'change', 'reason'];
const SHAPE = 'a list of entries, each with an id and a reason, as "airframe diff" prints them';

export interface Acknowledgement {
  readonly id: string;
  readonly reason: string;
  readonly locate: () => ReturnType<Document['locate']>;
}

function parseAcknowledgements(documents: readonly Document[]): Acknowledgement[] {
  return documents.flatMap((document) => {
    const refuse = (path: FieldPath, message: string): InputError =>
      new InputError({ code: 'invalid-acknowledgement', message, expected: SHAPE, ...document.locate(path) });
    const [duplicate] = document.findings;
    if (duplicate) throw new InputError(duplicate);
    if (!Array.isArray(document.value)) throw refuse([], 'This is not a list of acknowledgements.');
    return document.value.map((entry: Json, at): Acknowledgement => {
      if (!isJsonObject(entry)) throw refuse([at], 'This entry is not a mapping.');
      const unknown = Object.keys(entry).find((key) => !KEYS.includes(key));
      if (unknown !== undefined) {
        throw refuse([at, unknown], `An entry has no field ${JSON.stringify(unknown)}.${didYouMean(unknown, KEYS)}`);
      }
      if (typeof entry.id !== 'string') throw refuse([at], 'This entry has no id.');
      const reason = entry.reason ?? '';
      if (typeof reason !== 'string') throw refuse([at, 'reason'], 'The reason is not text.');
      return { id: entry.id.trim(), reason: reason.trim(), locate: () => document.locate([at]) };
    });
  });
}

/** The entries of the head, and with `--head` those of the work tree too. A file that is yet to be written has none. */
export function readAcknowledgements(reader: SidesReader, file: string): Acknowledgements {
  const entries = [...new Set([reader.head, reader.workTree()])]
    .flatMap((side) => parseAcknowledgements(reader.documents(side, file, side.read(file) ?? [])))
    .filter(({ id, reason }, at, all) => all.findIndex((it) => it.id === id && it.reason === reason) === at);
  if (entries.length === 0) return new Acknowledgements([], []);
  return new Acknowledgements(entries, reader.earlierDocuments(reader.base, file, reader.base.read(file) ?? []));
}

/** Decides which changes are acknowledged, and remembers which entries were of use. */
export class Acknowledgements {
  private readonly asked = new Set<string>();

  /** An entry that the base holds too was written for an earlier change. It approves no repeat of that change. */
  constructor(
    private readonly entries: readonly Acknowledgement[],
    private readonly atBase: readonly Document[],
  ) {}

  /** `broader` are the ids of changes that include this one, so that their entries approve it too. */
  judge<T extends { readonly id: string }>(change: T, needed: boolean, broader: readonly string[] = []): Judged<T> {
    if (!needed) return { ...change, blocking: false };
    const entry = this.approving(change.id) ?? broader.map((id) => this.approving(id)).find(Boolean);
    this.asked.add(change.id).add(entry?.id ?? change.id);
    return { ...change, blocking: !entry, acknowledged: entry?.reason };
  }

  /** Whether an entry is written for this change, and for none of these ids. */
  hasEntryBeyond(ids: readonly string[]): boolean {
    return this.entries.some((entry) => this.counts(entry) && !ids.includes(entry.id));
  }

  /** Call it once every change is judged. A partial run cannot tell that an entry is stale. */
  findings(isPartial = false): Finding[] {
    const approved = new Set(this.entries.filter((entry) => this.counts(entry)).map(({ id }) => id));
    const unused = isPartial ? [] : this.entries.filter(({ id }) => !this.asked.has(id));
    const faulty = this.entries.filter(({ id }) => this.asked.has(id) && !approved.has(id));
    const merged = unused.filter((entry) => this.isMerged(entry));
    const stale = (entry: Acknowledgement, message: string, fix: string): Finding => {
      return { code: 'stale-acknowledgement', severity: 'warning', ...entry.locate(), message, fix };
    };
    return [
      ...faulty.map((entry): Finding => {
        const place = { severity: 'error' as const, ...entry.locate() };
        return entry.reason === ''
          ? {
              ...place,
              code: 'acknowledgement-without-reason',
              message: `The entry for ${entry.id} gives no reason.`,
              fix: 'Say why the change is right.',
            }
          : {
              ...place,
              code: 'spent-acknowledgement',
              message: `The entry for ${entry.id} is in the base already, so it was reviewed for an earlier change.`,
              fix: 'Give it a new reason, so that it is reviewed with this change.',
            };
      }),
      ...unused
        .filter((entry) => !this.isMerged(entry))
        .map((entry) =>
          stale(
            entry,
            `The acknowledgement ${entry.id} is stale: it matches no change.`,
            'Remove it. A change that is different or reaches other requests has another id.',
          ),
        ),
      ...merged
        .slice(0, 1)
        .map((first) =>
          stale(
            first,
            `The file holds ${count(merged.length, 'stale acknowledgement')} from earlier changes: ${merged.map(({ id }) => id).join(', ')}.`,
            'Remove them; they approve nothing.',
          ),
        ),
    ];
  }

  private approving(id: string): Acknowledgement | undefined {
    return this.entries.find((entry) => entry.id === id && this.counts(entry));
  }

  private counts(entry: Acknowledgement): boolean {
    return entry.reason !== '' && !this.isMerged(entry);
  }

  private isMerged({ id, reason }: Acknowledgement): boolean {
    // The base's file is not checked: a fault in it must not block the change that mends it.
    const text = (entry: Json, key: string): string => textOf(valueAt(entry, [key])).trim();
    return this.atBase.some(({ value }) =>
      [value].flat().some((old) => text(old, 'id') === id && text(old, 'reason') === reason),
    );
  }
}

// Which line of the app made each part of dist/. The app records it, and the commands point their findings there.
import type { Finding } from './finding.js';
import type { SourceLine } from './user-frame.js';

/** A contract, a variant, a resource or a file of `dist/`. */
export interface Origin {
  /** What findings call it. In the key of a resource, `*` stands for the item of a loop. */
  readonly names: readonly string[];
  readonly at?: SourceLine;
  /** The fields that a later call has set, such as `status`, in the order of the calls. */
  readonly fields?: readonly (readonly [field: string, at: SourceLine])[];
  /** A variant's resources. */
  readonly parts?: readonly Origin[];
  /** It is a request, whose own resources have keys that start with its key. */
  readonly isRequest?: boolean;
}

export interface Origins {
  /** The contracts and the variants. */
  readonly owners: readonly Origin[];
  /** The charts, by id. */
  readonly charts: readonly Origin[];
}

/** The line that made what `where` and `field` name, or else the line of the variant or contract around it. */
export function lineOf(owners: readonly Origin[], place: Pick<Finding, 'where' | 'field'>): SourceLine | undefined {
  const [name = '', key] = place.where ?? [];
  const [owner, rival] = owners.filter(({ names }) => names.includes(name));
  if (!owner || rival) return undefined;
  if (key === undefined) return lineOfField(owner, place.field);
  const part = partOf(owner.parts ?? [], key);
  // Under a nested request, the field may be one of its resources'.
  return (part && lineOfField(part, part.isRequest ? undefined : place.field)) ?? owner.at;
}

function lineOfField({ at, fields = [] }: Origin, field = ''): SourceLine | undefined {
  const covers = (set: string): boolean => field === set || field.startsWith(`${set}.`) || field.startsWith(`${set}[`);
  return fields.findLast(([set]) => covers(set))?.[1] ?? at;
}

/** Tries ever looser readings of the key, because an item may hold slashes. A key that two parts fit names neither. */
function partOf(parts: readonly Origin[], key: string): Origin | undefined {
  const fits = (pattern: string, item: string, rest = ''): boolean => {
    const pieces = pattern.split('*').map((piece) => piece.replace(/[^\w\s]/g, '\\$&'));
    return new RegExp(`^${pieces.join(item)}${rest}$`, 's').test(key);
  };
  const readings: ((name: string, part: Origin) => boolean)[] = [
    (name) => name === key,
    (name) => fits(name, '[^/]+'),
    (name) => fits(name, '.+'),
    (name, { isRequest = false }) => isRequest && fits(name, '.+', '/.+'),
  ];
  for (const reading of readings) {
    const found = parts.filter((part) => part.names.some((name) => reading(name, part)));
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}

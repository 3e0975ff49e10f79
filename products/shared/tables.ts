// The tables that say what each class means on one variant, and the changes that a team makes to them.
/* oxlint-disable typescript/consistent-type-assertions -- TypeScript cannot follow a key through Object.entries. */

type Row = Readonly<Record<string, unknown>>;
type Table = Readonly<Record<string, Row>>;

/** A row for each class, with a name for each value. */
export interface Tables {
  readonly sizes?: Table;
  readonly availability?: Table;
}

/** Some values of some rows. */
export type TableChanges<All, Name extends keyof Tables> =
  All extends Readonly<Record<Name, infer Rows>> ? { readonly [Class in keyof Rows]?: Partial<Rows[Class]> } : never;

/** The tables with the given values in place of their own. */
export function changedTables(
  tables: Tables,
  changes: Readonly<Record<keyof Tables, object | undefined>>,
  placeOf: (table: string) => string,
): Tables {
  const changed = (name: keyof Tables): Table => {
    const [table = {}, rows = {}] = [tables[name], changes[name] as Partial<Table> | undefined];
    requireAmong(placeOf(name), Object.keys(rows), Object.keys(table));
    return Object.fromEntries(
      Object.entries(table).map(([key, row]) => {
        const given = rows[key] ?? {};
        if (typeof given !== 'object') {
          throw new Error(`${placeOf(name)}.${key} must be an object, such as ${JSON.stringify(row)}.`);
        }
        const values = Object.entries(given).filter(([, value]) => value !== undefined);
        const names = values.map(([each]) => each);
        requireAmong(`${placeOf(name)}.${key}`, names, Object.keys(row));
        return [key, { ...row, ...Object.fromEntries(values) }];
      }),
    );
  };
  return { sizes: changed('sizes'), availability: changed('availability') };
}

/** One value of each row, as `match` takes it. */
export function column<Class extends string, Values, Name extends keyof Values>(
  table: Readonly<Record<Class, Values>>,
  name: Name,
): Record<Class, Values[Name]> {
  const entries = Object.entries<Values>(table).map(([key, row]) => [key, row[name]]);
  return Object.fromEntries(entries) as Record<Class, Values[Name]>;
}

export function requireAmong(place: string, given: readonly string[], known: readonly string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const expected = known.length > 0 ? `Use ${known.join(', ')}.` : 'There is nothing to set here.';
  throw new Error(`${place} cannot have ${JSON.stringify(unknown)}. ${expected}`);
}

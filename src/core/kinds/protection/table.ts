// The short forms in which the tables of protections are written.
import type { Protection } from '../facts.js';

export const ON = [true, false] as const;
export const OFF = [false, true] as const;

type Details = Pick<Protection, 'unset' | 'unlimited' | 'when' | 'requestMayChange'>;
type Row = (fields: string, safer: Protection['safer'], details?: Details) => Protection[];

/** A function for each thing that a field can guard. `fields` are separated by spaces, and lie below `prefix`. */
export function rowsBelow(prefix: string): Record<Protection['guards'], Row> {
  const row =
    (guards: Protection['guards']): Row =>
    (fields, safer, { when, ...details } = {}) =>
      fields.split(' ').map((field) => ({
        field: prefix + field,
        guards,
        safer,
        ...details,
        ...(when && { when: { ...when, field: prefix + when.field } }),
      }));
  return {
    deletion: row('deletion'),
    backups: row('backups'),
    encryption: row('encryption'),
    access: row('access'),
    availability: row('availability'),
    management: row('management'),
  };
}

/**
 * An alarm fires later when its threshold moves away. `above` and `below` are the values of `operator` for which it
 * fires above the threshold and below it. The threshold may follow the size that a request asks for.
 */
export function alarmThreshold(row: Row, field: string, operator: string, above: string, below: string): Protection[] {
  const firing = (values: string): Details => ({
    when: { field: operator, is: values.split(' ') },
    requestMayChange: true,
  });
  return [...row(field, 'lower', firing(above)), ...row(field, 'higher', firing(below))];
}

/** The protections of kinds, by `service/Kind` as in the other facts. Fields that their names give away may be left out. */
export type ProtectionTable = Readonly<Record<string, readonly (readonly Protection[])[]>>;

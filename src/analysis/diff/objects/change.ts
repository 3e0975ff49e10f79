import type { FieldChange } from '../../../core/model/differences.js';
import type { Json } from '../../../core/model/json.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { Sides } from '../sides.js';
import type { Inventory } from './inventory.js';

/** The grades that somebody has to acknowledge, the gravest first. */
const BLOCKING_GRADES = [
  'other-account',
  'rollback',
  'downgrade',
  'in-use',
  'moved',
  'unprotected',
  'loosened',
  'removed',
  'refused',
  'frozen',
  'undecided',
] as const;

export const OBJECT_GRADES = [
  ...BLOCKING_GRADES,
  'not-judged',
  'waived',
  'updated',
  'created',
  'dropped',
  'simulated',
] as const;
export type ObjectGrade = (typeof OBJECT_GRADES)[number];

export interface Judgement {
  readonly grade: ObjectGrade;
  readonly message: string;
  readonly fix?: string;
}

/** A change to one object of `dist/`, or to one of its fields. */
export interface ObjectChange extends Judgement {
  readonly id: string;
  readonly action: 'added' | 'changed' | 'removed';
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** From the `dist` folder. For a request, it is the path of its file. */
  readonly file: string;
  readonly field?: string;
  readonly from?: Json;
  readonly to?: Json;
  /** A Composition leaves live requests as they are, but a request differs while it is created or a resource fails. */
  readonly differs?: true;
}

export function isBlocking({ grade }: Pick<Judgement, 'grade'>): boolean {
  return BLOCKING_GRADES.some((blocking) => blocking === grade);
}

/** All objects before and after the change. */
export type Inventories = Sides<Inventory>;

export type FieldRule = (change: FieldChange, all: Inventories, object: Sides<Manifest>) => Judgement | undefined;

/** How the changes to a kind are judged. What gets no judgement is reported as not judged. */
export interface KindRules {
  readonly added?: (object: Manifest, all: Inventories) => Judgement | undefined;
  readonly removed?: (object: Manifest, all: Inventories) => Judgement | undefined;
  /** Fields that are compared as a whole, by their path with dots. */
  readonly fields?: Readonly<Record<string, FieldRule>>;
  readonly label?: FieldRule;
  /** Any other field outside `metadata`. */
  readonly rest?: FieldRule;
}

/** A rule that always gives the same judgement. */
export function always(grade: ObjectGrade, message: string): () => Judgement {
  return () => ({ grade, message });
}

// How a Composition says that its requests read objects which they do not compose.
import type { FieldPath } from './json.js';

/** Composition annotation: a JSON list of `DeclaredReference`. */
export const REFERENCES_ANNOTATION = 'airframe/references';

/** Leads the name under which a template requires such an object. No EnvironmentConfig's name has a colon. */
export const REFERENCE_PREFIX = 'airframe:';

/** Fixed text, or a field of the request, in which 0 stands for every item of a list. With neither it is computed. */
export interface ReferencePart {
  readonly value?: string;
  readonly field?: FieldPath;
}

export interface DeclaredReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: ReferencePart;
  /** @default the request's */
  readonly namespace?: ReferencePart;
  /** It is read only under a further condition. */
  readonly conditional?: boolean;
}

import { jsonAnnotation } from '../../core/kinds/declared.js';
import type { Shape } from '../../core/manifests/shape.js';
import type { Composition } from '../../core/model/objects.js';
import { REFERENCES_ANNOTATION, type DeclaredReference } from '../../core/model/references.js';

const PART: Shape = { 'value?': 'text', 'field?': ['a scalar'] };
const SHAPE: Shape = [{ apiVersion: 'text', kind: 'text', name: PART, 'namespace?': PART }];

/** What a Composition says that its requests read. */
export function referencesOf(composition: Composition): DeclaredReference[] {
  return (jsonAnnotation(composition, REFERENCES_ANNOTATION, SHAPE) ?? []) as unknown as DeclaredReference[];
}

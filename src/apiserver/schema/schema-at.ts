import type { FieldPath } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { schemaNodeOf, UNTYPED } from './node.js';

/** The schema of the value at `path`; `free-form` where anything may stand; undefined where nothing can. */
export function schemaAt(schema: OpenApiSchema, path: FieldPath): OpenApiSchema | 'free-form' | undefined {
  let node = schemaNodeOf(schema);
  for (const step of path) {
    const next = typeof step === 'number' ? node.items : node.child(step);
    if (next === UNTYPED) return 'free-form';
    if (!next) return node.preservesUnknown ? 'free-form' : undefined;
    node = next;
  }
  return node.schema;
}

import type { Witness } from '../../../src/analysis/diff/report.js';
import { jsonEqual } from '../../../src/core/model/json.js';
import type { Manifest, Xrd } from '../../../src/core/model/objects.js';
import { admit, SchemaRegistry } from '../../../src/apiserver/schema/index.js';

/** The spec that the API server stores for a request, or undefined if it refuses it. */
export function storedSpec(xrd: Xrd): (request: Manifest, old?: Manifest) => unknown {
  const schemas = new SchemaRegistry({ xrds: [xrd] });
  return (request, old) => {
    const kind = schemas.find(request.apiVersion, request.kind);
    const admission = kind && admit(kind, request, { old });
    return admission?.problems.length === 0 ? admission.object.spec : undefined;
  };
}

export function showsBreak(base: Xrd, head: Xrd, { request, previous }: Witness): boolean {
  const before = storedSpec(base)(request, previous);
  return before !== undefined && !jsonEqual(before, storedSpec(head)(request, previous));
}

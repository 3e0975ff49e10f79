import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import type { Xrd } from '../../core/model/objects.js';
import { crdFromXrd } from '../../apiserver/schema/index.js';
import { pathInVersion } from '../../apiserver/definition/locate.js';
import { Place } from '../../apiserver/definition/place.js';
import { checkStructure } from '../../apiserver/definition/structure.js';

/** The faults for which the API server refuses a CRD. It puts up with the others. */
const REFUSED = new Set(['not-structural', 'invalid-keyword', 'invalid-pattern', 'invalid-list-type']);

/**
 * Why no cluster would serve a hand-written XRD. These are warnings: the fault is not the request's, and a cluster
 * goes on serving the XRD as it was before.
 */
export function xrdWarnings(document: Located<Xrd>): Finding[] {
  const xrd = document.value;
  const warnings = crdFromXrd(xrd).spec.versions.flatMap(({ schema }, at) => {
    const faults: Finding[] = [];
    checkStructure(withoutBlanks(schema?.openAPIV3Schema ?? {}), new Place(faults, [xrd.spec.names.kind]));
    return faults
      .filter(({ code }) => REFUSED.has(code))
      .map(({ where, field = '', message, found, expected }): Finding => ({
        code: 'invalid-xrd',
        severity: 'warning',
        ...document.locate(pathInVersion(xrd, at, field)),
        where,
        field,
        message: `The API server would refuse the CRD of this XRD. ${message}`,
        found,
        expected,
      }));
  });
  // Versions mostly share their schema, and with it their faults.
  return warnings.filter(
    (one, at) => warnings.findIndex(({ field, message }) => field === one.field && message === one.message) === at,
  );
}

/** The server reads a keyword with no value, and an empty enum, as absent. */
function withoutBlanks<T>(schema: T): T {
  return JSON.parse(JSON.stringify(schema), function (this: unknown, key, value: unknown) {
    const isBlank = value === null || (key === 'enum' && Array.isArray(value) && value.length === 0);
    return isBlank && !Array.isArray(this) ? undefined : value;
  }) as T;
}

import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import type { JsonObject } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import { crdFromXrd } from '../schema/index.js';
import { tidySchema } from './blanks.js';
import { pathInVersion } from './locate.js';
import { Place } from './place.js';
import { checkRulesAndDefaults } from './rules-and-defaults.js';
import { checkStructure } from './structure.js';
import { withoutRepeats } from './xrd.js';

/** The faults of structure for which the API server refuses a CRD. It accepts the others. */
const REFUSED = new Set(['not-structural', 'invalid-keyword', 'invalid-pattern', 'invalid-list-type']);

const VERDICTS = { error: 'The API server would refuse', warning: 'Airframe cannot tell whether the API server takes' };
const ADD_BOUNDS =
  'Add maxLength, maxItems or maxProperties to the strings, lists and maps that the rule reads, and to those around it.';

/** Why the API server would refuse the CRD of an XRD. A warning names a rule that Airframe could not judge. */
export function xrdRefusals(document: Located<Xrd>): Finding[] {
  const xrd = document.value;
  const findings = crdFromXrd(xrd).spec.versions.flatMap((version, at) =>
    schemaRefusals(version.schema?.openAPIV3Schema as JsonObject).map(
      ({ code, severity, field = '', message, found, expected }): Finding => ({
        code: severity === 'error' ? 'invalid-xrd' : 'unchecked-xrd',
        severity,
        ...document.locate(pathInVersion(xrd, at, field)),
        where: [xrd.spec.names.kind],
        field,
        message: `${VERDICTS[severity]} the CRD of this XRD. ${message}`,
        found,
        expected,
        ...(code === 'rule-too-costly' && { fix: ADD_BOUNDS }),
      }),
    ),
  );
  // Versions mostly share their schema, and with it their faults.
  return withoutRepeats(findings, []);
}

function schemaRefusals(written: JsonObject): Finding[] {
  const schema = tidySchema(written);
  const faults: Finding[] = [];
  const isReadable = checkStructure(schema, new Place(faults, []));
  const refused = faults.filter(({ code }) => REFUSED.has(code));
  // As on the server, rules and defaults are checked only in a structural schema.
  if (isReadable && refused.length === 0) checkRulesAndDefaults(schema, new Place(refused, [], '', true));
  return refused;
}

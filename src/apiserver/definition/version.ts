import { isJsonObject } from '../../core/model/json.js';
import type { PrinterColumn, Xrd, XrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import type { Place } from './place.js';
import { checkRulesAndDefaults } from './rules-and-defaults.js';
import { checkLabel } from './names.js';
import { checkStructure } from './structure.js';
import { schemaAt } from '../../core/model/schema-paths.js';
import { crdFromXrd, KEPT_ON_ROOT, KEPT_ON_SPEC, KEPT_ON_STATUS } from '../schema/derive.js';

const ROOT_FIELDS = ['apiVersion', 'kind', 'metadata', 'spec', 'status'];

const COLUMN_TYPES = ['string', 'integer', 'number', 'boolean', 'date'];
const COLUMN_FORMATS = ['int32', 'int64', 'float', 'double', 'byte', 'date', 'date-time', 'password'];
const CROSSPLANE_COLUMNS = ['NAME', 'SYNCED', 'READY', 'COMPOSITION', 'COMPOSITIONREVISION', 'AGE'];

/** Checks one version of an XRD. False when its schema is too malformed to compare with another. */
export function checkVersion(xrd: Xrd, version: XrdVersion, root: Place): boolean {
  checkLabel(version.name, root.property('version'));
  const warning = version.deprecationWarning;
  if (
    warning !== undefined &&
    (Buffer.byteLength(warning) > 256 || !/^[\p{L}\p{M}\p{N}\p{P}\p{S} ]+$/u.test(warning))
  ) {
    const message = 'A deprecation warning is one line of up to 256 bytes.';
    root.property('deprecated').report({ code: 'invalid-version', message, found: JSON.stringify(warning) });
  }
  const schema = version.schema?.openAPIV3Schema ?? { type: 'object' };
  if (!checkStructure(schema, root)) return false;
  const derive = (openAPIV3Schema: OpenApiSchema): OpenApiSchema => {
    const versions = [{ ...version, schema: { openAPIV3Schema } }];
    return crdFromXrd({ ...xrd, spec: { ...xrd.spec, versions } }).spec.versions[0]?.schema?.openAPIV3Schema ?? {};
  };
  checkDroppedByCrossplane(schema, derive({}), root);
  const derived = derive(schema);
  checkRulesAndDefaults(derived, root);
  for (const column of version.additionalPrinterColumns ?? []) checkColumn(column, derived, root.property('columns'));
  checkScale(version.subresources?.scale, root.property('subresources'));
  return true;
}

/** Reports what is lost in the CRD: Crossplane copies only part of the top two levels, and adds its own fields. */
export function checkDroppedByCrossplane(schema: OpenApiSchema, crossplanes: OpenApiSchema, root: Place): void {
  const lost = (place: Place, what: string, fix: string): void => {
    place.report({
      code: 'dropped-by-crossplane',
      message: `Crossplane leaves ${what} out of the CRD, so nothing enforces it.`,
      fix,
    });
  };
  for (const keyword of Object.keys(schema))
    if (!['type', 'properties', 'required', ...KEPT_ON_ROOT].includes(keyword))
      lost(root, `"${keyword}" at the root`, 'Use rules.');
  for (const name of Object.keys(schema.properties ?? {})) {
    if (!ROOT_FIELDS.includes(name)) lost(root.property(name), 'a field beside spec and status', 'Move it into spec.');
  }
  const { type: _, maxLength = 0, description: __, ...nameRules } = schema.properties?.metadata?.properties?.name ?? {};
  for (const keyword of [...Object.keys(nameRules), ...(maxLength > 63 ? ['a length above 63'] : [])]) {
    lost(root.property('metadata').property('name'), `${keyword} of a name`, 'Check self.metadata.name in rules.');
  }
  for (const name of schema.properties?.status?.required ?? []) {
    const message = 'Crossplane writes a status before this field has a value, and the API server would refuse that.';
    root.property('status').property(name).report({ code: 'required-status', message, fix: 'Do not require it.' });
  }
  for (const part of ['spec', 'status'] as const) {
    const [node = {}, place] = [schema.properties?.[part], root.property(part)];
    for (const keyword of Object.keys(node)) {
      if (!['type', 'properties', ...(part === 'spec' ? KEPT_ON_SPEC : KEPT_ON_STATUS)].includes(keyword))
        lost(place, `"${keyword}" on ${part} itself`, 'Put it on a field, or use rule().');
    }
    for (const name of Object.keys(crossplanes.properties?.[part]?.properties ?? {})) {
      if (!Object.hasOwn(node.properties ?? {}, name)) continue;
      const message = `Crossplane replaces ${part}.${name} with its own field.`;
      place.property(name).report({ code: 'reserved-name', message, fix: 'Remove it, or choose another name.' });
    }
  }
}

/** The schema of the field that a column shows. Only plain paths into spec and status are followed. */
export function columnSchema(root: OpenApiSchema, jsonPath: string): ReturnType<typeof schemaAt> {
  return /^\.(spec|status)(\.[\w-]+)*$/.test(jsonPath) ? schemaAt(root, jsonPath.slice(1).split('.')) : 'free-form';
}

function checkColumn({ name, type, format, jsonPath }: PrinterColumn, root: OpenApiSchema, place: Place): void {
  const refuse = (problem: string, code = 'invalid-column'): void => {
    place.report({ code, message: `The column ${JSON.stringify(name)} ${problem}.` });
  };
  if (name === '') refuse('needs a name');
  if (CROSSPLANE_COLUMNS.includes(name.toUpperCase())) refuse('repeats one that Crossplane adds', 'reserved-name');
  if (!COLUMN_TYPES.includes(type)) refuse(`needs one of the types ${COLUMN_TYPES.join(', ')}`);
  if (format && !COLUMN_FORMATS.includes(format)) refuse(`needs one of the formats ${COLUMN_FORMATS.join(', ')}`);
  if (!jsonPath.startsWith('.')) refuse('needs a jsonPath that starts with a dot, such as .spec.size');
  else if (!columnSchema(root, jsonPath)) refuse(`shows ${jsonPath}, and there is no such field`);
}

function checkScale(scale: unknown, place: Place): void {
  if (scale === undefined) return;
  const { specReplicasPath, statusReplicasPath, labelSelectorPath = '.spec.' } = isJsonObject(scale) ? scale : {};
  const paths = [specReplicasPath, statusReplicasPath, labelSelectorPath];
  const patterns = [/^\.spec\./, /^\.status\./, /^\.(spec|status)\./];
  if (paths.every((path, at) => typeof path === 'string' && patterns[at]?.test(path))) return;
  const message = 'scale needs a specReplicasPath under .spec and a statusReplicasPath under .status.';
  place.report({ code: 'invalid-version', message, found: JSON.stringify(scale) });
}

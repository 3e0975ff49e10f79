import { formatPath, isJsonObject, jsonEqual, valueAt, type FieldPath, type Json } from '../../../core/model/json.js';
import { referenceableVersion, type Manifest } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { schemaAt } from '../../../apiserver/schema/index.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { Outcome } from '../report.js';
import type { Context } from './context.js';

/** The fields of an edited request in which server-side apply keeps or restores a default that Git leaves out. */
export function lastingDefaultOutcomes(context: Context, stated: Manifest, stored: Manifest): Outcome[] {
  const contracts = [context.base, context.head].map((platform) => contractOf(platform, stated));
  const isOwnDefault = (path: FieldPath, value: Json): boolean =>
    contracts.some((contract) => {
      const field = schemaAt(contract, path);
      const own = typeof field === 'object' ? field.default : undefined;
      return own !== undefined && (typeof value === 'object' || jsonEqual(own, value));
    });
  const withExtras = (path: FieldPath): FieldPath[] => {
    const [sent, kept] = [valueAt(stated, path), valueAt(stored, path)];
    if (Array.isArray(sent) && Array.isArray(kept))
      return kept.length > sent.length ? [path] : sent.flatMap((_, at) => withExtras([...path, at]));
    if (!isJsonObject(sent) || !isJsonObject(kept)) return [];
    const isExtra = ([key, value]: [string, Json]): boolean =>
      !Object.hasOwn(sent, key) && !isOwnDefault([...path, key], value);
    return Object.entries(kept).some(isExtra) ? [path] : Object.keys(sent).flatMap((key) => withExtras([...path, key]));
  };
  // The contract's fields only: Crossplane adds to its own.
  const fields = Object.keys(contracts[1]?.properties?.spec?.properties ?? {});
  return fields
    .flatMap((field) => withExtras(['spec', field]))
    .map((path) => ({
      grade: 'ignored',
      risky: true,
      field: formatPath(path),
      ...context.secrets.values({ path, from: valueAt(stated, path), to: valueAt(stored, path) }, [stated, stored]),
      message:
        'Git has the first value, and the cluster gets the second: server-side apply keeps or restores the default of this field. Argo CD shows Synced all the same.',
      fix: "Make the field atomic in the contract. Until then, add the new entries beside those of the default, and remove the default's in a later change. The field cannot be emptied.",
    }));
}

function contractOf(platform: LoadedPlatform, request: Manifest): OpenApiSchema {
  const xrd = platform.xrdOf(request);
  return (xrd && referenceableVersion(xrd)?.schema?.openAPIV3Schema) ?? {};
}

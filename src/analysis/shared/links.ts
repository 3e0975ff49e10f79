// The selectors and references that Crossplane resolves to other resources.
import { schemaAt } from '../../apiserver/schema/index.js';
import type { FieldPath } from '../../core/model/json.js';
import type { Manifest } from '../../core/model/objects.js';
import { isUsage, type LoadedPlatform } from '../../simulator/index.js';

/** The end of the name of a field that may be one. */
export const LINK = /(Selector|Refs?)$/;

/** Whether a field is one that Crossplane resolves, unlike a reference to a Secret or a selector of Pods. */
export function isLink({ schemas }: LoadedPlatform, object: Manifest, path: FieldPath): boolean {
  if (isUsage(object)) return path.at(-1) === 'resourceSelector';
  if (path[1] !== 'forProvider') return false;
  const root = schemas.find(object.apiVersion, object.kind)?.schema;
  if (!root)
    return (
      !path.includes('manifest') && !/(secret|Secret|Key)Ref$|^(node|pod|label)Selector$/.test(String(path.at(-1)))
    );
  const schema = schemaAt(root, path);
  return (
    typeof schema === 'object' &&
    ['policy', 'matchControllerRef'].some((key) => (schema.items ?? schema).properties?.[key])
  );
}

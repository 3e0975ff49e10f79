import type { OpenApiSchema } from '../../../core/model/openapi.js';

const ALWAYS = /^has\(self\.([A-Za-z]\w*)\)$/;
const WHEN_MANAGED = /^!\('\*' in self\.managementPolicies[^)]*\) \|\| has\(self\.forProvider\.(\w+)\)( \|\| .*)?$/;

function rulesOf(schema: OpenApiSchema): string[] {
  return (schema['x-kubernetes-validations'] ?? []).map(({ rule }) => rule.trim().replace(/\s+/g, ' '));
}

/** The fields that no valid object leaves out. The API server fills in defaults before it looks. */
export function requiredFields(schema: OpenApiSchema): string[] {
  const byRule = rulesOf(schema).flatMap((rule) => ALWAYS.exec(rule)?.[1] ?? []);
  const { properties = {} } = schema;
  return [...new Set([...(schema.required ?? []), ...byRule])].filter(
    (name) => Object.hasOwn(properties, name) && properties[name]?.default === undefined,
  );
}

/**
 * Field of `forProvider` → when a provider's rule on `spec` asks for it. Such fields stay optional in the types,
 * because a resource that is only observed, or that sets them in `initProvider`, is valid without them.
 */
export function providerRequirements(spec: OpenApiSchema): Map<string, string> {
  const notes = new Map<string, string>();
  for (const rule of rulesOf(spec)) {
    const [, field, alternative] = WHEN_MANAGED.exec(rule) ?? [];
    if (field === undefined) continue;
    const where = alternative?.includes('initProvider') ? ', here or in `initProvider`,' : '';
    notes.set(field.replace(/^__(\w+)__$/, '$1'), `Required${where} unless the resource is only observed.`);
  }
  return notes;
}

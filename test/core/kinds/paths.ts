import type { KindFacts } from '../../../src/core/kinds/index.js';
import { schemaAt, type SchemaRegistry } from '../../../src/apiserver/schema/index.js';

/** The paths of a kind's facts that a version of its CRD lacks. */
export function unknownPaths(facts: KindFacts, schemas: SchemaRegistry): string[] {
  const { immutable = [], growOnly = [], refusedTransitions = [], replacingTransitions = [], name, wraps } = facts;
  const transitions = [...refusedTransitions, ...replacingTransitions].map(({ field }) => field);
  const paths = [...immutable, ...growOnly, ...transitions, name?.field, ...(name?.uniqueWithin ?? []), wraps];
  const events = (facts.cloudEvents ?? []).flatMap(({ raises = [], swaps = [], when }) => [
    ...raises,
    ...swaps,
    when?.field,
  ]);
  paths.push(...events, ...(facts.replacing ?? []), ...(facts.notLateInitialized ?? []));
  const guarded = [...(facts.protections ?? []), ...(facts.cloudValues ?? [])].flatMap(({ field, when }) => [
    field,
    when?.field ?? field,
  ]);
  const throughLists = (schema: any, [step, ...rest]: string[]): boolean =>
    step === undefined ? !!schema : throughLists((schema?.items ?? schema)?.properties?.[step], rest);
  return (schemas.crdOf(facts.group, facts.kind)?.spec.versions ?? []).flatMap(({ schema }) =>
    [...paths, ...(facts.programs ?? [])]
      .filter((path) => path !== undefined && !schemaAt(schema?.openAPIV3Schema ?? {}, path.split('.')))
      .concat(guarded.filter((path) => !throughLists(schema?.openAPIV3Schema, path.split('.'))))
      .map((path) => `${facts.kind}.${facts.group} ${path}`),
  );
}

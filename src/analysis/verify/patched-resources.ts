// What is usual for a resource that patches make, although it would be a fault in a template.
import type { Problem } from '../../apiserver/schema/index.js';
import { parseFieldPath } from '../../core/model/field-path.js';
import { formatPath, isAtOrBelow, valueAt, type FieldPath } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import { resourceTemplates } from '../../simulator/functions/patch-and-transform/read.js';
import { CONNECTION_SECRET } from '../../simulator/functions/patch-and-transform/run-function.js';
import type { Simulation } from '../../simulator/index.js';
import { writesConnectionSecret } from '../../simulator/reconcile/connection-details.js';

function pathOf(text: string): FieldPath {
  const path = parseFieldPath(text);
  return 'problem' in path ? [text] : path;
}

/** Whether the resource has readiness checks of its own, which need not look at `Ready`. */
export function hasReadinessChecks(composition: Composition, key: string): boolean {
  return resourceTemplates(composition).some((it) => it.key === key && it.readinessChecks.length > 0);
}

/** Whether patches make the resource, so that advice for a template is of no use. */
export function isPatched(composition: Composition, key: string): boolean {
  return resourceTemplates(composition).some((it) => it.key === key);
}

/** The Secret that function-patch-and-transform composes by itself, for as long as it has a connection detail. */
export function isFunctionSecret(key: string, { type }: Manifest): boolean {
  return key.endsWith(CONNECTION_SECRET.keySuffix) && type === CONNECTION_SECRET.type;
}

/** The keys of the resources that write no connection Secret because the request gives a patch no name for it. */
export function withoutSecretName({ composition, resources }: Simulation): string[] {
  return (composition ? resourceTemplates(composition) : []).flatMap(({ key, patches }) => {
    const live = resources.get(key);
    const getsName = patches.some(
      ({ to, toFieldPath }) =>
        to === 'resource' && isAtOrBelow(['spec', 'writeConnectionSecretToRef', 'name'], pathOf(toFieldPath)),
    );
    return live && getsName && !writesConnectionSecret(live.stored) ? [key] : [];
  });
}

/** Whether a manifest is refused only for lack of a value that another resource is yet to hand over. */
export function awaitsValue(composition: Composition, key: string, manifest: Manifest, problem: Problem): boolean {
  const templates = resourceTemplates(composition);
  const handedOver = templates.flatMap(({ patches }) => patches.filter(({ from }) => from === 'resource'));
  const own = templates.flatMap((template) => (template.key === key ? template.patches : []));
  return own.some(({ from, to, sources, toFieldPath }) => {
    const path = pathOf(toFieldPath);
    const isMeant =
      problem.code === 'missing-field'
        ? isAtOrBelow(path, problem.path)
        : problem.code === 'rule-failed' && problem.message.includes(formatPath(path.slice(0, 3)));
    if (to !== 'resource' || !isMeant || valueAt(manifest, path) !== undefined) return false;
    return sources.some(({ fieldPath }) =>
      handedOver.some((other) => other.to === from && isAtOrBelow(pathOf(fieldPath), pathOf(other.toFieldPath))),
    );
  });
}

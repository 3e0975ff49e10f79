import { PROGRESS_CONDITION } from '../../../core/model/conventions.js';
import type { Manifest } from '../../../core/model/objects.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { syncAnnotations, WAVE } from '../sync.js';

// Argo CD runs Lua 5.1 without the string and math libraries.
const CONDITIONS = `local found = {}
for _, condition in ipairs(obj.status and obj.status.conditions or {}) do
  found[condition.type] = condition
end
local function is(name, status)
  return found[name] ~= nil and found[name].status == status
end
local function stale(name)
  local seen = found[name] and found[name].observedGeneration
  return seen ~= nil and seen < (obj.metadata.generation or 0)
end
local function report(status, name, fallback)
  local message = found[name] and found[name].message
  if message == nil or message == "" then message = fallback end
  return { status = status, message = message }
end
`;

const { type: PROGRESS, reasons } = PROGRESS_CONDITION;

// Only Synced tells whether Crossplane has seen the spec: a failed reconcile leaves Ready as it was.
const REQUEST = `${CONDITIONS}if obj.metadata.deletionTimestamp ~= nil then
  return { status = "Progressing", message = "Being deleted." }
end
if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
  return { status = "Suspended", message = "Paused by the annotation crossplane.io/paused." }
end
if found.Synced == nil or stale("Synced") or found.Synced.reason == "ReconcilePaused" then
  return { status = "Progressing", message = "Waiting for Crossplane." }
end
if found.${PROGRESS} ~= nil and found.${PROGRESS}.reason == "${reasons.failed}" then
  return report("Degraded", "${PROGRESS}", "A resource has failed.")
end
if is("Synced", "False") then
  return report("Degraded", "Synced", "Crossplane cannot reconcile this request.")
end
if is("Ready", "True") then
  return { status = "Healthy", message = "Ready." }
end
return report("Progressing", found.${PROGRESS} and "${PROGRESS}" or "Ready", "Not ready yet.")
`;

/** Never Degraded: a package is unhealthy while it installs, and Degraded would fail the sync. */
function until(...conditions: string[]): string {
  const waits = conditions.map(
    (name) => `if not is("${name}", "True") or stale("${name}") then
  return report("Progressing", "${name}", "Not ${name.toLowerCase()} yet.")
end
`,
  );
  return `${CONDITIONS}${waits.join('')}return { status = "Healthy", message = "${conditions.join(' and ')}." }\n`;
}

// These replace Argo CD's script for all of Crossplane's kinds, which can wait for a Ready condition that never comes.
const ALWAYS = 'return { status = "Healthy" }\n';
const PASSIVE = [
  'apiextensions.crossplane.io_Composition',
  'apiextensions.crossplane.io_EnvironmentConfig',
  'apiextensions.crossplane.io_ManagedResourceActivationPolicy',
  'pkg.crossplane.io_DeploymentRuntimeConfig',
  'pkg.crossplane.io_ImageConfig',
];

/**
 * Holds the keys that the bootstrap step merges into argocd-cm, under a name of its own. A partial argocd-cm is not
 * safe: a server-side apply by kubectl or Argo CD takes over what a client-side apply wrote, and so deletes it.
 */
export function healthChecks(
  products: readonly CompiledProduct[],
  configGroups: readonly string[],
  namespace: string,
): Manifest {
  const scripts = [
    ['pkg.crossplane.io_Provider', until('Installed', 'Healthy')],
    ['pkg.crossplane.io_Function', until('Installed', 'Healthy')],
    ['apiextensions.crossplane.io_CompositeResourceDefinition', until('Established')],
    ...[...PASSIVE, ...configGroups.map((group) => `${group}_ClusterProviderConfig`)].map(
      (kind) => [kind, ALWAYS] as const,
    ),
    ...products.map(({ xrd }) => [`${xrd.spec.group}_${xrd.spec.names.kind}`, REQUEST] as const),
  ] as const;
  return {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'argocd-cm-airframe', namespace, annotations: syncAnnotations(WAVE.groundwork) },
    data: Object.fromEntries(scripts.map(([kind, script]) => [`resource.customizations.health.${kind}`, script])),
  };
}

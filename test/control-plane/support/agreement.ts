// Compares what `airframe render --observed` predicts with what real Crossplane has done.
import { deepStrictEqual } from 'node:assert';
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RESOURCE_KEY_ANNOTATION } from '../../../src/core/model/crossplane.js';
import { airframe } from '../../support/cli.js';
import { accepted, reference } from './layout.js';
import type { Plane } from './plane.js';

/**
 * Waits until one reconcile of the simulator, on a snapshot of the cluster, gives what the cluster holds: the same
 * resources with the same fields, and the same status and conditions. Otherwise it fails with the last difference.
 */
export async function expectAgreement(plane: Plane, request: any, flags: string[] = [], seconds = 120): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await compare(plane, request, flags);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
      await new Promise((done) => setTimeout(done, 2000));
    }
  }
}

async function compare(plane: Plane, request: any, flags: string[]): Promise<void> {
  const live = accepted(await plane.api.get(request));
  const composed = await plane.composed(request);
  const secrets = await Promise.all([...composed.values()].map((object) => connectionSecretOf(plane, object)));
  // Without its conditions, the simulator cannot agree by repeating them.
  const observed = [
    { ...live, status: { ...live.status, conditions: undefined } },
    ...composed.values(),
    ...secrets.flat(),
  ];
  const rendered = await render(plane, request, observed, flags);

  deepStrictEqual(statusOf(rendered.request), statusOf(live));
  const keyOf = ({ metadata }) => metadata.annotations[RESOURCE_KEY_ANNOTATION];
  deepStrictEqual(rendered.resources.map(keyOf).sort(), [...composed.keys()].sort());
  for (const manifest of rendered.resources) {
    const actual = composed.get(keyOf(manifest));
    deepStrictEqual(contentOf(await appliedInPlaceOf(plane, manifest, actual)), contentOf(actual));
  }
}

async function connectionSecretOf(plane: Plane, { metadata, spec }: any): Promise<any[]> {
  const { name, namespace = metadata.namespace } = spec?.writeConnectionSecretToRef ?? {};
  const answer = name && (await plane.api.get(reference('v1', 'Secret', name, namespace)));
  return answer?.ok ? [answer.body] : [];
}

async function render(plane: Plane, request: any, observed: any[], flags: string[]): Promise<any> {
  const file = join(plane.folder, `observed-${randomUUID()}.yaml`);
  const lean = observed.map((object) => ({ ...object, metadata: { ...object.metadata, managedFields: undefined } }));
  writeFileSync(file, lean.map((object) => JSON.stringify(object)).join('\n---\n'));
  const args = ['render', '-', '--observed', file, '--format', 'json', ...flags];
  const { stdout, stderr, exitCode } = await airframe(args, { cwd: plane.project, stdin: JSON.stringify(request) });
  rmSync(file);
  if (exitCode !== 0) throw new Error(`render failed: ${stderr}${stdout.slice(-2000)}`);
  return JSON.parse(stdout);
}

/**
 * The object as it would be if Crossplane had applied the simulator's manifest. The API server then removes a field
 * that only Crossplane states, adds one that only the simulator states, and rewrites values such as 1024Mi for both.
 */
async function appliedInPlaceOf(plane: Plane, manifest: any, actual: any): Promise<any> {
  const { managedFields, ownerReferences } = actual.metadata;
  const { manager } = managedFields.find((entry) => entry.manager.startsWith('apiextensions.crossplane.io/composed'));
  const owners = [...(manifest.metadata.ownerReferences ?? []), ownerReferences.find(({ controller }) => controller)];
  const as = { user: 'system:serviceaccount:crossplane-system:crossplane' };
  const owned = { ...manifest, metadata: { ...manifest.metadata, ownerReferences: owners } };
  return accepted(await plane.api.apply(owned, { manager, as, dryRun: true }));
}

function contentOf({
  metadata: { name, namespace, labels, annotations, finalizers, ownerReferences },
  status: _status,
  ...rest
}: any) {
  return {
    ...rest,
    name,
    namespace,
    labels,
    annotations,
    finalizers,
    owners: ownerReferences.map(({ uid }) => uid).sort(),
  };
}

/** `Responsive` reports the circuit breaker, which depends on time. */
function statusOf({ status: { conditions, ...fields } }: any) {
  const own = conditions.filter(({ type }) => type !== 'Responsive');
  return {
    ...fields,
    conditions: Object.fromEntries(own.map(({ type, status, reason, message }) => [type, { status, reason, message }])),
  };
}

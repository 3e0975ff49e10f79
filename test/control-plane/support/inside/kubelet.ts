import { jsonEqual } from '../../../../src/core/model/json.js';
import { builtinStatus } from '../../../../src/simulator/providers/builtin-status.js';
import { liveOf } from '../../../../src/simulator/reconcile/live.js';
import type { ApiClient } from '../../../cluster/support/client.js';
import { accepted } from '../layout.js';
import type { Faults } from './faults.js';
import type { PackageRuntime } from './package-runtime.js';

/** Stands in for the nodes: each workload reports the status that the simulator gives it. */
export async function startKubelet(api: ApiClient, faults: Faults, packages?: PackageRuntime): Promise<void> {
  for (const kind of ['Deployment', 'StatefulSet', 'DaemonSet']) {
    await faults.control(api, { apiVersion: 'apps/v1', kind }, async ({ status: old, ...stored }, fault) => {
      await packages?.run(stored);
      const report = { answers: stored, status: builtinStatus(stored)?.status };
      const { status = {} } = liveOf(stored, stored, report, fault).object;
      if (jsonEqual(status, old)) return;
      const answer = await api.update({ ...stored, status }, { subresource: 'status' });
      // The change behind a conflict brings another event.
      if (answer.status !== 409 && answer.status !== 404) accepted(answer);
    });
  }
}

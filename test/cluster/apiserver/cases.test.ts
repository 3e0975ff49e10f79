import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { casesOf } from '../../../src/apiserver/cases/index.js';
import { SHIPPED_FACTS } from '../../../src/core/kinds/lookup.js';
import { readDist, readFiles } from '../../../src/core/manifests/index.js';
import type { Xrd } from '../../../src/core/model/objects.js';
import { crdFromXrd, SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import { unknownPaths } from '../../core/kinds/paths.js';
import { ROOT, CORPUS } from '../../support/files.js';
import { providerCrds, startApiServer } from '../support/index.js';

/** Their schemas have faults of their own. */
const UNSERVABLE = ['XPayload', 'CompositePostgreSQLInstance', 'XVpcSubnet'];
const CASES_SENT = 25;

const corpus = CORPUS ? readFiles([join(CORPUS, 'xrds')], ROOT).map(({ value }) => value as unknown as Xrd) : [];
const xrds = [...readDist('dist', ROOT).xrds.map(({ value }) => value), ...corpus].filter(
  ({ spec }) => !UNSERVABLE.includes(spec.names.kind),
);
console.info(`Cases of ${xrds.length} XRDs from dist/${CORPUS ? ' and the corpus' : ''}`);

const server = await startApiServer();
afterAll(() => server.stop());

it('the API server accepts the cases of every XRD', async () => {
  // Upstream XRDs repeat each other's names.
  const renamed = xrds.map((xrd, at) => {
    const group = `g${at}.example.org`;
    return {
      ...xrd,
      metadata: { name: `${xrd.spec.names.plural}.${group}` },
      spec: { ...xrd.spec, group, conversion: undefined },
    };
  });
  await server.installCrds(renamed.map(crdFromXrd));
  const namespaces = new Set<string>();
  const refused: string[] = [];
  for (const xrd of renamed) {
    const { cases } = casesOf(xrd);
    expect(cases.length, xrd.spec.names.kind).toBeGreaterThan(0);
    // The largest ones hold the most.
    for (const { request, label } of [...cases.slice(0, 1), ...cases.slice(-CASES_SENT)]) {
      const { namespace } = request.metadata as { namespace?: string };
      if (namespace && !namespaces.has(namespace) && namespaces.add(namespace)) await server.createNamespace(namespace);
      const { ok, message } = await server.create(request, { dryRun: true });
      if (!ok) refused.push(`${request.kind} (${label.slice(0, 80)}): ${message}`);
    }
  }
  expect(refused).toEqual([]);
});

it("the shipped facts name only fields of the providers' CRDs", () => {
  const schemas = new SchemaRegistry({ crds: providerCrds() });
  expect(SHIPPED_FACTS.flatMap((facts) => unknownPaths(facts, schemas))).toEqual([]);
  const unknown = SHIPPED_FACTS.filter(
    ({ group, kind, protections }) => !protections && group.endsWith('.upbound.io') && !schemas.crdOf(group, kind),
  );
  if (CORPUS) expect(unknown).toEqual([]);
});

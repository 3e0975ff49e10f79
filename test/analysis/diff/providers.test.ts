import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { diff, on, parse, read, request } from '../../products/support.js';

/** The released XRD of a product, with the Composition of one cloud. */
function released(product: string, cloud: string): string {
  const manifests = parse(read(`test/fixtures/released/dist/${product}.k8s.yaml`));
  return printYaml(
    manifests.filter(({ kind, metadata }) => kind !== 'Composition' || metadata.name.startsWith(`${cloud}.`)),
  );
}

describe('diff blocks', () => {
  it('a change that empties an Azure Cache', async () => {
    const dist = released('cache', 'azure');
    const requests = [on('azure', request('Cache', { size: 'small' }))];
    const { lines, exitCode } = await diff(
      { dist, requests },
      { dist: dist.replaceAll('NoCluster', 'EnterpriseCluster') },
    );
    expect(lines).toEqual([
      expect.stringMatching(/^replaced server spec.forProvider.defaultDatabase.clusteringPolicy/),
    ]);
    expect(exitCode).toBe(1);
  });

  it('an upgrade that a pinned field defeats', async () => {
    const version = (postgresVersion: string) => [on('aws', request('Database', { size: 'small', postgresVersion }))];
    const { lines, exitCode } = await diff(
      { dist: released('database', 'aws'), requests: version('16') },
      { requests: version('17') },
    );
    expect(lines).toContainEqual(expect.stringMatching(/^refused server spec.forProvider.optionGroupName/));
    expect(exitCode).toBe(1);
  });
});

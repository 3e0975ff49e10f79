import { join } from 'node:path';
import { isManifest, readDist, readFiles } from '../../../../src/core/manifests/index.js';
import type { Crd, Manifest, Xrd } from '../../../../src/core/model/objects.js';
import { ROOT, CORPUS } from '../../../support/files.js';

/** Upstream's examples of provider kinds. Without them the test mutates only values that it samples itself. */
export function providerExamples(): Manifest[] {
  if (!CORPUS) return [];
  return readFiles([join(CORPUS, 'crds/examples')], ROOT)
    .map(({ value }) => value)
    .filter(isManifest);
}

/** Our own XRDs, and other people's where they are at hand. Each of those gets its own group, as some share a name. */
export function xrds(): Xrd[] {
  console.error(`XRDs: dist${CORPUS ? ' and the corpus' : ' only, because AIRFRAME_TEST_CORPUS is not set'}`);
  const foreign = readFiles(CORPUS ? [join(CORPUS, 'xrds')] : [], ROOT).map(({ value }, at) => {
    const xrd = value as unknown as Xrd;
    const group = `x${at}.example.org`;
    // No webhook runs here.
    const { conversion: _, ...spec } = xrd.spec;
    return { ...xrd, metadata: { name: `${spec.names.plural}.${group}` }, spec: { ...spec, group } };
  });
  return [...readDist('dist', ROOT).xrds.map(({ value }) => value), ...foreign];
}

export function isForeign({ spec }: Crd): boolean {
  return /^x\d+\./.test(spec.group);
}

import type { Finding } from '../../../core/findings/finding.js';
import { claimCrdFromXrd, crdFromXrd } from '../../../apiserver/schema/derive.js';
import { distFromDocuments, type Document } from '../../../core/manifests/index.js';
import { valueAt, type Json } from '../../../core/model/json.js';
import type { Crd } from '../../../core/model/objects.js';
import { checkedCrd } from '../crd.js';
import { crdsFromOpenApi, isOpenApi } from '../openapi/kinds.js';
import type { LoadedSource } from './source.js';

/** The documents of a package, with each XRD replaced by the CRDs that Crossplane derives from it. */
export function withDerivedCrds(documents: readonly Document[]): Document[] {
  return documents.flatMap((document) => {
    const isXrd = valueAt(document.value, ['kind']) === 'CompositeResourceDefinition';
    const [xrd] = isXrd ? distFromDocuments([document]).xrds : [];
    if (!xrd) return [document];
    const crds = [crdFromXrd(xrd.value), claimCrdFromXrd(xrd.value) ?? []].flat();
    return crds.map((crd) => ({ ...document, value: JSON.parse(JSON.stringify(crd)) as Json }));
  });
}

/** The CRDs that documents define. Operators ship theirs among other objects, which are skipped. */
export function crdsIn(
  documents: readonly Document[],
  shown: string,
): Pick<LoadedSource, 'crds' | 'others' | 'installed' | 'fileOf' | 'findings'> {
  const files = new Map<Crd, string>();
  const findings: Finding[] = [];
  const others: string[] = [];
  for (const document of documents) {
    const kind = valueAt(document.value, ['kind']);
    if (kind === 'CustomResourceDefinition') {
      const crd = checkedCrd(document.value, (path) => document.locate(path), findings);
      files.set(crd, document.file);
      findings.push(...document.findings.map((finding): Finding => ({ ...finding, severity: 'warning' })));
    } else if (!isOpenApi(document.value)) others.push(typeof kind === 'string' ? kind : 'no Kubernetes object');
  }
  const openApi = documents.filter(({ value }) => isOpenApi(value));
  for (const crd of crdsFromOpenApi(openApi)) files.set(crd, shown);
  const installed = documents.flatMap(({ value }) => {
    const reference = valueAt(value, ['spec', 'package']);
    return valueAt(value, ['kind']) === 'Provider' && typeof reference === 'string' ? reference : [];
  });
  return { crds: [...files.keys()], others, installed, fileOf: (crd) => files.get(crd) ?? shown, findings };
}

import { InputError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import { isManifest, type Document, type Located } from '../../../core/manifests/index.js';
import { jsonEqual, valueAt, withValue } from '../../../core/model/json.js';
import { groupOf, type Manifest } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { PAUSED } from './protection.js';

/** One request, before and after the change. */
export type RequestPair = {
  readonly name: string;
  /** Made from the contract, and not a user's. */
  readonly derived?: true;
  /** It only adds effects in places where no other request has any, so that it is no part of their ids. */
  readonly extra?: true;
  /** The change pauses it. `base` and `head` are without the annotation. */
  readonly pauses?: boolean;
} & ({ readonly base: Manifest; readonly head?: Manifest } | { readonly base?: undefined; readonly head: Manifest });

/** Pairs requests by kind, namespace and name, wherever they are filed. Documents of other API groups are skipped. */
export function pairRequests(
  documents: { readonly base: readonly Document[]; readonly head: readonly Document[] },
  platforms: readonly LoadedPlatform[],
): { pairs: RequestPair[]; findings: Finding[] } {
  const groups = new Set(platforms.flatMap(({ xrds }) => xrds.map(({ spec }) => spec.group)));
  const findings: Finding[] = [];
  const index = (side: readonly Document[], report: (finding: Finding) => void): Map<string, Located<Manifest>> => {
    const requests = new Map<string, Located<Manifest>>();
    for (const document of side) {
      if (!isManifest(document.value) || !groups.has(groupOf(document.value.apiVersion))) continue;
      const request = document as Located<Manifest>;
      const identity = `${request.value.kind}.${groupOf(request.value.apiVersion)} ${nameOf(request.value)}`;
      const first = requests.get(identity)?.locate();
      request.findings.forEach(report);
      // A file can lie under two of the given paths.
      if (first && !jsonEqual(first, request.locate())) {
        const message = `The ${request.value.kind} ${nameOf(request.value)} is also defined at ${first.file}:${first.line}.`;
        report({
          code: 'duplicate-request',
          severity: 'error',
          ...request.locate(),
          message,
          fix: 'Remove or rename one.',
        });
      }
      requests.set(identity, request);
    }
    return requests;
  };
  const [base, head] = [
    index(documents.base, () => undefined),
    index(documents.head, (finding) => findings.push(finding)),
  ];
  if (base.size + head.size === 0) {
    throw new InputError({
      code: 'no-requests',
      message: 'There is no request under --requests, before or after the change.',
      expected: `documents in the API groups of the products: ${[...groups].join(', ') || 'none'}`,
      fix: 'Check the path, or leave --requests out to use derived requests.',
    });
  }
  const pairs: RequestPair[] = [
    ...[...base].map(([identity, { value }]) => {
      const after = head.get(identity)?.value;
      const pauses = valueAt(after, PAUSED) === 'true' && valueAt(value, PAUSED) !== 'true';
      return { name: nameOf(value), base: unpaused(value), head: after && unpaused(after), pauses };
    }),
    ...[...head]
      .filter(([identity]) => !base.has(identity))
      .map(([, { value }]) => ({ name: nameOf(value), head: unpaused(value) })),
  ];
  return { pairs, findings };
}

function nameOf(request: Manifest): string {
  const parts = ['namespace', 'name'].map((field) => valueAt(request, ['metadata', field]));
  return parts.filter((part) => typeof part === 'string').join('/');
}

/** Removes the pause annotation: a pause only delays what happens, and the resources exist all the same. */
function unpaused(request: Manifest): Manifest {
  return valueAt(request, PAUSED) === undefined ? request : withValue(request, PAUSED, undefined);
}

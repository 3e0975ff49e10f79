import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import type { Located } from '../../core/manifests/index.js';
import { formatPath } from '../../core/model/json.js';
import type { Xrd } from '../../core/model/objects.js';
import { faultsOf, pathOf, versionNotes } from './faults.js';
import { printContractModule } from './module.js';
import { outlineOf } from './outline.js';

export interface Adoption {
  /** The text of a module that exports `contract`. */
  readonly source: string;
  readonly warnings: readonly Finding[];
}

export function adoptXrd(document: Located<Xrd>): Adoption {
  const xrd = document.value;
  if (xrd.spec.versions.length === 0) {
    const message = 'The XRD has no version, so there is no API to adopt.';
    throw new InputError({ code: 'invalid-manifest', ...document.locate(['spec', 'versions']), message });
  }
  const leftOut: Finding[] = [];
  const outline = outlineOf(xrd, (path, reason) => {
    const message = `${reason} This is not carried over as it stands.`;
    leftOut.push({ code: 'left-out', severity: 'warning', ...document.locate(path), field: formatPath(path), message });
  });
  const faults = faultsOf(outline);
  const known = new Map(faults.map(({ code, field = '' }) => [`${code} ${field}`, { code, field }]));
  const located = [...faults, ...versionNotes(xrd, faults)].map((fault) => ({
    ...fault,
    ...document.locate(pathOf(fault, xrd)),
  }));
  return {
    source: printContractModule(outline, [...known.values()]),
    warnings: [...document.findings, ...leftOut, ...located].map((finding) => ({ ...finding, severity: 'warning' })),
  };
}

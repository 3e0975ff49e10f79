import type { Finding } from '../../core/findings/finding.js';
import type { Xrd, XrdVersion } from '../../core/model/objects.js';
import { Place } from './place.js';
import { checkConvertible } from './conversion.js';
import { checkXrdNames } from './names.js';
import { checkVersion } from './version.js';

/** etcd stores 1.5 MiB, and the API server adds its record of who set which field. */
const LARGEST_XRD = 1024 * 1024;

/** How findings name a version. The referenceable one goes by the kind alone. */
export function versionLabel(kind: string, version: Pick<XrdVersion, 'name' | 'referenceable'>): string[] {
  return version.referenceable ? [kind] : [kind, version.name];
}

/** What the API server or Crossplane would refuse or ignore in an XRD. Fields are named as a contract names them. */
export function checkXrd(xrd: Xrd): Finding[] {
  const findings: Finding[] = [];
  const { names, versions, conversion } = xrd.spec;
  const root = new Place(findings, [names.kind]);
  checkXrdNames(xrd, root);
  checkSettings(xrd, root);
  const stored = versions.find(({ referenceable }) => referenceable);
  const storedIsReadable = stored && checkVersion(xrd, stored, root);
  for (const version of versions.filter((candidate) => candidate !== stored)) {
    const place = new Place(findings, versionLabel(names.kind, version));
    const isComparable = checkVersion(xrd, version, place) && storedIsReadable;
    if (isComparable && version.served && conversion?.strategy !== 'Webhook')
      checkConvertible(version, stored, place.property('versions'));
  }
  return findings;
}

function checkSettings(xrd: Xrd, root: Place): void {
  const { scope, versions, conversion } = xrd.spec;
  for (const [at, { name, served, referenceable }] of versions.entries()) {
    const refuse = (problem: string): void =>
      root.property('versions').report({ code: 'invalid-version', message: `${name} ${problem}.` });
    if (versions.findIndex((version) => version.name === name) < at) refuse('is listed twice');
    if (referenceable && !served) refuse('is the version that Compositions target, so it must be served');
  }
  const refuse = (field: string, message: string, fix: string): void => {
    root.property('xrd').property(field).report({ code: 'invalid-setting', message, fix });
  };
  for (const field of ['claimNames', 'connectionSecretKeys'] as const) {
    if (xrd.spec[field] === undefined || scope === undefined || scope === 'LegacyCluster') continue;
    refuse(field, `Crossplane refuses ${field} in the scope ${scope}.`, "Remove it, or use scope: 'LegacyCluster'.");
  }
  if (conversion && (conversion.strategy !== 'Webhook' || !conversion.webhook)) {
    refuse('conversion', 'Crossplane accepts only the strategy Webhook, with a webhook.', 'Leave conversion out.');
  }
  const size = Buffer.byteLength(JSON.stringify(xrd));
  if (size <= LARGEST_XRD) return;
  const message = `The XRD has ${size} bytes, and a cluster stores little more than ${LARGEST_XRD}.`;
  root.report({ code: 'too-large', message, fix: 'Shorten descriptions, or serve fewer versions.' });
}

/**
 * Leaves out what only repeats another finding: a fault of a field that could not be converted, a rule that cannot read
 * such a field, and the same fault in a further version.
 */
export function withoutRepeats(faults: readonly Finding[], earlier: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return faults.filter(({ code, field = '', message, found }) => {
    const key = JSON.stringify([code, field, message, found]);
    const readsOthers = code === 'invalid-rule' || code === 'invalid-default';
    const isCaused = earlier.some((cause) => cause.field === field || (readsOthers && cause.field?.startsWith(field)));
    return !isCaused && !seen.has(key) && seen.add(key);
  });
}

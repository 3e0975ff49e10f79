import { memoized } from '../../core/memo.js';
import { groupKindOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { policyAllows, type Cloud } from '../providers/cloud.js';
import { subjectOf } from '../providers/managed.js';
import { digest, fromBase64 } from '../../core/model/encoding.js';
import { mapOf, textOf, type JsonObject } from '../../core/model/json.js';
import { placeholder } from '../providers/placeholders.js';
import type { LoadedPlatform } from '../platform/platform.js';
import type { Live, ProviderReport } from './live.js';
import type { State } from './state.js';

/** Where a provider takes a key's value from, if not from the status field of the same name. */
const SOURCES = new Map([
  ['host', ['address', 'fqdn', 'hostname']],
  ['endpoint', ['fqdn']],
  ['privateIP', ['privateIpAddress']],
  ['publicIP', ['publicIpAddress']],
  ['username', ['administratorLogin', 'masterUsername']],
]);

const PASSWORD_KEY = /password|auth_token/;

export function writesConnectionSecret(object: Manifest): boolean {
  return textOf(mapOf(mapOf(object.spec).writeConnectionSecretToRef).name) !== '';
}

/** The content of the Secret that a managed resource writes, if it names one and its keys are known. */
export function connectionDetailsOf(
  platform: LoadedPlatform,
  state: State,
  { stored }: Live,
  report: ProviderReport,
): Record<string, string> | undefined {
  const keys = platform.factsOf(stored.apiVersion, stored.kind).connectionKeys;
  if (!keys?.length || !writesConnectionSecret(stored)) return undefined;
  // It could not be created.
  if (report.cloudKey === undefined && !report.fromCluster) return undefined;
  const password = keys.some((key) => PASSWORD_KEY.test(key)) ? passwordOf(platform, state, stored) : '';
  return detailsOf(platform, stored, report.status, report.cloudKey ?? '', password);
}

const detailsOf = memoized(
  (platform: LoadedPlatform, stored: Manifest, status: JsonObject | undefined, cloudKey: string, password: string) => {
    const observed = mapOf(status?.atProvider);
    const valueOf = (key: string): string => {
      if (PASSWORD_KEY.test(key)) return password;
      const value = fieldsOf(key)
        .map((name) => observed[name])
        .find((found) => found !== undefined);
      if (typeof value === 'string' || typeof value === 'number') return String(value);
      return placeholder(key, subjectOf(stored, nameOf(stored), cloudKey));
    };
    const { connectionKeys = [] } = platform.factsOf(stored.apiVersion, stored.kind);
    return Object.fromEntries(connectionKeys.map((key) => [key, valueOf(key)]));
  },
);

/**
 * Records a resource's password in the cloud. A provider sets it on creation, and when it sees it change. When it
 * adopts a resource, it publishes the Secret's password although the cloud never got it.
 */
export function withPassword(
  cloud: Cloud,
  before: Cloud,
  { stored, report: earlier }: Live,
  report: ProviderReport,
): Cloud {
  const { cloudKey = '' } = report;
  const resource = cloud.get(cloudKey);
  const password = publishedPassword(report);
  if (!resource || password === undefined) return cloud;
  const seen = earlier?.cloudKey === cloudKey ? publishedPassword(earlier) : undefined;
  const isChanged = seen !== undefined && seen !== password && policyAllows(stored, 'Update');
  return isChanged || !before.get(cloudKey) ? cloud.with(cloudKey, { ...resource, password }) : cloud;
}

function publishedPassword({ connectionDetails = {} }: ProviderReport): string | undefined {
  return Object.entries(connectionDetails).find(([key]) => PASSWORD_KEY.test(key))?.[1];
}

/** The password in the Secret that the resource refers to, or else one derived from the managed resource's UID. */
function passwordOf(platform: LoadedPlatform, state: State, stored: Manifest): string {
  const parameters = mapOf(mapOf(stored.spec).forProvider);
  const field = Object.keys(parameters).find((name) => /(password|token)SecretRef$/i.test(name));
  const reference = mapOf(field && parameters[field]);
  const isMeant = (object: Manifest): boolean =>
    object.kind === 'Secret' && groupKindOf(object) === 'Secret.' && nameOf(object) === reference.name;
  const secret =
    [...state.resources.values()].find((live) => isMeant(live.stored))?.stored ?? platform.environment.find(isMeant);
  const key = textOf(reference.key);
  const supplied = textOf(mapOf(secret?.stringData)[key]) || fromBase64(mapOf(secret?.data)[key] ?? '');
  return (
    supplied || `password-${digest(`${textOf(mapOf(stored.metadata).uid)}/${textOf(reference.name)}`).slice(0, 16)}`
  );
}

function fieldsOf(key: string): readonly string[] {
  const camel = key.replace(/^attribute\./, '').replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return [camel, ...(SOURCES.get(key) ?? [])];
}

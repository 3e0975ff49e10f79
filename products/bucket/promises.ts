// The contract's numbers and outputs, which are the same on every cloud.
import { at, type Expr, type Input, type Variant } from 'cdk8s-airframe';
import type { contract } from './contract.js';

const GIB = 2 ** 30;

export const SIZES = {
  small: { alarmBytes: 100 * GIB },
  medium: { alarmBytes: 1024 * GIB },
  large: { alarmBytes: 10_240 * GIB },
};
export const ALARM_DESCRIPTION = 'Holds more than its size class expects';

// Development has old versions only if it once had another class.
export const OLD_VERSION_DAYS = { development: 1, standard: 30, production: 90 };

/** The one identity that may use the bucket. The namespace decides, and nothing that a requester writes. */
export function granteeOf(
  { request }: Variant<typeof contract>,
  identities: Expr<Record<string, string> | undefined>,
): Expr<string | undefined> {
  return at(identities, request.namespace);
}

type Location = Readonly<Record<'bucket' | 'endpoint' | 'region' | 'url', Input<string>>>;

/** The clouds share no kind of credential, so the Secret holds none: workloads bring their own identity. */
export function publish(
  variant: Variant<typeof contract>,
  location: Location,
  identity: Expr<string | undefined>,
): void {
  variant.setStatus({ url: location.url, identity });
  variant.setConnection(location);
}

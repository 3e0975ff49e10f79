// The contract's numbers and outputs, which are the same on every cloud.
import type { Expr, Input, Variant } from 'cdk8s-airframe';
import type { contract } from './contract.js';

export const DAY_SECONDS = 86_400;

// SQS keeps a message for 14 days at most.
export const TABLES = {
  availability: {
    development: { retentionDays: 1 },
    standard: { retentionDays: 4 },
    production: { retentionDays: 14 },
  },
};

/** The fewest that Pub/Sub accepts. */
export const DELIVERIES = 5;
/** How long a receiver has before the message is delivered again. */
export const LEASE_SECONDS = 60;
export const DEAD_LETTER_SUFFIX = '-dead';
export const ALARM_DESCRIPTION = 'The dead-letter queue holds messages';

type Addresses = Readonly<Record<'endpoint' | 'sendTo' | 'receiveFrom' | 'deadLetters', Input<string>>>;

/** The Secret holds no credential: workloads bring their own identity. */
export function publish(
  variant: Variant<typeof contract>,
  { id, ...addresses }: Addresses & { readonly id: Input<string> },
  identity: Expr<string | undefined>,
): void {
  variant.setStatus({ id, identity });
  variant.setConnection(addresses);
}

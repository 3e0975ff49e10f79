import { text, type Expr, type Input, type Sensitive, type Variant } from 'cdk8s-airframe';
import type { contract } from './contract.js';

export const ALARM_DESCRIPTION = 'Memory above 80% for 15 minutes';

interface Access {
  readonly host: Input<string>;
  readonly port: Input<number>;
  readonly password: Expr<Sensitive>;
  /**
   * The certificates that clients must trust, as PEM.
   * @default empty, for the system's own roots
   */
  readonly ca?: Input<string>;
}

/** The same status and Secret on every cloud. */
export function publish(variant: Variant<typeof contract>, { host, port, password, ca = '' }: Access): void {
  variant.setStatus({ host, port });
  variant.setConnection({ host, port, password, tls: true, ca });
}

/** Where the provider writes its own connection details, which differ by cloud. */
export function providerSecretRef({ request }: Variant<typeof contract>): { name: Expr<string> } {
  return { name: text`${request.name}-cache-provider` };
}

import { text, type Expr, type Input, type Sensitive, type Variant } from 'cdk8s-airframe';
import type { contract } from './contract.js';

export const LOGIN = 'appowner';
export const PORT = 5432;

/** The same status and Secret on every cloud. GCP's host is a bare address, so the mode cannot be verify-full. */
export function publish(variant: Variant<typeof contract>, host: Input<string>, password: Expr<Sensitive>): void {
  const database = variant.spec.databaseName;
  variant.setStatus({ host, port: PORT });
  variant.setConnection({ host, port: PORT, database, username: LOGIN, password, sslmode: 'require' });
}

/** The provider fills an empty Secret with a new password, so a new name rotates it. */
export function generatedPasswordRef({ request, spec }: Variant<typeof contract>): { name: Expr<string>; key: string } {
  return { name: text`${request.name}-database-password-${spec.passwordVersion}`, key: 'password' };
}

/** Where the provider writes its own connection details, which differ by cloud. */
export function providerSecretRef({ request }: Variant<typeof contract>): { name: Expr<string> } {
  return { name: text`${request.name}-database-provider` };
}

import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { exprOf, nodeOf } from '../expr/expr.js';
import { call, read, type Node } from '../expr/nodes.js';
import { encodeToken } from '../expr/token-text.js';
import type { Expr, Input, Sensitive } from '../expr/types.js';
import { declarationsOf, resourceId } from './declarations.js';

export interface PasswordProps {
  /**
   * Changing it generates a new password.
   * @default 1
   */
  readonly version?: Input<number>;
  /** Only for a cluster-scoped product. */
  readonly namespace?: Input<string>;
}

const VERSION_ANNOTATION = 'airframe/password-version';

/**
 * A Secret whose key `password` is generated once and then kept, for providers that cannot generate one.
 * @example new Secret(variant, 'login', { stringData: { password: new Password(variant, 'password').value } });
 */
export class Password extends ApiObject {
  constructor(scope: Construct, id: string, props: PasswordProps = {}) {
    const stored = (...path: readonly string[]): Node => read({ from: 'current', kind: 'v1/Secret' }, ...path);
    const version = call('text', nodeOf(props.version ?? 1));
    // Without the annotation, as on a Secret that was taken over, the password is kept.
    const storedVersion: Node = {
      op: 'coalesce',
      value: stored('metadata', 'annotations', VERSION_ANNOTATION),
      fallback: version,
    };
    const password: Node = {
      op: 'when',
      condition: call('and', call('isPresent', stored('data', 'password')), call('eq', storedVersion, version)),
      value: stored('data', 'password'),
      otherwise: call('base64', call('randomPassword')),
    };
    const metadata = {
      namespace: props.namespace === undefined ? undefined : encodeToken(nodeOf(props.namespace), 'text'),
      annotations: { [VERSION_ANNOTATION]: encodeToken(version, 'text') },
    };
    super(scope, id, { apiVersion: 'v1', kind: 'Secret', metadata, data: { password: exprOf(password) } });
    declarationsOf(this);
  }

  /** The password. A resource that uses it waits until the Secret exists. */
  get value(): Expr<Sensitive> {
    return exprOf(call('fromBase64', read({ from: 'observed', resource: resourceId(this) }, 'data', 'password')));
  }
}

import { nodeOf } from '../expr/expr.js';
import { call, literal, type Node } from '../expr/nodes.js';
import type { Input } from '../expr/types.js';
import { factsOf, type KindFacts, type NameRule } from '../../core/kinds/index.js';
import type { KindDefinition } from '../../core/model/kind-definition.js';
import type { Owner } from './tags.js';
import { refusal } from '../../core/findings/errors.js';

export interface CloudNameOptions {
  /**
   * Tells apart several resources of one kind in a request.
   * @default none
   */
  readonly suffix?: Input<string>;
  /**
   * Tells apart clusters that share an account, or a service whose names are global. It must never change.
   * @default none
   */
  readonly cluster?: Input<string>;
  /**
   * Gives the name that another request of this product has, in the same namespace, such as the source of a restore.
   * @default this request
   */
  readonly request?: Input<string>;
  /**
   * How many characters to leave free for text that you add, such as 5 for `.fifo`. Changing it can change the name.
   * @default 0
   */
  readonly reserve?: number;
}

export type NameTarget = { readonly definition: KindDefinition } | Pick<NameRule, 'maxLength' | 'alphabet'>;

const SHORTEST = 16;

/**
 * The expression for a resource's name in the cloud. Its prefix keeps a namespace from starting the name with a digit
 * or a reserved word, such as `sg-` or `goog`.
 */
export function cloudNameNode(
  owner: Owner,
  target: NameTarget,
  options: CloudNameOptions,
  context: { readonly where: readonly string[]; readonly kinds: readonly KindFacts[] },
): Node {
  const rule =
    'definition' in target ? factsOf(target.definition.apiVersion, target.definition.kind, context.kinds).name : target;
  if (rule === undefined || !Number.isInteger(rule.maxLength) || rule.maxLength < SHORTEST) {
    throw refusal(context.where, {
      code: 'unknown-name-rule',
      message: `cloudName needs a name rule of ${SHORTEST} characters or more${'definition' in target ? ` for ${target.definition.kind}` : ''}.`,
      fix: "Pass { maxLength, alphabet } in place of the kind, or declare the kind's name in the Platform's kinds.",
    });
  }
  const { reserve = 0 } = options;
  if (!Number.isInteger(reserve) || reserve < 0 || rule.maxLength - reserve < SHORTEST) {
    throw refusal(context.where, {
      code: 'invalid-value',
      message: `cloudName cannot leave that much room: it needs ${SHORTEST} of the name's ${rule.maxLength} characters.`,
      found: typeof reserve === 'number' ? String(reserve) : 'something other than a plain number',
      expected: `a whole number from 0 to ${rule.maxLength - SHORTEST}`,
      fix: 'Correct reserve.',
    });
  }
  const suffix = options.suffix === undefined ? undefined : nodeOf(options.suffix);
  const request = options.request === undefined ? owner.name : nodeOf(options.request);
  const words = [owner.namespace, request, suffix].flatMap((word) => (word ? [literal('-'), word] : []));
  const name = call(
    'cloudName',
    literal(rule.maxLength - reserve),
    literal(rule.alphabet === 'hyphenated' ? '-' : ''),
    call('text', literal('af'), ...words),
    nodeOf(options.cluster ?? ''),
    literal(`${owner.group}/${owner.kind}`),
    owner.namespace ?? literal(''),
    request,
    suffix ?? literal(''),
  );
  return { op: 'shared', name: 'cloudName', value: name };
}

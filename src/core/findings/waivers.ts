// Waivers: findings that a platform team has looked at and accepts. They are an annotation of an XRD or a Composition.
import { jsonAnnotation } from '../kinds/declared.js';
import { WAIVERS_ANNOTATION } from '../model/conventions.js';
import type { Composition, Xrd } from '../model/objects.js';
import { InputError } from './errors.js';
import type { Finding } from './finding.js';

/** Names one finding of `airframe verify`, and says why it is accepted. What it leaves out, the finding must lack too. */
export interface Waiver {
  /** The finding's code, such as `ambiguous-selector`. */
  readonly code: string;
  /** The key of the composed resource. A `*` stands for the part that differs between the items of a list. */
  readonly resource?: string;
  /** The finding's field, such as `spec.forProvider.vpcIdSelector`. `[*]` stands for any index. */
  readonly field?: string;
  /** A part of the finding's message. It tells apart findings at one place, such as those of two policies. */
  readonly message?: string;
  readonly reason: string;
}

/** After one of these the rest is not checked, so that waiving it would hide whatever else is wrong. */
const ENDS_CHECKS =
  /^(template-failed|invalid-(output|step|name|waiver)|unsupported-(function|step|mode)|credentials-missing|resource-in-use|xrd-missing|never-(converges|ready)|composes-itself|no-cases|composition-.*|environment-.*|revision-missing|policy-(failed|stopped)|stale-waiver)$/;

/** Any number of rules can give these at one place. */
const OF_A_RULE = /^(policy-violated|rule-.*)$/;

const FIELDS = ['code', 'resource?', 'field?', 'message?', 'reason'];
const SHAPE = Object.fromEntries(FIELDS.map((name) => [name, 'text' as const]));

/** Why a waiver cannot be used, as a sentence. */
export function waiverProblem(waiver: Waiver): string | undefined {
  const { code, resource, message = '', reason } = waiver;
  const unknown = Object.keys(waiver).find((key) => !Object.hasOwn(SHAPE, key) && !Object.hasOwn(SHAPE, `${key}?`));
  if (unknown !== undefined)
    return `A waiver has no field "${unknown}". It has code, resource, field, message and reason.`;
  if (!reason || reason.trim() === '') return `The waiver of ${code} gives no reason.`;
  // A wrong scope without a resource is one that fails the reconcile.
  if (ENDS_CHECKS.test(code) || (code === 'wrong-scope' && resource === undefined))
    return `${code} cannot be waived, because the checks that would follow it have not run.`;
  if (resource !== undefined && /^[*/]*$/.test(resource))
    return `The waiver of ${code} names no resource, only "${resource}".`;
  if (OF_A_RULE.test(code) && message.trim().length < 3)
    return `A waiver of ${code} needs a message that names the policy or the rule.`;
  return undefined;
}

export function waiversOf(owner: Xrd | Composition): Waiver[] {
  const waivers = (jsonAnnotation(owner, WAIVERS_ANNOTATION, [SHAPE]) ?? []) as unknown as Waiver[];
  for (const waiver of waivers) {
    const message = waiverProblem(waiver);
    const fix = `Correct the annotation ${WAIVERS_ANNOTATION}.`;
    if (message !== undefined)
      throw new InputError({ code: 'invalid-waiver', where: [owner.metadata.name], message, fix });
  }
  return waivers;
}

/** Whether a waiver names a finding, which is about the composed resource `key` if it has one. */
export function isWaivedBy(waiver: Waiver, { code, field, message }: Finding, key: string | undefined): boolean {
  return (
    waiver.code === code &&
    fits(waiver.resource, key, '*', '.+') &&
    fits(waiver.field, field === '' ? undefined : field, '[*]', String.raw`\[(\d+|\*)\]`) &&
    message.includes(waiver.message ?? '')
  );
}

function fits(pattern: string | undefined, text: string | undefined, wildcard: string, stands: string): boolean {
  if (pattern === undefined || text === undefined) return pattern === text;
  const parts = pattern.split(wildcard).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(`^${parts.join(stands)}$`, 's').test(text);
}

/** The annotation that carries these waivers, or nothing. */
export function waiverAnnotation(waivers: readonly Waiver[]): Record<string, string> | undefined {
  return waivers.length > 0 ? { [WAIVERS_ANNOTATION]: JSON.stringify(waivers) } : undefined;
}

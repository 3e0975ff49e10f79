// Providers name the fields that protect alike, so a field without a stated fact is judged by its name.
import { changedFields } from '../../model/differences.js';
import { isJsonObject, valueAt, type Json, type JsonObject } from '../../model/json.js';
import { wordsOf } from '../../model/secrets.js';
import type { Protection } from '../facts.js';
import { amountOf, isSwitch } from './compare.js';
import { statementsOf } from './policy.js';
import { OFF, ON } from './table.js';

type Guess = Omit<Protection, 'field' | 'when'>;

const isAmount = (value: Json): boolean => !Number.isNaN(amountOf(value));
const isText = (value: Json): boolean => typeof value === 'string';

/** The first row that fits both the name and the value decides. */
const NAMES: readonly (readonly [name: RegExp, fits: (value: Json) => boolean, Guess])[] = [
  [/^/, (value) => statementsOf(value) !== undefined, { guards: 'access', safer: 'policy' }],
  [
    /\b(disable|no|skip) (\w+ )?(encryption|tls|ssl|verify)\b/,
    isSwitch,
    { guards: 'encryption', safer: OFF, unset: false },
  ],
  [
    /\b(insecure|unencrypted|non ssl|plain ?(text|http))\b/,
    isSwitch,
    { guards: 'encryption', safer: OFF, unset: false },
  ],
  [
    /\b(force (destroy|delete)|skip final|permanent delete)\b/,
    isSwitch,
    { guards: 'deletion', safer: OFF, unset: false },
  ],
  [
    /\b((deletion|delete|termination|purge) protection|prevent destroy|skip destroy|disable api termination)\b/,
    isSwitch,
    { guards: 'deletion', safer: ON, unset: false },
  ],
  [/\bfinal snapshot (identifier|name)$/, isText, { guards: 'deletion', safer: 'set' }],
  [
    /\b(retention|retained|backups? to keep|(deletion|recovery) window)\b/,
    isAmount,
    { guards: 'backups', safer: 'higher' },
  ],
  [/\b(expir\w+ (\w+ )?days|delete after)\b/, isAmount, { guards: 'backups', safer: 'higher', unset: 'never' }],
  [/\b(delete|disable) (\w+ )?backups?\b/, isSwitch, { guards: 'backups', safer: OFF }],
  [
    /\b(backups?|versioning|point in time recovery|soft delete|object lock|persistence)\b/,
    isSwitch,
    { guards: 'backups', safer: ON, unset: false },
  ],
  [/\bmin(imum|imal)? (tls|ssl)\b/, isText, { guards: 'encryption', safer: 'higher' }],
  [
    /^(pg)?ssl ?mode$/,
    (value) => typeof value === 'string' && /^(verify-\w+|require|prefer|allow|disable)$/.test(value),
    { guards: 'encryption', safer: ['verify-full', 'verify-ca', 'require', 'prefer', 'allow', 'disable'] },
  ],
  [/\b(encrypt\w*|tls|ssl|https|secure transport)\b(?!.* override)/, isSwitch, { guards: 'encryption', safer: ON }],
  [
    /\b(kms|encryption|vault|customer managed) (master )?key( id| arn| name)?$/,
    isText,
    { guards: 'encryption', safer: 'set' },
  ],
  [
    /\b(block|restrict|ignore|disable|no) public\b|\benable private (nodes|endpoint)\b/,
    isSwitch,
    { guards: 'access', safer: ON },
  ],
  [/\b(public(ly)?|anonymous|unauthenticated)\b/, isSwitch, { guards: 'access', safer: OFF }],
  [
    /^acl$/,
    isText,
    {
      guards: 'access',
      safer: ['private', 'authenticated-read', 'public-read', 'public-read-write'],
      unset: 'private',
    },
  ],
  [
    /^default action$/,
    (value) => value === 'Deny' || value === 'Allow',
    { guards: 'access', safer: ['Deny', 'Allow'], unset: 'Allow' },
  ],
  [
    /\b(source(?! port| nat)|allowed|authorized|ingress|access|client)\b.*\b(ranges?|cidrs?|blocks?|ips|networks|prefix(es)?)$|\b(ip rules|allow ?list|cidr blocks)$/,
    isText,
    { guards: 'access', safer: 'fewer' },
  ],
  [/^(members?|principals?|principal ids?)$/, isText, { guards: 'access', safer: 'fewer' }],
  [
    /\b(multi az|high availability|automatic failover|zone redundan\w+)\b/,
    isSwitch,
    { guards: 'availability', safer: ON, unset: false },
  ],
  [/^(paused?|suspend(ed)?)$/, isSwitch, { guards: 'management', safer: OFF, unset: false }],
];

/** Services tend to let everyone in while a list of such a name is empty. */
const OPEN_WITHOUT = /\b(public access|authorized ip|source ranges|allow ?list)\b/;
/** A field of such a name means nothing without its parent's: `versioning.enabled`. */
const GENERIC = /^(enabled?|status|state|mode|days|years|value)$/;
/** The names below these are users' own, or another object's. */
const FREE_NAMES = /^(tags|labels|userLabels|annotations|metadata|env|manifest|initProvider)$|(Ref|Refs|[sS]elector)$/;

/** The protections that the names of the changed fields of `spec` suggest. */
export function protectionsByName(before: JsonObject | undefined, after: JsonObject): Protection[] {
  const found = new Map<string, Protection>();
  const visit = (value: Json | undefined, steps: readonly string[]): void => {
    if (value === undefined || value === null || steps.some((step) => FREE_NAMES.test(step) || step.includes('.')))
      return;
    if (Array.isArray(value)) return value.forEach((item) => visit(item, steps));
    const last = steps.at(-1) ?? '';
    if (!isJsonObject(value)) return note(GENERIC.test(last) ? `${steps.at(-2)} ${last}` : last, value, steps);
    // A setting in a list of names and values, such as a database flag or a variable of a module.
    const label = ['name', 'key'].find((key) => typeof value[key] === 'string');
    if (label !== undefined && value.value !== undefined) {
      const name = value[label] as string;
      return note(name, value.value, [...steps, 'value'], { field: [...steps, label].join('.'), is: [name] });
    }
    for (const [key, member] of Object.entries(value)) visit(member, [...steps, key]);
  };
  const note = (name: string, value: Json, steps: readonly string[], when?: Protection['when']): void => {
    const words = wordsOf(name);
    const guess = NAMES.find(([pattern, fits]) => pattern.test(words) && fits(value))?.[2];
    // With a condition, a limit that is newly stated would count as one that is lowered.
    if (!guess || (when && guess.safer === 'higher' && !JSON.stringify(before ?? {}).includes(JSON.stringify(name))))
      return;
    const field = steps.join('.');
    found.set(`${field} ${when ? name : ''}`, { field, ...guess, ...(when && { when }) });
    if (guess.safer === 'fewer' && OPEN_WITHOUT.test(words))
      found.set(`${field} set`, { field, guards: 'access', safer: 'set', when });
  };
  for (const { path } of changedFields(before?.spec, after.spec, ['spec'])) {
    const named = path.at(-1) === 'value' || path.at(-1) === 'name' || path.at(-1) === 'key' ? path.slice(0, -1) : path;
    const steps = named.filter((step) => typeof step === 'string');
    for (const object of [before, after]) visit(valueAt(object, named), steps);
  }
  return [...found.values()];
}

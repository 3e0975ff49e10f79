import { z } from 'zod';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { Place } from '../../../apiserver/definition/place.js';
import { applyLength } from './bounds.js';
import type { ZodCheck } from './definition.js';
import { patternOf } from './regex.js';
import { refuse, refuseCheck } from './unsupported.js';

const LABEL = '[a-zA-Z0-9]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?';
const BASE64 = '[A-Za-z0-9+/]';

/** Kubernetes' formats are laxer than zod's, so zod's pattern stays beside them. */
const FORMATS = new Map([
  ['email', 'email'],
  ['uuid', 'uuid'],
  ['guid', 'uuid'],
  ['ipv4', 'ipv4'],
  ['cidrv4', 'cidr'],
  ['date', 'date'],
  ['datetime', 'date-time'],
]);

/** Formats that zod checks with code or a lookahead. */
const RESTATED = new Map<string, OpenApiSchema>([
  ['hostname', { pattern: `^${LABEL}(\\.${LABEL})*\\.?$`, maxLength: 253 }],
  ['ipv6', { format: 'ipv6' }],
  ['cidrv6', { format: 'cidr', pattern: ':' }],
  ['base64', { format: 'byte', pattern: `^(${BASE64}{4})*(${BASE64}{2}==|${BASE64}{3}=)?$` }],
  ['base64url', { pattern: '^([A-Za-z0-9_-]{4})*([A-Za-z0-9_-]{2,3})?$' }],
]);

/** Formats whose pattern is not the whole check, or is not RE2. */
const BEYOND_A_PATTERN = new Set(['duration', 'emoji', 'credit_card', 'iban']);

export function convertString(checks: readonly ZodCheck[], place: Place): OpenApiSchema {
  const schema: OpenApiSchema = { type: 'string' };
  for (const check of checks) {
    if (check.check !== 'string_format') {
      if (!applyLength(schema, check, 'Length')) refuseCheck(place, check);
      continue;
    }
    const { format, pattern, maxLength } = formatKeywords(check, place);
    if (format !== undefined) schema.format ??= format;
    if (maxLength !== undefined) applyLength(schema, { check: 'max_length', maximum: maxLength }, 'Length');
    if (pattern === undefined) continue;
    if (schema.pattern === undefined) schema.pattern = pattern;
    else (schema.allOf ??= []).push({ pattern });
  }
  return schema;
}

function formatKeywords(check: ZodCheck, place: Place): OpenApiSchema {
  const name = check.format ?? '';
  if (name === 'url') return urlKeywords(check, place);
  const restated = RESTATED.get(name);
  if (restated) return restated;
  if (!check.pattern || BEYOND_A_PATTERN.has(name)) {
    const goStyle =
      name === 'duration' ? " For values such as 1h30m, use z.string().meta({ format: 'duration' })." : '';
    refuse(place, `zod's string format "${name}"`, `Use z.string().regex(), or rule().${goStyle}`);
    return {};
  }
  const isRfc3339 = check.local !== true && check.precision !== -1;
  return { format: isRfc3339 ? FORMATS.get(name) : undefined, pattern: patternOf(check.pattern, place) };
}

function urlKeywords({ protocol, hostname, normalize }: ZodCheck, place: Place): OpenApiSchema {
  // The format alone would let a bare path through.
  if (!protocol && !hostname && !normalize) return { format: 'uri', pattern: '^[a-zA-Z][a-zA-Z0-9+.-]*:' };
  const { httpProtocol, domain } = z.regexes;
  if (protocol?.source === httpProtocol.source && hostname?.source === domain.source && !normalize) {
    return { format: 'uri', pattern: `^https?://([^/?#@]*@)?(${LABEL}\\.)+[a-zA-Z]{2,}(:[0-9]*)?([/?#]|$)` };
  }
  refuse(place, 'the options of z.url()', 'Use z.url().regex(/^https:/).');
  return {};
}

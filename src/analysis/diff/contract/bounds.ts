import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { howChanged, keywordChange, type Difference, type NodePair } from './difference.js';

const SIZES = [
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

const LIMITS = [
  { keyword: 'minimum', exclusive: 'exclusiveMinimum', sign: 1 },
  { keyword: 'maximum', exclusive: 'exclusiveMaximum', sign: -1 },
] as const;

export function compareBounds(pair: NodePair): Difference[] {
  return [...compareSizes(pair), ...LIMITS.flatMap((limit) => compareLimit(pair, limit)), ...compareStep(pair)];
}

function bound(
  pair: NodePair,
  keywords: Parameters<typeof keywordChange>[1],
  tighter: boolean,
  how: string,
): Difference {
  const message = `The ${keywords[0]} ${how}.`;
  return tighter
    ? keywordChange(pair, keywords, 'bound-tightened', 'breaking', message)
    : keywordChange(pair, keywords, 'bound-loosened', 'safe', message);
}

function compareSizes(pair: NodePair): Difference[] {
  const { base, head } = pair;
  return SIZES.flatMap(([least, most]) =>
    (
      [
        [least, (head[least] ?? 0) - (base[least] ?? 0)],
        [most, base[most] === head[most] ? 0 : (base[most] ?? Infinity) - (head[most] ?? Infinity)],
      ] as const
    )
      .filter(([, tightening]) => tightening !== 0)
      .map(([keyword, tightening]) => bound(pair, [keyword], tightening > 0, howChanged(base[keyword], head[keyword]))),
  );
}

function compareLimit(pair: NodePair, { keyword, exclusive, sign }: (typeof LIMITS)[number]): Difference[] {
  const whole = pair.base.type === 'integer' && pair.head.type === 'integer';
  // As a lower limit, so that more is tighter. Among integers, "above 0" and "at least 1" are the same.
  const edge = (schema: OpenApiSchema): [value: number, open: number] => {
    if (schema[keyword] === undefined) return [-Infinity, 0];
    const value = sign * schema[keyword];
    if (whole) return [schema[exclusive] ? Math.floor(value) + 1 : Math.ceil(value), 0];
    return [value, schema[exclusive] ? 1 : 0];
  };
  const [[from, fromOpen], [to, toOpen]] = [edge(pair.base), edge(pair.head)];
  if (from === to && fromOpen === toOpen) return [];
  const note = (schema: OpenApiSchema): string => (schema[exclusive] ? 'exclusive' : 'inclusive');
  const how = [
    pair.base[keyword] === pair.head[keyword]
      ? `${pair.head[keyword]}`
      : howChanged(pair.base[keyword], pair.head[keyword]),
    note(pair.base) === note(pair.head) || pair.head[keyword] === undefined ? '' : ` (now ${note(pair.head)})`,
  ].join('');
  return [bound(pair, [keyword, exclusive], from === to ? toOpen > fromOpen : to > from, how)];
}

function compareStep(pair: NodePair): Difference[] {
  const [from, to] = [pair.base.multipleOf, pair.head.multipleOf];
  if (from === to) return [];
  const looser = to === undefined || (from !== undefined && Number.isInteger(from / to));
  return [bound(pair, ['multipleOf'], !looser, howChanged(from, to))];
}

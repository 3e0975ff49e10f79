import { ABSENT_CODE, invoke, list, present, type Code } from './code.js';
import { accumulate, binary, unary, type Print } from './operands.js';
import type { Writer } from './writer.js';

/** A mistyped count must not use up the memory of the function, which all requests share. */
const MAX_RANGE = 10_000;

/** Copies each map that it goes into, because the maps of the request are shared. sprig's merge drops false, 0 and "". */
export const DEEP_MERGE = `
{{- define "deepMerge" }}
  {{- range $key, $value := .from }}
    {{- if kindIs "map" $value }}
      {{- if not (kindIs "map" (index $.into $key)) }}{{ $_ := set $.into $key dict }}{{ end }}
      {{- template "deepMerge" dict "into" (index $.into $key) "from" $value }}
    {{- else }}{{ $_ := set $.into $key $value }}{{ end }}
  {{- end }}
{{- end }}`;

export function firstItems(items: Code, count: Code, writer: Writer): Code {
  const limit = writer.reusable(invoke('int64', count));
  return accumulate(writer, 'list', items, (result, at, item, body) => {
    body.branch(invoke('lt', at, limit))[0].assign(result, invoke('append', result, item));
  });
}

/** An insertion sort, because sprig sorts only text. */
function sortNumbers(items: Code, writer: Writer): Code {
  return accumulate(writer, 'list', items, (sorted, _, item, body) => {
    const [before, after, other] = [body.declare('list'), body.declare('list'), body.temporary('other')];
    const [lower, higher] = body.loop(other, sorted).branch(`(le (float64 ${other}) (float64 ${item}))`);
    lower.assign(before, invoke('append', before, other));
    higher.assign(after, invoke('append', after, other));
    body.assign(sorted, invoke('concat', before, invoke('list', item), after));
  });
}

export const COLLECTION_WRITERS = {
  at: binary((collection, key, writer) => {
    const isList = collection.schema?.type === 'array' || key.schema?.type === 'integer';
    if (!isList) return invoke('index', collection.code, key.code);
    const position = writer.reusable(invoke('int64', key.code));
    return accumulate(writer, ABSENT_CODE, collection.code, (result, at, item, body) => {
      body.branch(invoke('eq', at, position))[0].assign(result, item);
    });
  }),
  range: unary(({ code }, writer) => {
    const count = writer.declare(invoke('int', code));
    const [invalid] = writer.branch(`(or (lt ${count} 0) (gt ${count} ${MAX_RANGE}))`);
    invalid.action(`fail (printf "range takes a count from 0 to ${MAX_RANGE}, and got %d." ${count})`);
    return invoke('until', count);
  }),
  take: binary((items, count, writer) => firstItems(items.code, count.code, writer)),
  // sortAlpha can sort in place, so it gets a copy. sprig's concat gives null for empty lists.
  sort: unary(({ code, schema }, writer) =>
    schema?.items?.type === 'string' ? `(sortAlpha (or (concat ${code}) list))` : sortNumbers(code, writer),
  ),
  // sprig's uniq tells a number from the request apart from the same number in the template.
  unique: unary(({ code }, writer) => {
    const seen = writer.declare('dict', writer.temporary('seen'));
    return accumulate(writer, 'list', code, (result, _, item, body) => {
      const json = body.declare(invoke('mustToJson', item));
      body.branch(`(not (hasKey ${seen} ${json}))`)[0].assign(result, invoke('append', result, item));
      body.action(`$_ := set ${seen} ${json} true`);
    });
  }),
  flatten: unary(({ code }, writer) =>
    accumulate(writer, 'list', code, (result, _, items, body) => {
      const item = body.temporary('item');
      body.loop(item, items).assign(result, invoke('append', result, item));
    }),
  ),
  fromEntries: unary(({ code }, writer) =>
    accumulate(writer, 'dict', code, (result, _, entry, body) => {
      const [key, value] = [`${entry}.key`, `${entry}.value`];
      body.branch(invoke('and', present(key), present(value)))[0].action(`$_ := set ${result} ${key} ${value}`);
    }),
  ),
  byPosition: (args, writer) => {
    const items = writer.declare(list(args.map(({ code }) => code)));
    return accumulate(writer, ABSENT_CODE, items, (result, at, item, body) => {
      body.branch(present(item))[0].assign(result, invoke('slice', items, '0', invoke('add1', at)));
    });
  },
  null: () => ABSENT_CODE,
  deepMerge: (args, writer) => {
    const result = writer.declare('dict');
    for (const { code, optional } of args) {
      writer.action(
        `template "deepMerge" dict "into" ${result} "from" ${optional ? invoke('or', code, 'dict') : code}`,
      );
    }
    return result;
  },
} satisfies Record<string, Print>;

// Describes each export from its declaration and its doc comment in the built lib/.
import { entryPoints, extract } from '../public-api.js';

/** Its classes are generated from Kubernetes' OpenAPI, and the page's introduction covers them. */
const GENERATED_ENTRY = './kubernetes';
const SECTIONS = { Classes: ['class'], Functions: ['function', 'const'], Types: ['interface', 'type'] };
const DECLARATION =
  /^(?:\/\*\*(?<comment>.*?)\*\/\n)?(?<exported>export )?(?:declare )?(?<code>(?:abstract )?(?<kind>\w+) (?<name>\w+).*)/s;

export interface Declaration {
  readonly kind: string;
  readonly name: string;
  readonly exported: boolean;
  readonly summary: string;
  readonly example?: string;
  readonly code: string;
}

/** The generated part of docs/reference/api.md. */
export function apiReference(): string {
  return [...entryPoints()]
    .filter(([entry]) => entry !== GENERATED_ENTRY)
    .flatMap(([entry, file]) => describeEntry(`cdk8s-airframe${entry.slice(1)}`, declarationsIn(extract(file).rollup)))
    .join('\n\n');
}

/** The top-level declarations of a .d.ts rollup, in which a blank line stands between two of them. */
export function declarationsIn(rollup: string): Declaration[] {
  // The rollup calls a name that is also a global, such as Request, Request_2, and exports it under its own.
  const aliased = new Set([...rollup.matchAll(/^export \{ (\w+) as \w+ \}/gm)].map(([, name]) => name));
  return rollup.split(/\n\n(?=\S)/).flatMap((statement) => {
    const { comment = '', exported, code, kind, name } = DECLARATION.exec(statement)?.groups ?? {};
    if (code === undefined || kind === undefined || name === undefined) return [];
    const [summary = '', example] = comment.replace(/^ *\* ?/gm, '').split('@example');
    return {
      kind,
      name: withoutSuffix(name),
      exported: exported !== undefined || aliased.has(name),
      summary: summary.trim().replaceAll('\n', ' '),
      example: example?.trim(),
      code: withoutSuffix(code).replace(/^(export \{.*| *#?private\b.*;)$\n?/gm, ''),
    };
  });
}

/** The exported functions and classes of which no overload has an `@example`. */
export function withoutExample(declarations: readonly Declaration[]): string[] {
  return declarations
    .filter(({ exported, kind }) => exported && !SECTIONS.Types.includes(kind))
    .map(({ name }) => name)
    .filter((name) => !declarations.some((other) => other.name === name && other.example));
}

function describeEntry(entry: string, declarations: readonly Declaration[]): string[] {
  const missing = withoutExample(declarations);
  if (missing.length > 0) throw new Error(`Add an @example to the doc comment of ${missing.join(', ')}.`);
  // Nobody imports the types of nested settings, but a reader needs their fields.
  const shown = declarations.filter(({ exported, name }) => exported || /(Props|Options|Settings)$/.test(name));
  const sections = Object.entries(SECTIONS).flatMap(([title, kinds]) => {
    const members = shown.filter(({ kind }) => kinds.includes(kind));
    const names = [...new Set(members.map(({ name }) => name))];
    const entries = names.flatMap((name) => describe(members.filter((member) => member.name === name)));
    return entries.length > 0 ? [`### ${title}`, ...entries] : [];
  });
  return [`## \`${entry}\``, ...sections];
}

function describe(overloads: readonly Declaration[]): string[] {
  const [{ name, exported }] = overloads as [Declaration];
  const summary = [...overloads.map((overload) => overload.summary), exported ? '' : 'This type is not exported.'];
  return [
    `#### \`${name}\``,
    summary.filter(Boolean).join(' '),
    `\`\`\`ts\n${overloads.map(({ code }) => code.trim()).join('\n')}\n\`\`\``,
    ...overloads.flatMap(({ example }) => (example ? `Example:\n\n\`\`\`ts name=${name}\n${example}\n\`\`\`` : [])),
  ].filter(Boolean);
}

function withoutSuffix(text: string): string {
  return text.replace(/\b([A-Z][A-Za-z]+)_\d\b/g, '$1');
}

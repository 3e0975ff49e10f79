// Random edits of a dist folder's objects, made on their text, with no help from the template parser.
export type Random = (bound: number) => number;

export function seeded(seed: number): Random {
  let state = Math.imul(seed, 2_654_435_761) >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

export const pick = <T>(random: Random, items: readonly T[]): T => items[random(items.length)]!;

type Rewrite = (found: string, template: string, random: Random) => string;

const READ = /(?<=\$(?:spec|aws|azure|gcp|modules)\.|atProvider\)\.|\$xr\.metadata\)?\.)\w+/g;
const OPPOSITES: Record<string, string> = { eq: 'ne', ne: 'eq', and: 'or', or: 'and', true: 'false', false: 'true' };

const TEMPLATE_EDITS: Record<string, [RegExp, Rewrite]> = {
  constant: [
    /(?<=" )"[^"\\]+"|(?<=" )(?:\d+|true|false)\b/g,
    (found) => OPPOSITES[found] ?? (found.startsWith('"') ? `${found.slice(0, -1)}x"` : String(Number(found) + 1)),
  ],
  'field read': [
    READ,
    (found, template, random) =>
      pick(
        random,
        [...new Set(template.match(READ))].filter((name) => name !== found),
      ),
  ],
  condition: [/(?<=if |\()(?:eq|ne|and|or)(?= )|(?<=if )not (?=[($])/g, (found) => OPPOSITES[found] ?? ''],
  'resource removed': [/\{\{- \$plan = append \$plan .*\}\}/g, () => ''],
};

export const TEMPLATE_KINDS = Object.keys(TEMPLATE_EDITS);

export function mutateTemplate(composition: any, kind: string, random: Random): { mutant: any; edit: string } {
  const mutant = structuredClone(composition);
  const { inline } = mutant.spec.pipeline[0].input;
  const [pattern, rewrite] = TEMPLATE_EDITS[kind]!;
  const { 0: found, index } = pick(random, [...(inline.template as string).matchAll(pattern)]);
  const [before, replacement] = [inline.template.slice(0, index), rewrite(found, inline.template, random)];
  inline.template = before + replacement + inline.template.slice(index + found.length);
  const edit = `${composition.metadata.name} line ${before.split('\n').length}: ${found} -> ${replacement}`;
  return { mutant, edit };
}

/** Removes one object, or changes one of its constants. Either changes what a cluster holds. */
export function mutateObjects(files: Record<string, any[]>, random: Random): { mutant: typeof files; edit: string } {
  const mutant = structuredClone(files);
  const [file, objects] = pick(random, Object.entries(mutant));
  const object = pick(random, objects);
  const title = `${file} ${object.kind} ${object.metadata.name}`;
  if (random(2) === 0) {
    objects.splice(objects.indexOf(object), 1);
    return { mutant, edit: `${title} removed` };
  }
  const leaves = (node: any): [any, string][] =>
    Object.entries(node).flatMap(([key, value]) =>
      value && typeof value === 'object' ? leaves(value) : [[node, key]],
    );
  const [holder, key] = pick(random, leaves(object));
  const old = holder[key];
  holder[key] = typeof old === 'boolean' ? !old : old + (typeof old === 'number' ? 1 : 'x');
  return { mutant, edit: `${title}: ${key} changed` };
}

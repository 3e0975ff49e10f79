// The parts of a step that only some requests reach: a resource, a patch whose source may be absent, and each way
// through a map, a match or a clamp.
import type { Clue, StepBranch } from '../../../core/model/branch.js';
import { parseFieldPath } from '../../../core/model/field-path.js';
import { textOf } from '../../../core/model/json.js';
import type { Dialect, Patch, PatchModel, ResourceTemplate, Transform } from './model.js';

const IDS = new WeakMap<object, Map<string, object>>();

/** The one object that stands for a resource, a patch, or a choice of one of its transforms. */
export function branchId(owner: ResourceTemplate | Patch, transform?: Transform, choice?: string | number): object {
  if (!transform) return owner;
  const [ids, key] = [IDS.get(owner) ?? new Map<string, object>(), `${transform.at.at(-1)} ${choice}`];
  const id = ids.get(key) ?? {};
  IDS.set(owner, ids.set(key, id));
  return id;
}

/** Not the name of a derived request, which another patch may bring to the same field. */
const ANY_TEXT = 'sample';

const PLAIN = { onlyFails: false, isHelper: false } as const;

/** The first stands for the whole step. Its `id` is the model. */
export function branchesOf(model: PatchModel): StepBranch[] {
  const { dialect, resources, environmentPatches, connectionSecret } = model;
  const whole: StepBranch = { ...PLAIN, id: model, title: 'the patches', signature: 'the patches', clues: [] };
  // A value that a map lacks fails the whole step, so nothing is reached until each map has one of its keys.
  const keys = [...environmentPatches, ...resources.flatMap(({ patches }) => patches)].flatMap((patch) => {
    const [first] = patch.transforms;
    return patch.from === 'composite' && first?.type === 'map'
      ? cluesOf(patch, Object.keys(first.pairs).slice(0, 1))
      : [];
  });
  const mapped = [...new Map(keys.map((clue) => [clue.fields.join(), clue])).values()];
  return [
    whole,
    ...resources.flatMap((template) => {
      const { key, base, patches, connectionDetails, readinessChecks } = template;
      const required = patches.filter(({ isRequired, to }) => isRequired && to === 'resource');
      const own: StepBranch = {
        ...PLAIN,
        id: branchId(template),
        parent: whole,
        title: `the resource "${key}"`,
        signature: signed(key, base, connectionDetails, readinessChecks),
        clues: [...mapped, ...required.flatMap((patch) => cluesOf(patch, [ANY_TEXT]))],
        composes: base && textOf(base.kind),
      };
      return [own, ...patchBranches(patches, `"${key}"`, dialect, own)];
    }),
    ...patchBranches(environmentPatches, 'the environment', dialect, whole),
    ...patchBranches(connectionSecret?.patches ?? [], 'the connection Secret', dialect, whole),
  ];
}

function patchBranches(patches: readonly Patch[], owner: string, dialect: Dialect, parent: StepBranch): StepBranch[] {
  return patches.flatMap((patch, index) => {
    const { from, to, sources, combine, toFieldPath, transforms, isRequired, merge } = patch;
    const reads = sources.map(({ fieldPath }) => fieldPath).join(', ');
    const fixed = transforms.map((it) => (it.type === 'map' || it.type === 'match' ? it.type : it));
    const overwritten = patches.slice(0, index).filter((it) => it.to === to && it.toFieldPath === toFieldPath).length;
    const runner = dependsOnDialect(patch) && dialect;
    const own: StepBranch = {
      ...PLAIN,
      id: branchId(patch),
      parent,
      title: `the patch of ${owner} from ${reads} to ${toFieldPath}`,
      signature: signed(owner, from, to, reads, combine, toFieldPath, fixed, isRequired, merge, overwritten, runner),
      clues: cluesOf(patch, transforms.flatMap(choicesOf)[0]?.values ?? [ANY_TEXT]),
    };
    const choices = transforms.flatMap((transform, at) =>
      choicesOf(transform).map(({ choice, test, content, values }): StepBranch => ({
        ...PLAIN,
        id: branchId(patch, transform, choice),
        parent: own,
        title: `the patch of ${owner} from ${reads} for ${test}`,
        signature: signed(own.signature, at, content),
        clues: cluesOf(patch, values),
      })),
    );
    return [own, ...choices];
  });
}

interface Choice extends Pick<Clue, 'values'> {
  readonly choice?: string | number;
  readonly test: string;
  readonly content: unknown;
}

function choicesOf(transform: Transform): Choice[] {
  if (transform.type === 'map') {
    return Object.entries(transform.pairs).map(([key, result]) => ({
      choice: key,
      test: JSON.stringify(key),
      content: [key, result],
      values: [key, ...(/^-?\d+$/.test(key) ? [Number(key)] : [])],
    }));
  }
  if (transform.type === 'math' && transform.operation !== 'Multiply') {
    const { operation, operand } = transform;
    const test = `a value ${operation === 'ClampMin' ? 'below' : 'above'} ${operand}`;
    return [{ test, content: test, values: [operand] }];
  }
  if (transform.type !== 'match') return [];
  const { patterns, fallbackTo, fallbackValue } = transform;
  const tests = patterns.map(({ type, text }) => (type === 'literal' ? JSON.stringify(text) : `/${text}/`));
  const choices = patterns.map(({ type, text, result }, at): Choice => ({
    choice: at,
    test: tests[at] ?? '',
    // An earlier regular expression can take a value away from this pattern.
    content: [tests[at], result, tests.slice(0, at).filter((test) => test.startsWith('/'))],
    values: type === 'literal' ? [text] : text.replace(/\\(?=\W)|\.[*+]/g, '').split(/[^\w./:-]+/),
  }));
  return [...choices, { test: 'any other value', content: [fallbackTo, fallbackValue], values: ['other'] }];
}

function cluesOf({ sources }: Patch, values: Clue['values']): Clue[] {
  return sources.map(({ fieldPath }) => {
    const path = parseFieldPath(fieldPath);
    return { fields: 'problem' in path ? [] : path.filter((step) => typeof step === 'string'), values };
  });
}

/** Whether the function and mode Resources can give different results for it. */
function dependsOnDialect({ combine = '', transforms, isRequired, merge }: Patch): boolean {
  const formatsNumber = (fmt: string): boolean => /%[^s%]/.test(fmt);
  const differs = (it: Transform): boolean =>
    it.type === 'string' && (it.operation === 'Join' || (it.operation === 'Format' && formatsNumber(it.fmt)));
  return isRequired || merge !== undefined || formatsNumber(combine) || transforms.some(differs);
}

/** A text that is equal for equal parts, wherever they stand in the Composition. */
function signed(...parts: unknown[]): string {
  return JSON.stringify(parts, (key, value: unknown) => (key === 'at' && Array.isArray(value) ? undefined : value));
}

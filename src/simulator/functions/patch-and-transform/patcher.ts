import { formatPath, textOf, type FieldPath, type Json, type JsonObject } from '../../../core/model/json.js';
import { printf } from '../../../gotemplate/format/printf.js';
import type { Warning } from '../../reconcile/result.js';
import type { StepContext } from '../function.js';
import { branchId } from './branches.js';
import { fail, failureOf, type PatchFailure } from './failure.js';
import { expandWildcards, lookUp, notFound, pathOf, written } from './field-access.js';
import { fromGo, inGo, toGo, type WholeNumbers } from './go-values.js';
import type { Dialect, Patch } from './model.js';
import { transformed, type OnChoice } from './transforms.js';

/** An object that patches read or write. */
export class Patched {
  constructor(
    public object: JsonObject,
    public numbers: WholeNumbers = 'int64',
    /** Told of each path that is read and absent. */
    private readonly onMiss?: (path: FieldPath) => void,
  ) {}

  /** An object of the RunFunctionRequest, whose reads the simulator watches. Undefined if it is not there. */
  static observed(context: StepContext, root: FieldPath, dialect: Dialect): Patched | undefined {
    const object = lookUp(context.input, root) as JsonObject | undefined;
    const onMiss = context.onMissingKey && ((path: FieldPath): unknown => context.read([...root, ...path]));
    // gRPC has one type of number.
    return object && new Patched(object, dialect === 'function' ? 'float64' : 'int64', onMiss);
  }

  find(fieldPath: string): Json | undefined {
    const path = pathOf(fieldPath);
    const value = lookUp(this.object, path);
    if (value === undefined) this.onMiss?.(path);
    return value;
  }
}

/** Applies the patches of one step, and reports the branches that they take. */
export class Patcher {
  constructor(
    private readonly dialect: Dialect,
    private readonly context: Pick<StepContext, 'onBranch' | 'warnings'>,
  ) {}

  /** Returns why the patch was not applied, if it was not. */
  apply(patch: Patch, from: Patched, to: Patched): PatchFailure | undefined {
    const { dialect, context } = this;
    return failureOf(() => {
      const found = patch.sources.map(({ fieldPath }) => {
        const value = from.find(fieldPath);
        return value === undefined ? notFound(fieldPath) : value;
      });
      const { value, taken, warning } = resultOf(patch, dialect, from.numbers, ...found);
      for (const id of taken) context.onBranch?.(id);
      if (warning) context.warnings.push(warning);
      [to.object, to.numbers] = [withResult(patch, dialect, to.object, value), 'int64'];
    });
  }
}

/** Remembers the last call for each owner. Most reconciles repeat the one before, and then yield the very same objects. */
export function repeatable<Owner extends object, Args extends unknown[], Result>(
  compute: (owner: Owner, ...args: Args) => Result,
): (owner: Owner, ...args: Args) => Result {
  const calls = new WeakMap<Owner, { args: Args; result: Result }>();
  return (owner, ...args) => {
    const last = calls.get(owner);
    if (last?.args.every((arg, at) => arg === args[at])) return last.result;
    const result = compute(owner, ...args);
    calls.set(owner, { args, result });
    return result;
  };
}

const resultOf = repeatable((patch: Patch, dialect: Dialect, numbers: WholeNumbers, ...found: Json[]) => {
  const taken = [branchId(patch)];
  const onChoice: OnChoice = (transform, choice) => void taken.push(branchId(patch, transform, choice));
  const values = found.map((json) => toGo(json, numbers));
  const value = inGo(() => {
    const first = patch.combine === undefined ? values[0] : printf(patch.combine, values);
    return fromGo(patch.transforms.reduce((next, each) => transformed(next, each, dialect, onChoice), first));
  });
  return { value, taken, warning: badFormat(patch, dialect, value) };
});

const withResult = repeatable((patch: Patch, dialect: Dialect, target: JsonObject, value: Json): JsonObject => {
  const { toFieldPath, combine } = patch;
  const path = pathOf(toFieldPath);
  const paths = combine === undefined && toFieldPath.includes('[*]') ? expandWildcards(target, path) : [path];
  if (paths.length === 0) fail(`cannot expand ToFieldPath ${toFieldPath}`);
  const merges = combine === undefined || dialect === 'function';
  const object = written(target, paths, value, merges ? patch.merge : undefined);
  // Go then decodes the whole object again, as a Kubernetes object whose whole numbers are int64.
  if (textOf(object.kind) === '' || textOf(object.apiVersion).split('/').length > 2)
    fail('the patched object has no valid apiVersion and kind');
  return object;
});

/** Go writes a verb that does not suit its value into the text, and reports nothing. */
function badFormat(patch: Patch, dialect: Dialect, value: Json): Warning | undefined {
  const formats = patch.combine !== undefined || patch.transforms.some((it) => 'fmt' in it);
  const complaint = formats && typeof value === 'string' ? /%!.?\([^)]*\)/.exec(value)?.[0] : undefined;
  if (complaint === undefined) return undefined;
  const isFloat = dialect === 'function' && complaint.startsWith('%!d(float64');
  const hint = isFloat ? ' Each number reaches the function as a float64: convert it to int64 first.' : '';
  const message = `The format of ${describePatch(patch)} does not suit its values, so the text holds ${complaint}.${hint}`;
  return { code: 'bad-format', message };
}

/** Names a patch in a message: `the patch resources[0].patches[2] (spec.size to spec.forProvider.size)`. */
export function describePatch({ at, sources, toFieldPath }: Patch): string {
  return `the patch ${formatPath(at)} (${sources.map(({ fieldPath }) => fieldPath).join(', ')} to ${toFieldPath})`;
}

import { formatPath, textOf, type FieldPath, type Json, type JsonObject } from '../../../core/model/json.js';
import { printf } from '../../../gotemplate/format/printf.js';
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
    return failureOf(() => {
      const { toFieldPath, combine } = patch;
      const value = this.#valueOf(patch, from);
      this.#checkFormat(patch, value);
      const path = pathOf(toFieldPath);
      const paths = combine === undefined && toFieldPath.includes('[*]') ? expandWildcards(to.object, path) : [path];
      if (paths.length === 0) fail(`cannot expand ToFieldPath ${toFieldPath}`);
      const merges = combine === undefined || this.dialect === 'function';
      const object = written(to.object, paths, value, merges ? patch.merge : undefined);
      // Go then decodes the whole object again, as a Kubernetes object.
      if (textOf(object.kind) === '' || textOf(object.apiVersion).split('/').length > 2)
        fail('the patched object has no valid apiVersion and kind');
      [to.object, to.numbers] = [object, 'int64'];
    });
  }

  /** Go writes a verb that does not suit its value into the text, and reports nothing. */
  #checkFormat(patch: Patch, value: Json): void {
    const formats = patch.combine !== undefined || patch.transforms.some((it) => 'fmt' in it);
    const complaint = formats && typeof value === 'string' ? /%!.?\([^)]*\)/.exec(value)?.[0] : undefined;
    if (complaint === undefined) return;
    const isFloat = this.dialect === 'function' && complaint.startsWith('%!d(float64');
    const hint = isFloat ? ' Each number reaches the function as a float64: convert it to int64 first.' : '';
    const message = `The format of ${describePatch(patch)} does not suit its values, so the text holds ${complaint}.${hint}`;
    this.context.warnings.push({ code: 'bad-format', message });
  }

  #valueOf(patch: Patch, from: Patched): Json {
    const { dialect } = this;
    const { onBranch } = this.context;
    const values = patch.sources.map(({ fieldPath }) => {
      const found = from.find(fieldPath);
      return found === undefined ? notFound(fieldPath) : toGo(found, from.numbers);
    });
    onBranch?.(branchId(patch));
    const onChoice: OnChoice | undefined =
      onBranch && ((transform, choice) => onBranch(branchId(patch, transform, choice)));
    return inGo(() => {
      const first = patch.combine === undefined ? values[0] : printf(patch.combine, values);
      return fromGo(patch.transforms.reduce((value, each) => transformed(value, each, dialect, onChoice), first));
    });
  }
}

/** Names a patch in a message: `the patch resources[0].patches[2] (spec.size to spec.forProvider.size)`. */
export function describePatch({ at, sources, toFieldPath }: Patch): string {
  return `the patch ${formatPath(at)} (${sources.map(({ fieldPath }) => fieldPath).join(', ')} to ${toFieldPath})`;
}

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
    private readonly onBranch: StepContext['onBranch'],
  ) {}

  /** Returns why the patch was not applied, if it was not. */
  apply(patch: Patch, from: Patched, to: Patched): PatchFailure | undefined {
    return failureOf(() => {
      const { toFieldPath, combine } = patch;
      const value = this.#valueOf(patch, from);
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

  #valueOf(patch: Patch, from: Patched): Json {
    const { onBranch, dialect } = this;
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

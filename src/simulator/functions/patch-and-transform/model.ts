// The input of function-patch-and-transform, or the `spec` of a Composition in mode Resources, as `read.ts` gives it:
// checked, with defaults filled in and patch sets expanded. Each `at` is a path in that input or `spec`.
import type { FieldPath, Json, JsonObject } from '../../../core/model/json.js';

/** Who applies the patches: the function, or Crossplane v1 itself. */
export type Dialect = 'function' | 'resources-mode';

export interface PatchModel {
  readonly dialect: Dialect;
  readonly resources: readonly ResourceTemplate[];
  /** Between the composite resource and the environment. They run before those of any resource. */
  readonly environmentPatches: readonly Patch[];
  /** `environment.defaultData` of mode Resources. */
  readonly defaultEnvironment?: JsonObject;
  /** Names the Secret that the function composes from the connection details of a Crossplane v2 composite resource. */
  readonly connectionSecret?: { readonly name: string; readonly namespace: string; readonly patches: readonly Patch[] };
  /** Fields that mode Resources does not have, which the API server drops. The function refuses such fields. */
  readonly dropped: readonly { readonly at: FieldPath; readonly known: readonly string[] }[];
}

export interface ResourceTemplate {
  /** Its `name`, or `resource 1` and so on, as Crossplane calls a resource that has none. */
  readonly key: string;
  /** In mode Resources a resource may have no name. Crossplane then knows it by its position. */
  readonly isNamed: boolean;
  /** Without one, the patches apply to the resource of an earlier step. */
  readonly base?: JsonObject;
  readonly patches: readonly Patch[];
  readonly connectionDetails: readonly ConnectionDetail[];
  /** Without any, the `Ready` condition decides. */
  readonly readinessChecks: readonly ReadinessCheck[];
  readonly at: FieldPath;
}

/** What a patch reads or writes. `resource` is the composed resource that has the patch, or the connection Secret's reference. */
export type Place = 'composite' | 'resource' | 'environment';

export interface Patch {
  /** As Crossplane calls it: `FromCompositeFieldPath`. */
  readonly type: string;
  readonly from: Place;
  readonly to: Place;
  /** One field path, or the variables of a `combine`. */
  readonly sources: readonly { readonly fieldPath: string; readonly at: FieldPath }[];
  /** The Go format that combines the sources. */
  readonly combine?: string;
  readonly toFieldPath: string;
  readonly transforms: readonly Transform[];
  /** `policy.fromFieldPath: Required`. */
  readonly isRequired: boolean;
  /** Absent where the value replaces what is there. */
  readonly merge?: MergeOptions;
  /** The name of the patch set that it comes from. */
  readonly patchSet?: string;
  readonly at: FieldPath;
}

export interface MergeOptions {
  readonly keepMapValues: boolean;
  readonly appendSlice: boolean;
}

export type Transform = { readonly at: FieldPath } & (
  | { readonly type: 'map'; readonly pairs: JsonObject }
  | MatchTransform
  | { readonly type: 'math'; readonly operation: 'Multiply' | 'ClampMin' | 'ClampMax'; readonly operand: number }
  | ({ readonly type: 'string' } & StringOperation)
  | { readonly type: 'convert'; readonly toType: ValueType; readonly format: 'none' | 'quantity' | 'json' }
  /** One that the function accepts as input, and that fails as soon as a value reaches it. */
  | { readonly type: 'invalid'; readonly problem: string }
);

export interface MatchTransform {
  readonly type: 'match';
  readonly patterns: readonly MatchPattern[];
  readonly fallbackTo: 'Value' | 'Input';
  readonly fallbackValue?: Json;
}

export interface MatchPattern {
  /** The function accepts a pattern without a type, and fails when it comes to it. Its `text` then says what is wrong. */
  readonly type: 'literal' | 'regexp' | 'invalid';
  readonly text: string;
  readonly result: Json;
  readonly at: FieldPath;
}

export const STRING_CONVERSIONS = [
  'ToUpper',
  'ToLower',
  'ToJson',
  'ToBase64',
  'FromBase64',
  'ToSha1',
  'ToSha256',
  'ToSha512',
  'ToAdler32',
] as const;

export type StringOperation =
  | { readonly operation: 'Format'; readonly fmt: string }
  | { readonly operation: 'Convert'; readonly convert: (typeof STRING_CONVERSIONS)[number] }
  | { readonly operation: 'TrimPrefix' | 'TrimSuffix'; readonly trim: string }
  | { readonly operation: 'Regexp'; readonly match: string; readonly group: number }
  | { readonly operation: 'Join'; readonly separator: string }
  | { readonly operation: 'Replace'; readonly search: string; readonly replace: string };

/** `int` is read as `int64`. */
export type ValueType = 'string' | 'bool' | 'int64' | 'float64' | 'object' | 'array';

export interface ConnectionDetail {
  readonly name: string;
  readonly type: 'FromConnectionSecretKey' | 'FromFieldPath' | 'FromValue';
  /** The key, the field path or the value. */
  readonly source: string;
  readonly at: FieldPath;
}

export type ReadinessCheck = { readonly at: FieldPath } & (
  | { readonly type: 'None' }
  | { readonly type: 'NonEmpty' | 'MatchTrue' | 'MatchFalse'; readonly fieldPath: string }
  | { readonly type: 'MatchString' | 'MatchInteger'; readonly fieldPath: string; readonly value: string | number }
  | { readonly type: 'MatchCondition'; readonly condition: string; readonly status: string }
);

export { InvalidInput } from '../input-fields.js';

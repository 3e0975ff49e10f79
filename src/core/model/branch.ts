/** A part of a pipeline step that only some requests reach, such as the body of a template's `if`. */
export interface StepBranch {
  /** What the function reports when it takes this branch. */
  readonly id: object;
  /** The branch that it lies in. A whole template has none. */
  readonly parent?: StepBranch;
  /** In the step's template. A patch has none, and its title says where it is. */
  readonly line?: number;
  /** What leads into it: `if eq $spec.size "large"`. */
  readonly title: string;
  /** Equal in two revisions if its condition, its own content and the variables that it reads are. */
  readonly signature: string;
  readonly clues: readonly Clue[];
  /** All that it can do is fail, so a valid request has no reason to reach it. */
  readonly onlyFails: boolean;
  /** It lies in a named template, which others call. */
  readonly isHelper: boolean;
  /** It is one of several values, all of which are worked out whichever is picked. */
  readonly isValue?: true;
  /** The kind of a resource that it composes, or `resource` if the kind is computed. */
  readonly composes?: string;
}

/** What one test in a condition looks at, from which a request that passes it can be guessed. */
export interface Clue {
  /** The names of the fields and keys that flow into it, in the order in which they are read. */
  readonly fields: readonly string[];
  /** The constants that flow into it. */
  readonly values: readonly (string | number | boolean)[];
}

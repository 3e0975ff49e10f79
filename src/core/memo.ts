// Reconciles repeat most of each other's work: the names that a template builds, and what becomes of each document.
// Remembering those saves a tenth of the CPU time of `verify`.

/** A place in a `Memo`: the end of one sequence of keys, and the start of longer ones. */
export class MemoEntry<Result> {
  declare result: Result | undefined;
  // Most entries have one successor, which needs no table.
  declare private firstKey: unknown;
  declare private first: MemoEntry<Result> | undefined;
  declare private others: Map<unknown, MemoEntry<Result>> | undefined;
  declare private readonly memo: Memo<Result>;

  constructor(memo: Memo<Result>) {
    this.result = this.firstKey = this.first = this.others = undefined;
    this.memo = memo;
  }

  /** The entry of this sequence with one more key. Keys are compared as by `===`. */
  next(key: unknown): MemoEntry<Result> {
    if (this.firstKey === key && this.first !== undefined) return this.first;
    return this.others?.get(key) ?? this.add(key);
  }

  private add(key: unknown): MemoEntry<Result> {
    const entry = new MemoEntry(this.memo);
    this.memo.size++;
    if (this.first !== undefined) (this.others ??= new Map()).set(key, entry);
    else {
      this.firstKey = key;
      this.first = entry;
    }
    return entry;
  }
}

/** Remembers results by a sequence of keys, without joining those into a text. When it is full, it forgets all. */
export class Memo<Result> {
  size = 0;
  private root = new MemoEntry<Result>(this);

  /** `capacity` counts keys. Sequences that start alike share theirs. */
  constructor(private readonly capacity: number) {}

  /** The entry of the empty sequence. */
  start(): MemoEntry<Result> {
    if (this.size > this.capacity) [this.root, this.size] = [new MemoEntry(this), 0];
    return this.root;
  }
}

/** Enough for the resources of all cases of one Composition. */
const KEYS_PER_SCOPE = 2000;

/**
 * A pure function that gives its earlier result for the very same arguments. What it remembers for a `scope` ends with
 * that object. Nobody may change an argument or a result.
 */
export function memoized<
  Scope extends object,
  Args extends readonly unknown[],
  Result extends object | string | boolean | null,
>(compute: (scope: Scope, ...args: Args) => Result): (scope: Scope, ...args: Args) => Result {
  const memos = new WeakMap<Scope, Memo<Result>>();
  return (scope, ...args) => {
    let memo = memos.get(scope);
    if (!memo) memos.set(scope, (memo = new Memo(KEYS_PER_SCOPE)));
    let entry = memo.start();
    for (let at = 0; at < args.length; at++) entry = entry.next(args[at]);
    return entry.result === undefined ? (entry.result = compute(scope, ...args)) : entry.result;
  };
}

/** Remembers at least the last `size` keys that were used, and at most twice as many. */
export class BoundedCache<Value> {
  private recent = new Map<string, Value>();
  private earlier = new Map<string, Value>();

  constructor(private readonly size: number) {}

  get(key: string): Value | undefined {
    const recent = this.recent.get(key);
    if (recent !== undefined) return recent;
    const earlier = this.earlier.get(key);
    return earlier === undefined ? undefined : this.keep(key, earlier);
  }

  keep(key: string, value: Value): Value {
    // Not `clear()`: V8 links a cleared table to its successor, so all entries would survive until a full collection.
    if (this.recent.size >= this.size) [this.earlier, this.recent] = [this.recent, new Map()];
    this.recent.set(key, value);
    return value;
  }
}

// What compiled templates call to print, to branch and to loop.
import { refuse } from '../error.js';
import { show } from '../format/printf.js';
import { checkTextSize } from '../limits.js';
import { run, spend, type Site } from '../run.js';
import { ordered } from '../values/maps.js';
import { integerOf, makeInt } from '../values/numbers.js';
import { Int, isMap, type Value } from '../values/value.js';

export function write(text: string): void {
  checkTextSize((run.written += text.length));
  // Each part takes memory, however short it is.
  if (run.output.push(text) > 10_000) run.output = [run.output.join('')];
}

export function writeValue(site: Site, value: Value): void {
  run.site = site;
  write(typeof value === 'string' ? value : value === undefined ? '<no value>' : show(value));
}

export function takeBranch(id: object): void {
  run.options.onBranch?.(id);
}

export function callTemplateAt(site: Site, name: string, dot: Value): void {
  run.site = site;
  run.callTemplate(name, dot);
}

export interface RangeSite extends Site {
  readonly hasKey: boolean;
  /** The steps of one turn. */
  readonly price: number;
}

/** One `range` in progress. */
export class Loop {
  declare readonly over: Value;
  declare readonly count: number;
  /** Of this turn. */
  declare item: Value;
  declare private at: number;
  declare private readonly site: RangeSite;
  declare private readonly keys: readonly string[] | undefined;
  declare private readonly items: readonly Value[] | undefined;

  constructor(site: RangeSite, over: Value) {
    run.site = this.site = site;
    this.over = over;
    this.at = -1;
    this.item = this.keys = this.items = undefined;
    if (Array.isArray(over)) this.count = (this.items = over).length;
    else if (over === undefined) this.count = 0;
    else if (isMap(over)) {
      // The loop sees the map as it was at the start, whatever its body sets and unsets.
      const map = ordered(over);
      if (site.hasKey) this.keys = map.keys;
      this.count = (this.items = map.values).length;
      spend(map.slots.length >> 3);
    } else {
      this.count = Number(integerOf(over) ?? refuse(`range can't iterate over ${show(over)}`));
      if (site.hasKey) refuse(`can't use ${this.count} to iterate over more than one variable`);
    }
  }

  get key(): Value {
    return this.keys ? this.keys[this.at] : new Int(this.at);
  }

  /** Starts the next turn, if there is one. */
  next(): boolean {
    const at = ++this.at;
    if (at >= this.count) return false;
    run.site = this.site;
    spend(this.site.price);
    this.item = this.items ? this.items[at] : makeInt(at, this.over instanceof Int ? this.over.type : 'int64');
    return true;
  }
}

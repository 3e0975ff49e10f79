// What compiled templates call to print, to branch and to loop.
import { refuse } from '../error.js';
import { show } from '../format/printf.js';
import { checkTextSize } from '../limits.js';
import { run, spend, type Site } from '../run.js';
import { Dict } from '../values/dict.js';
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

const NO_ITEMS: readonly Value[] = [];

/** One `range` in progress. */
export class Loop {
  declare readonly over: Value;
  declare readonly count: number;
  /** Of this turn. */
  declare key: Value;
  declare item: Value;
  declare private at: number;
  declare private readonly site: RangeSite;
  declare private readonly items: readonly Value[];
  /** Of a map. Only the end of its list of keys ever changes. */
  declare private readonly keys: readonly string[] | undefined;
  declare private readonly order: readonly number[] | undefined;

  constructor(site: RangeSite, over: Value) {
    run.site = this.site = site;
    this.over = over;
    this.count = this.at = 0;
    this.key = this.item = this.keys = this.order = undefined;
    this.items = NO_ITEMS;
    if (over === undefined) return;
    if (Array.isArray(over)) this.count = (this.items = over).length;
    else if (over instanceof Dict || isMap(over)) {
      // The loop sees the map as it was at the start, whatever its body sets and unsets.
      const { shape, slots, size } = over instanceof Dict ? over : ordered(over);
      this.keys = shape.keys;
      this.order = shape.sorted;
      this.items = slots.slice();
      this.count = size;
      if (!shape.isShared) spend(slots.length);
    } else {
      this.count = Number(integerOf(over) ?? refuse(`range can't iterate over ${show(over)}`));
      if (site.hasKey) refuse(`can't use ${this.count} to iterate over more than one variable`);
    }
  }

  /** Starts the next turn, if there is one. */
  next(): boolean {
    const { site, items, order } = this;
    if (order !== undefined) while (this.at < order.length && items[order[this.at]!] === undefined) this.at++;
    const at = this.at++;
    if (at >= (order === undefined ? this.count : order.length)) return false;
    run.site = site;
    spend(site.price);
    if (order !== undefined) {
      this.key = this.keys![order[at]!];
      this.item = items[order[at]!];
    } else if (items !== NO_ITEMS) {
      if (site.hasKey) this.key = new Int(at);
      this.item = items[at];
    } else this.item = makeInt(at, this.over instanceof Int ? this.over.type : 'int64');
    return true;
  }
}

import * as library from 'cdk8s-airframe';

const a: any = library;

/** What a tree is evaluated on. A status value that is missing here is pending. */
export interface World {
  spec: any;
  status: any;
  items?: unknown[];
}

export const PENDING = Symbol('pending');

/** An expression, and what it should come to according to the manual. */
export interface Tree {
  expr: unknown;
  value(world: World): any;
}

type Type = 'text' | 'number' | 'flag' | 'list';

/** Random expression trees over a spec and the status of one resource. `random` gives numbers in [0, 1). */
export function treesOver(spec: any, status: any, random: () => number): (depth: number) => Tree {
  const pick = <T>(options: readonly T[]): T => options[Math.floor(random() * options.length)]!;
  const constant = (value: unknown): Tree => ({ expr: value, value: () => value });
  const field = (name: string): Tree => ({ expr: spec[name], value: (world) => world.spec[name] });
  const reported = (name: string): Tree => ({
    expr: status[name],
    value: (world) => {
      if (world.status[name] === undefined) throw PENDING;
      return world.status[name];
    },
  });
  /** Every argument is waited for. */
  const eager = (make: (...args: any[]) => unknown, compute: (...args: any[]) => unknown, ...args: Tree[]): Tree => ({
    expr: make(...args.map(({ expr }) => expr)),
    value: (world) => compute(...args.map((arg) => arg.value(world))),
  });
  /** And an absent one makes the result absent. */
  const strict: typeof eager = (make, compute, ...args) =>
    eager(make, (...values) => (values.includes(undefined) ? undefined : compute(...values)), ...args);

  function tree(type: Type, depth: number, items: Tree[]): Tree {
    const sub = (other: Type) => tree(other, depth - 1, items);
    const leaves: Record<Type, Tree[]> = {
      text: [
        constant(pick(['', 'a', '100%', '{{"}}'])),
        field('word'),
        field('maybeWord'),
        reported('arn'),
        reported('id'),
        ...items,
      ],
      number: [constant(pick([0, -3, 0.5, 1000000])), field('whole'), field('real'), field('maybeWhole')],
      flag: [constant(pick([true, false])), field('flag'), field('maybeFlag'), reported('forceDestroy')],
      list: [constant(pick([[], ['a', '']])), field('words'), field('maybeWords')],
    };
    if (depth <= 0 || random() < 0.1) return pick(leaves[type]);
    const loop = (name: 'map' | 'filter', bodyType: Type): Tree => {
      const list = sub('list');
      let body: Tree;
      const expr = a[name](list.expr, (item) => {
        const own: Tree = { expr: item, value: (world) => world.items![items.length] };
        return (body = tree(bodyType, depth - 1, [...items, own])).expr;
      });
      const on = (world: World, item) =>
        body.value({ ...world, items: [...(world.items ?? []).slice(0, items.length), item] });
      return {
        expr,
        value: (world) =>
          list
            .value(world)
            ?.[name]((item) => on(world, item))
            .filter((item) => item !== undefined),
      };
    };
    const choices: (() => Tree)[] = [
      () => {
        const [test, yes, no] = [sub('flag'), sub(type), random() < 0.3 ? constant(undefined) : sub(type)];
        return {
          expr: a.when(test.expr, yes.expr, no.expr),
          value: (world) => (test.value(world) ? yes : no).value(world),
        };
      },
      () => {
        const [first, second] = [sub(type), sub(type)];
        return {
          expr: a.coalesce(first.expr, second.expr),
          value: (world) => first.value(world) ?? second.value(world),
        };
      },
      () => {
        const [subject, rows] = [pick([field('size'), field('maybeSize')]), { small: sub(type), large: sub(type) }];
        const expr = a.match(subject.expr, { small: rows.small.expr, large: rows.large.expr });
        return { expr, value: (world) => rows[subject.value(world)]?.value(world) };
      },
      () =>
        eager(
          (value) => a.named('shared', value),
          (value) => value,
          sub(type),
        ),
    ];
    const own: Record<Type, (() => Tree)[]> = {
      text: [
        () =>
          strict(
            (x, y) => a.text`${x}%${y}`,
            (x, y) => `${x}%${y}`,
            sub('text'),
            sub(pick(['text', 'number', 'flag'])),
          ),
        () => strict(a.upper, (x) => x.toUpperCase(), sub('text')),
        () =>
          strict(
            (x) => a.join(x, '+'),
            (x) => x.join('+'),
            sub('list'),
          ),
        () =>
          strict(
            (x) => a.at(x, 1),
            (x) => x[1],
            sub('list'),
          ),
      ],
      number: [
        () => strict(a.add, (x, y) => x + y, sub('number'), sub('number')),
        () =>
          strict(
            (x) => a.mul(x, 2),
            (x) => x * 2,
            sub('number'),
          ),
        () => strict(a.floor, Math.floor, sub('number')),
        () => eager(a.max, (x, y) => (x === undefined ? x : Math.max(x, y ?? x)), sub('number'), sub('number')),
        () => eager(a.count, (x) => x?.length ?? 0, sub('list')),
      ],
      flag: [
        () => eager(a.and, (x, y) => Boolean(x && y), sub('flag'), sub('flag')),
        () => eager(a.or, (x, y) => Boolean(x || y), sub('flag'), sub('flag')),
        () => eager(a.not, (x) => !x, sub('flag')),
        () => eager(a.isPresent, (x) => x !== undefined, sub(pick(['text', 'number', 'flag', 'list']))),
        () => strict(a.gt, (x, y) => x > y, sub('number'), sub('number')),
        () => eager(a.includes, (x, y) => x?.includes(y) ?? false, sub('list'), sub('text')),
        () => {
          const both = pick(['text', 'number', 'flag', 'list'] as const);
          return eager(a.eq, (x, y) => JSON.stringify(x) === JSON.stringify(y), sub(both), sub(both));
        },
      ],
      list: [
        () => loop('map', 'text'),
        () => loop('filter', 'flag'),
        () => eager(a.concat, (x, y) => [...(x ?? []), ...(y ?? [])], sub('list'), sub('list')),
        () =>
          eager(
            (x, y) => [x, y],
            (x, y) => [x, y].filter((item) => item !== undefined),
            sub('text'),
            sub('text'),
          ),
      ],
    };
    return pick([...choices, ...own[type], ...own[type]])();
  }

  return (depth) => tree(pick(['text', 'number', 'flag', 'list']), depth, []);
}

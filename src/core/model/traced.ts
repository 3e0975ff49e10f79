import type { FieldPath } from './json.js';

export interface Traced<T> {
  readonly value: T;
  /** Where in `value` one of its maps stands. */
  readonly pathOf: (map: object) => FieldPath | undefined;
}

/** A view of JSON that tells of each field that is read from it. The original cannot be changed through it. */
export function traced<T extends object>(root: T, onRead: (path: FieldPath, value: unknown) => void): Traced<T> {
  const paths = new WeakMap<object, FieldPath>();
  const wrap = (source: object, path: FieldPath): object => {
    const isList = Array.isArray(source);
    const copy = (isList ? [...(source as unknown[])] : { ...source }) as Record<string, unknown>;
    const view = new Proxy(copy, {
      get(target, key) {
        const value: unknown = Reflect.get(target, key);
        if (typeof key !== 'string' || typeof value === 'function' || (isList && key === 'length')) return value;
        if (key === '__proto__') return value;
        const below = [...path, isList ? Number(key) : key];
        onRead(below, value);
        if (typeof value !== 'object' || value === null || paths.has(value)) return value;
        return (target[key] = wrap(value, below));
      },
    });
    paths.set(view, path);
    return view;
  };
  return { value: wrap(root, []) as T, pathOf: (map) => paths.get(map) };
}

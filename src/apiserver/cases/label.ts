import { count } from '../../core/findings/text.js';
import { formatPath } from '../../core/model/json.js';
import type { Axis, Option, Picks } from './axes.js';
import type { Space } from './space.js';

const LONGEST_SHOWN = 30;

/** The label of the case that makes no choice. */
export const SMALLEST = 'the smallest request';

/** The label of a case, made of the choices that set it apart: `size=small, availability=production`. */
export function labelOf(space: Space, picks: Picks): string {
  const shown = space.axes.filter((axis) => {
    const chosen = picks[axis.index] !== 0 || (axis.isClass && axis.options[0]?.value !== undefined);
    return chosen && space.isActive(picks, axis);
  });
  const isImplied = (axis: Axis): boolean =>
    space.option(picks, axis)?.role === 'main' && shown.some((other) => other.parent === axis);
  const parts = shown.filter((axis) => !isImplied(axis)).map((axis) => optionLabel(axis, picks[axis.index] ?? 0));
  return parts.join(', ') || SMALLEST;
}

export function fieldLabel({ path }: Axis): string {
  return formatPath(path[0] === 'spec' ? path.slice(1) : path).replace(/\["(\*|\(key\))"\]/g, '.$1');
}

export function optionLabel(axis: Axis, option: number): string {
  return `${fieldLabel(axis)}=${valueLabel(axis, axis.options[option] ?? { role: 'main' })}`;
}

function valueLabel({ options }: Axis, { value, count: items }: Option): string {
  if (items !== undefined)
    return options.some((it) => it.count !== undefined && it.count !== 1) ? `(${count(items, 'item')})` : '(set)';
  if (value === undefined) return '(unset)';
  if (typeof value !== 'string') return JSON.stringify(value);
  if (value.length > LONGEST_SHOWN) return `(${value.length} characters)`;
  return /^[\w./:@-]+$/.test(value) ? value : JSON.stringify(value);
}

// The status values that a template may be waiting for.
import { formatPath, type Json } from '../../../core/model/json.js';
import type { Template } from '../../../gotemplate/index.js';
import { exactly, type Expectation } from '../function.js';

/** Every simulated provider reports these by itself. */
const USUAL_CONDITIONS: readonly Json[] = ['Ready', 'Synced'];

export function expectationsOf(template: Template): Expectation[] {
  const found = new Map<string, Expectation>();
  for (const { path: whole, value } of template.comparisons()) {
    const start = whole.indexOf('status');
    if (start < 0 || start === whole.length - 1 || whole.includes('composite') || whole.includes('spec')) continue;
    const path = whole.slice(start);
    const add = (expectation: Omit<Expectation, 'accepts' | 'candidates'>, awaited: Json): unknown =>
      found.set(`${formatPath(expectation.path)} ${JSON.stringify(awaited)} ${expectation.isFlag}`, {
        ...expectation,
        awaited,
        ...exactly(awaited),
      });
    const list = path.indexOf('conditions');
    if (list < 0) {
      if (value !== '' && !path.includes('*')) add({ path, isFlag: value === undefined }, value ?? true);
    } else if (path.at(-1) === 'type' && typeof value === 'string' && !USUAL_CONDITIONS.includes(value)) {
      for (const status of ['True', 'False']) add({ path: path.slice(0, list + 1) }, { type: value, status });
    }
  }
  return [...found.values()];
}

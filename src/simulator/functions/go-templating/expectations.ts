// The status values that a template may be waiting for.
import { formatPath, type Json } from '../../../core/model/json.js';
import type { Template } from '../../../gotemplate/index.js';
import { exactly, type Expectation } from '../function.js';

/** Every simulated provider reports these by itself. */
const USUAL_CONDITIONS: readonly Json[] = ['Ready', 'Synced'];
const CONDITION_STATUSES: readonly Json[] = ['True', 'False', 'Unknown'];

export function expectationsOf(template: Template): Expectation[] {
  const found = new Map<string, Expectation>();
  for (const { path: whole, value, isPattern } of template.comparisons()) {
    if (whole.includes('spec')) continue;
    const start = whole.indexOf('status');
    const isLoose = start < 0 || start === whole.length - 1 || whole.includes('composite');
    if (isLoose && (value === undefined || CONDITION_STATUSES.includes(value))) continue;
    const path = whole.slice(isLoose ? -1 : start);
    const add = (expectation: Omit<Expectation, 'accepts' | 'candidates'>, awaited: Json): unknown =>
      found.set(`${formatPath(expectation.path)} ${JSON.stringify(awaited)} ${expectation.isFlag} ${isPattern}`, {
        ...expectation,
        awaited,
        ...exactly(awaited),
      });
    const list = path.indexOf('conditions');
    if (list < 0) {
      if (value !== '' && !path.includes('*'))
        add({ path, isFlag: value === undefined, isPattern, isLoose }, value ?? true);
    } else if (!isPattern && path.at(-1) === 'type' && typeof value === 'string' && !USUAL_CONDITIONS.includes(value)) {
      for (const status of ['True', 'False']) add({ path: path.slice(0, list + 1) }, { type: value, status });
    }
  }
  return [...found.values()];
}

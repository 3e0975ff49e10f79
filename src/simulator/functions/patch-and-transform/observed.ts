// What is taken from a composed resource that exists: its readiness and its connection details.
import { toBase64 } from '../../../core/model/encoding.js';
import { formatPath, listOf, mapOf, valueAt } from '../../../core/model/json.js';
import type { StepContext } from '../function.js';
import { fail, failureOf } from './failure.js';
import { inGo, jsonText, toGo } from './go-values.js';
import type { ReadinessCheck, ResourceTemplate } from './model.js';
import type { Patched } from './patcher.js';

const IS_READY = { type: 'MatchCondition', condition: 'Ready', status: 'True', at: [] } as const;

/** Fails where a check finds a value of another type than it compares. */
export function isReady({ readinessChecks }: ResourceTemplate, observed: Patched): boolean {
  return (readinessChecks.length > 0 ? readinessChecks : [IS_READY]).every((check) => passes(check, observed));
}

function passes(check: ReadinessCheck, observed: Patched): boolean {
  if (check.type === 'None') return true;
  if (check.type === 'MatchCondition') {
    const conditions = listOf(valueAt(observed.object, ['status', 'conditions'])).map(mapOf);
    const found = conditions.find(({ type }) => type === check.condition);
    return (found ? found.status : 'Unknown') === check.status;
  }
  const value = observed.find(check.fieldPath);
  if (value === undefined || check.type === 'NonEmpty') return value !== undefined;
  const wanted = 'value' in check ? check.value : check.type === 'MatchTrue';
  const refuse = (problem: string): never => fail(`${formatPath(check.at)}: ${check.fieldPath} ${problem}`);
  if (typeof value !== typeof wanted) refuse(`is not a ${typeof wanted}`);
  if (typeof value === 'number' && observed.numbers === 'float64')
    refuse('reaches the function as a float64, so MatchInteger never passes');
  if (typeof value === 'number' && !Number.isInteger(value)) refuse('is not a whole number');
  return value === wanted;
}

/** In base64. A detail whose source is absent is left out. */
export function connectionDetails(
  { read }: StepContext,
  template: ResourceTemplate,
  observed: Patched,
): [name: string, value: string][] {
  const details: [string, string][] = [];
  for (const { name, type, source } of template.connectionDetails) {
    if (type === 'FromValue') details.push([name, toBase64(source)]);
    else if (type === 'FromConnectionSecretKey') {
      const value = read(['observed', 'resources', template.key, 'connectionDetails', source]);
      if (typeof value === 'string') details.push([name, value]);
    } else {
      failureOf(() => {
        const value = observed.find(source);
        if (value === undefined) return;
        details.push([name, toBase64(typeof value === 'string' ? value : inGo(() => jsonText(toGo(value, 'int64'))))]);
      });
    }
  }
  return details;
}

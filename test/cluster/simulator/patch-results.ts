// The result of one RunFunctionRequest from our function-patch-and-transform and from the real one, in one form.
import { messageOf } from '../../../src/core/findings/errors.js';
import { mapValues, valueAt } from '../../../src/core/model/json.js';
import { patchAndTransform } from '../../../src/simulator/functions/patch-and-transform/index.js';
import { Fatal, type Warning } from '../../../src/simulator/reconcile/result.js';
import { fatalOf } from '../support/function.js';

const READY: Record<string, any> = { READY_TRUE: 'True', READY_FALSE: 'False' };
const readiness = (ready = ''): any => READY[ready] ?? 'Unspecified';

function stateOf({ composite, resources = {} }: any = {}, context = {}) {
  const status = composite?.resource?.status;
  return {
    composite: { status, ready: readiness(composite?.ready), connectionDetails: composite?.connectionDetails },
    resources: mapValues<any, any>(resources, ({ resource, ready }) => ({
      document: resource,
      ready: readiness(ready),
    })),
    context,
  };
}

export function ours(input: any): Fatal | object {
  const { resources, ...rest } = stateOf(input.desired, input.context);
  const warnings: Warning[] = [];
  const read = (path: any) => valueAt(input, path);
  const context = { input, pipeline: [], read, random: () => 0, now: () => 0, warnings };
  const step = { step: 'patch', functionRef: { name: 'patch' }, input: input.input };
  try {
    const before = { ...rest, resources: new Map(Object.entries(resources)), conditions: [] };
    const { desired } = patchAndTransform.run(context, step, before);
    return {
      composite: desired.composite,
      resources: Object.fromEntries(desired.resources),
      context: desired.context,
      warnings: warnings.map(({ code }) => code).filter((code) => code !== 'bad-format'),
    };
  } catch (error) {
    if (error instanceof Fatal) return error;
    throw error;
  }
}

export function theirs(real: { run(request: any): any }, input: any): Fatal | object {
  let response;
  try {
    response = real.run(input);
  } catch (error) {
    // The function cannot send a fatal result that quotes a stray byte.
    if (messageOf(error).includes('invalid UTF-8')) return new Fatal('real', messageOf(error));
    throw error;
  }
  const fatal = fatalOf(response);
  if (fatal !== undefined) return new Fatal('real', fatal);
  const warnings = (response.results ?? []).flatMap(({ message }: any) =>
    message.startsWith('not adding') ? 'patch-waiting' : message.includes('readiness') ? 'readiness-check-failed' : [],
  );
  return { ...stateOf(response.desired, response.context), warnings };
}

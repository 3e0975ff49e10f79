import { afterAll, expect } from 'vitest';
import { GO_TEMPLATING } from '../../../src/core/model/crossplane.js';
import { mapValues } from '../../../src/core/model/json.js';
import { goTemplating } from '../../../src/simulator/functions/go-templating/index.js';
import type { Reconcile } from '../../../src/simulator/index.js';
import { Fatal } from '../../../src/simulator/reconcile/result.js';
import type { StepRun } from '../../../src/simulator/reconcile/step-run.js';
import { fatalOf, startFunction } from './function.js';

/** The real function-go-templating, running for as long as the test file that imports this. */
export const realFunction = await startFunction();
afterAll(() => realFunction.stop());

const word = (constant = 'Unspecified'): string => constant.replace(/^.*_(.)(.*)$/, (_, a, b) => a + b.toLowerCase());

function withoutMarks({ metadata: { annotations, ...metadata } = {}, ...rest }: any) {
  const { [GO_TEMPLATING.keyAnnotation]: _, [GO_TEMPLATING.readyAnnotation]: __, ...kept } = annotations ?? {};
  return { ...rest, metadata: { ...metadata, annotations: kept } };
}

function ours({ result }: StepRun) {
  if (result instanceof Fatal) return 'fatal';
  const { resources, composite, conditions, context } = result.desired;
  return {
    resources: mapValues(Object.fromEntries(resources), ({ document, ready }) => [ready, withoutMarks(document)]),
    status: composite?.status ?? {},
    ready: composite?.ready ?? 'Unspecified',
    connectionDetails: composite?.connectionDetails ?? {},
    conditions,
    context,
    requirements: mapValues(result.requirements ?? {}, ({ kind, name, namespace, matchLabels }: any) => ({
      kind,
      namespace: namespace || undefined,
      match: name || (matchLabels ?? {}),
    })),
  };
}

function theirs(response: any) {
  if (fatalOf(response) !== undefined) return 'fatal';
  const { desired: { resources = {}, composite = {} } = {}, conditions = [], context = {}, requirements } = response;
  return {
    resources: mapValues<any, unknown>(resources, ({ resource, ready }) => [word(ready), withoutMarks(resource)]),
    status: composite.resource?.status ?? {},
    ready: word(composite.ready),
    connectionDetails: composite.connectionDetails ?? {},
    conditions: conditions.map(({ status, reason = '', ...rest }: any) => ({ ...rest, status: word(status), reason })),
    context,
    requirements: mapValues<any, unknown>(requirements?.resources ?? {}, (selector) => ({
      kind: selector.kind,
      namespace: selector.namespace,
      match: selector.matchName ?? selector.matchLabels.labels ?? {},
    })),
  };
}

/** A new password differs, so only the length of each text is compared. */
const lengths = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'string' ? part.length : part)));

/**
 * Sends the request of each go-templating step of these reconciles to the real function, and expects what the simulator
 * made of it: the same resources, readiness, status, conditions, context and requirements, or a fatal result from both.
 * Returns how many steps it compared.
 *
 * @example expectSameAsFunction(new Simulation(platform, request).converge().steps);
 */
export function expectSameAsFunction(reconciles: readonly Reconcile[]): number {
  const runs = reconciles.flatMap((reconcile) => reconcile.runs).filter(({ step }) => goTemplating.recognises(step));
  expect(runs.length, 'go-templating steps to compare').toBeGreaterThan(0);
  for (const run of runs) {
    const response = realFunction.run(run.input);
    const [simulated, real] = [ours(run), theirs(response)].map((result) => (run.isImpure ? lengths(result) : result));
    expect(simulated, fatalOf(response) ?? (run.result as Fatal).message).toEqual(real);
  }
  return runs.length;
}

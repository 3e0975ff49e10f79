// A step that is sent to a function which the user has started.
import { InputError } from '../../../core/findings/errors.js';
import { listOf, mapOf, mapValues, textOf, type Json, type JsonObject } from '../../../core/model/json.js';
import type { PipelineStep } from '../../../core/model/objects.js';
import { isSystemCondition, type Condition } from '../../reconcile/conditions.js';
import { Fatal } from '../../reconcile/result.js';
import type { DesiredState, PipelineFunction, Readiness } from '../function.js';
import { CallError, RemoteFunction } from './client.js';

/** All that Crossplane offers but required schemas. */
const CAPABILITIES = ['CAPABILITIES', 'REQUIRED_RESOURCES', 'CREDENTIALS', 'CONDITIONS'].map(
  (name) => `CAPABILITY_${name}`,
);

/** One connection for each address, opened by the first call. */
const CONNECTIONS = new Map<string, RemoteFunction>();

/** The function that is installed as `name`, and listens at `address`. */
export function runningFunction(name: string, address: string): PipelineFunction {
  return {
    description: name,
    packageName: name,
    isOpaque: true,
    recognises: ({ functionRef }) => functionRef.name === name,
    unsupported: () => undefined,
    run({ input: { input, ...request }, warnings }, step, before) {
      const meta = { ...mapOf(request.meta), capabilities: CAPABILITIES };
      const response = call(address, step, { ...request, meta, ...(step.input && { input }) });
      for (const { severity, message } of listOf(response.results).map(mapOf)) {
        if (severity === 'SEVERITY_FATAL') throw new Fatal('function-failed', textOf(message));
        // Crossplane treats a severity that it does not know as a warning.
        if (severity !== 'SEVERITY_NORMAL')
          warnings.push({ code: 'function-warning', message: `Step "${step.step}" warns: ${textOf(message)}` });
      }
      const { extraResources, resources, schemas } = mapOf(response.requirements);
      if (schemas) {
        const message = `${name} asks for the schemas ${Object.keys(mapOf(schemas)).join(', ')}, which Airframe cannot send.`;
        throw new Fatal('unsupported-function', message);
      }
      const requirements = mapValues({ ...mapOf(extraResources), ...mapOf(resources) }, selectorOf);
      return { desired: desiredOf(response, before), requirements };
    },
  };
}

function call(address: string, { step, functionRef }: PipelineStep, request: JsonObject): JsonObject {
  const connection = CONNECTIONS.get(address) ?? new RemoteFunction(address);
  CONNECTIONS.set(address, connection);
  try {
    return connection.run(request);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    // Crossplane fails the reconcile, as it does for a fatal result.
    if (error.reason === 'failed') throw new Fatal('function-failed', error.message);
    const isLate = error.reason === 'timeout';
    throw new InputError({
      code: isLate ? 'function-timeout' : 'function-unreachable',
      where: [`--function ${functionRef.name}`],
      message: `The function at ${address} did not answer for step "${step}": ${error.message}`,
      fix: isLate
        ? 'Look at its log, to see what it waits for.'
        : 'Check that a composition function listens there, and was started with --insecure.',
    });
  }
}

/** A function returns all that is desired so far, so what it leaves out is gone. */
function desiredOf({ desired, context, conditions }: JsonObject, before: DesiredState): DesiredState {
  const { composite, resources } = mapOf(desired);
  const { resource, ready, connectionDetails } = mapOf(composite);
  const { status } = mapOf(resource);
  // A map has no order on the wire.
  const entries = Object.entries(mapOf(resources)).sort(([left], [right]) => (left < right ? -1 : 1));
  return {
    composite:
      composite === undefined
        ? undefined
        : {
            status: status === undefined ? undefined : mapOf(status),
            ready: readinessOf(ready),
            connectionDetails:
              connectionDetails === undefined ? undefined : mapValues(mapOf(connectionDetails), textOf),
          },
    resources: new Map(
      entries.map(([key, it]) => [key, { document: mapOf(mapOf(it).resource), ready: readinessOf(mapOf(it).ready) }]),
    ),
    context: mapOf(context),
    conditions: [
      ...before.conditions,
      ...listOf(conditions)
        .map(conditionOf)
        .filter(({ type }) => !isSystemCondition(type)),
    ],
  };
}

function readinessOf(ready: Json | undefined): Readiness {
  return ready === 'READY_TRUE' ? 'True' : ready === 'READY_FALSE' ? 'False' : 'Unspecified';
}

function conditionOf(condition: Json): Condition {
  const { type, status, reason, message } = mapOf(condition);
  const truth = status === 'STATUS_CONDITION_TRUE' ? 'True' : status === 'STATUS_CONDITION_FALSE' ? 'False' : 'Unknown';
  return { type: textOf(type), status: truth, reason: textOf(reason), ...(message && { message: textOf(message) }) };
}

function selectorOf(selector: Json): JsonObject {
  const { matchName: name = '', matchLabels, namespace = '', ...type } = mapOf(selector);
  return { ...type, name, namespace, matchLabels: mapOf(mapOf(matchLabels).labels) };
}

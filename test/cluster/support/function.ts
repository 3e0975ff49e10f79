import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../../src/core/findings/errors.js';
import { GO_TEMPLATING } from '../../../src/core/model/crossplane.js';
import type { JsonObject } from '../../../src/core/model/json.js';
import { RemoteFunction } from '../../../src/simulator/functions/remote/client.js';
import type { TemplateEngine } from '../../../src/simulator/index.js';
import { eventually, program, startDaemon } from './programs.js';

const BATCH = 100;

export interface TemplateJob {
  template: string;
  /** What the template gets as its dot: any JSON object. */
  request?: unknown;
  options?: readonly string[];
  delims?: { left?: string; right?: string };
}

interface Printed {
  output?: string;
  error?: string;
}

/** The real function-go-templating. Every call is synchronous. */
export interface RealFunction {
  readonly address: string;
  /** One RunFunction call, in protobuf's JSON form. `input` of a simulation's `runs` is such a request. */
  run(request: JsonObject): any;
  /** What a template prints, before the function reads it as documents, or why it does not parse or run. */
  print(job: TemplateJob): Printed;
  /** The same for templates that are expected to run, many to a call. */
  printAll(jobs: readonly TemplateJob[]): Printed[];
  /** For a Simulation, in place of our interpreter. */
  readonly engine: TemplateEngine;
  stop(): Promise<void>;
}

const inputOf = (template: string, more: object = {}): JsonObject => ({
  apiVersion: GO_TEMPLATING.inputApiVersion,
  kind: 'GoTemplate',
  source: 'Inline',
  inline: { template },
  ...more,
});

export const fatalOf = (response: any): string | undefined =>
  response.results?.find(({ severity }: any) => severity === 'SEVERITY_FATAL')?.message;

function action(text: string, { delims }: TemplateJob): string {
  return delims?.left && delims.right ? `${delims.left} ${text} ${delims.right}` : `{{ ${text} }}`;
}

/** The function never returns a template's text. So the template first includes itself, and fails with what it got. */
function printing(job: TemplateJob): JsonObject {
  const { template, request = {}, options, delims } = job;
  const capture = [
    'if eq (print (index . "meta")) "map[tag:capture]"',
    'include "manifests" .observed.composite.resource | b64enc | printf "printed:%s" | fail',
    'end',
  ].map((text) => action(text, job));
  return {
    meta: { tag: 'capture' },
    observed: { composite: { resource: request as JsonObject } },
    input: inputOf(capture.join('') + template, { options, delims }),
  };
}

/** One job that prints the outputs of several, in base64 and a line each. Each gets its own copy of its request. */
function joined(jobs: readonly TemplateJob[]): TemplateJob {
  const requests = [...new Set(jobs.map(({ request }) => request))];
  const parts = jobs.map((job, at) => {
    const call = `include "job${at}" (getComposedResource . "r${requests.indexOf(job.request)}") | b64enc`;
    return `${action(`define "job${at}"`, job)}${job.template}${action('end', job)}${action(call, job)}\n`;
  });
  const resources = Object.fromEntries(requests.map((resource = {}, at) => [`r${at}`, { resource }]));
  return { ...jobs[0], template: parts.join(''), request: { observed: { resources } } };
}

/** Jobs that can share a call: they have the same settings, and define no templates. */
function batchesOf(jobs: readonly TemplateJob[]): TemplateJob[][] {
  const open = new Map<string, TemplateJob[]>();
  const batches: TemplateJob[][] = [];
  for (const [at, job] of jobs.entries()) {
    const key = JSON.stringify(/define|block/.test(job.template) ? at : [job.options, job.delims]);
    if ((open.get(key)?.length ?? BATCH) === BATCH) open.set(key, (batches[batches.length] = []));
    open.get(key)!.push(job);
  }
  return batches;
}

const decoded = (base64: string): string => Buffer.from(base64, 'base64').toString();

/**
 * A function serves its metrics on port 8080 of every interface, and has no flag for that. So it runs in a network
 * namespace of its own, and is reached through a socket file.
 */
export async function serveFunction(name: string): Promise<Pick<RealFunction, 'address' | 'run' | 'stop'>> {
  const folder = mkdtempSync(join(tmpdir(), 'airframe-function-'));
  const socket = join(folder, 'socket');
  // The function's image has no time zone.
  const command = ['env', 'TZ=UTC', 'GOGC=400', program(name), '--insecure', '--network=unix', `--address=${socket}`];
  const daemon = startDaemon(program('unshare'), ['--map-root-user', '--net', ...command], folder);
  await eventually(() => (daemon.assertRunning(), existsSync(socket)), name);
  const remote = new RemoteFunction(`unix:${socket}`);
  return {
    address: remote.address,
    run: (request) => remote.run(request),
    async stop() {
      await Promise.all([remote.close(), daemon.stop()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function startFunction(): Promise<RealFunction> {
  const remote = await serveFunction('function-go-templating');
  const print = (job: TemplateJob): Printed => {
    let error: string | undefined;
    try {
      error = fatalOf(remote.run(printing(job)));
    } catch (cause) {
      // The function cannot send a message that quotes a stray byte.
      if (!messageOf(cause).includes('invalid UTF-8')) throw cause;
      error = 'cannot execute template';
    }
    const printed = /error calling fail: printed:([\w+/=]*)$/.exec(error ?? '')?.[1];
    return printed === undefined ? { error } : { output: decoded(printed) };
  };
  return {
    ...remote,
    print,
    printAll(jobs) {
      const results = new Map<TemplateJob, Printed>();
      for (const batch of batchesOf(jobs)) {
        const lines = batch.length > 1 ? print(joined(batch)).output?.split('\n') : undefined;
        for (const [at, job] of batch.entries()) results.set(job, lines ? { output: decoded(lines[at]!) } : print(job));
      }
      return jobs.map((job) => results.get(job)!);
    },
    engine({ template, options, delims, input }) {
      // The input holds the template once more, and no template reads it.
      const { output, error } = print({ template, options, delims, request: { ...input, input: {} } });
      if (output === undefined) throw new Error(error);
      return output;
    },
  };
}

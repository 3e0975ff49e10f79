import type * as Threads from 'node:worker_threads';
import { lazily } from '../../../core/lazy-package.js';
import type { JsonObject } from '../../../core/model/json.js';
import { decodeResponse, encodeRequest, RUN_FUNCTION } from './protocol.js';

const threads = lazily<typeof Threads>('node:worker_threads');

const TIMEOUT_MS = 30_000;
/** For the thread to start, on a busy machine. */
const GRACE_MS = 60_000;

// A reconcile is synchronous and gRPC is not, so a thread makes the call while the caller waits. The thread only moves
// bytes. It is given as text, so that it also runs from the TypeScript source and from the bundled command.
const RELAY = `
const { library, address, methods, timeout, port, answered } = require('node:worker_threads').workerData;
const grpc = require(library);
const client = new grpc.Client(address, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
const call = (request, [method, ...older]) => {
  const options = { deadline: Date.now() + timeout };
  client.makeUnaryRequest(method, Buffer.from, (bytes) => bytes, request, options, (error, response) => {
    if (error?.code === grpc.status.UNIMPLEMENTED && older.length > 0) return call(request, older);
    port.postMessage(error ? { status: grpc.status[error.code], details: error.details } : { response: new Uint8Array(response) });
    Atomics.add(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
};
port.on('message', (request) => call(request, methods));`;

interface Answer {
  readonly response?: Uint8Array;
  readonly status?: string;
  readonly details?: string;
}

/** A call without a response. It has `failed` if the function itself returned an error. */
export class CallError extends Error {
  constructor(
    readonly reason: 'unreachable' | 'timeout' | 'failed',
    message: string,
  ) {
    super(message);
  }
}

/** A composition function that runs elsewhere and listens without TLS, as one started with `--insecure` does. */
export class RemoteFunction {
  readonly #channel = new (threads().MessageChannel)();
  /** How many calls the thread has answered. */
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  #calls = 0;
  readonly #relay: Threads.Worker;
  /** Kept, so that a function that hangs is waited for only once. */
  #timedOut?: CallError;

  /** `address` is `HOST:PORT`, or `unix:PATH`. */
  constructor(
    readonly address: string,
    private readonly timeout = TIMEOUT_MS,
  ) {
    const { port2: port } = this.#channel;
    const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
    const library = require.resolve('@grpc/grpc-js');
    const workerData = { library, address, methods: RUN_FUNCTION, timeout, port, answered: this.#answered };
    this.#relay = new (threads().Worker)(RELAY, { eval: true, execArgv: [], workerData, transferList: [port] });
    this.#relay.unref();
  }

  /** Sends a RunFunctionRequest and waits for the response, both in protobuf's JSON form. It throws a `CallError`. */
  run(request: JsonObject): JsonObject {
    if (this.#timedOut) throw this.#timedOut;
    const { port1: port } = this.#channel;
    // A copy, since a small Buffer is a view of a pool that would be sent whole.
    port.postMessage(new Uint8Array(encodeRequest(request)));
    const earlier = this.#calls++;
    // The notice of the previous answer can come late, and wake this call too soon.
    while (Atomics.wait(this.#answered, 0, earlier, this.timeout + GRACE_MS) === 'ok');
    const answer = (threads().receiveMessageOnPort(port)?.message ?? {}) as Answer;
    const { response, status = 'DEADLINE_EXCEEDED', details = '' } = answer;
    if (response) return decodeResponse(response);
    if (status === 'DEADLINE_EXCEEDED')
      throw (this.#timedOut = new CallError('timeout', `it took more than ${this.timeout / 1000} seconds.`));
    if (status === 'UNIMPLEMENTED') throw new CallError('unreachable', 'the server there has no method RunFunction.');
    if (status !== 'UNAVAILABLE' && status !== 'CANCELLED') throw new CallError('failed', `${status}: ${details}`);
    throw new CallError('unreachable', details.replace(/\s*Resolution note:\s*$/, ''));
  }

  async close(): Promise<void> {
    await this.#relay.terminate();
  }
}

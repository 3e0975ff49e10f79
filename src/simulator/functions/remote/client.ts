import { createRequire } from 'node:module';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { InputError } from '../../../core/findings/errors.js';
import type { JsonObject } from '../../../core/model/json.js';
import { decodeResponse, encodeRequest, RUN_FUNCTION } from './protocol.js';

const TIMEOUT_MS = 60_000;

// A reconcile is synchronous and gRPC is not, so a thread makes the call while the caller waits. The thread only moves
// bytes. It is given as text, so that it also runs from the TypeScript source and from the bundled command.
const RELAY = `
const { library, address, method, timeout, port, answered } = require('node:worker_threads').workerData;
const grpc = require(library);
const client = new grpc.Client(address, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
port.on('message', (request) => {
  const options = { deadline: Date.now() + timeout };
  client.makeUnaryRequest(method, Buffer.from, (bytes) => bytes, request, options, (error, response) => {
    port.postMessage(error ? { error: error.message } : { response: new Uint8Array(response) });
    Atomics.add(answered, 0, 1);
    Atomics.notify(answered, 0);
  });
});`;

/** A composition function that runs elsewhere and listens without TLS, as one started with `--insecure` does. */
export class RemoteFunction {
  readonly #channel = new MessageChannel();
  /** How many calls the thread has answered. */
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  #calls = 0;
  readonly #relay: Worker;

  /** `address` is `HOST:PORT`, or `unix:PATH`. */
  constructor(readonly address: string) {
    const { port2: port } = this.#channel;
    const require = createRequire(import.meta.url);
    const library = require.resolve('@grpc/grpc-js');
    const workerData = { library, address, method: RUN_FUNCTION, timeout: TIMEOUT_MS, port, answered: this.#answered };
    this.#relay = new Worker(RELAY, { eval: true, execArgv: [], workerData, transferList: [port] });
    this.#relay.unref();
  }

  /** Sends a RunFunctionRequest and waits for the response. Both are in protobuf's JSON form. */
  run(request: JsonObject): JsonObject {
    const { port1: port } = this.#channel;
    // A copy, since a small Buffer is a view of a pool that would be sent whole.
    port.postMessage(new Uint8Array(encodeRequest(request)));
    const earlier = this.#calls++;
    // The notice of the previous answer can come late, and wake this call too soon.
    while (Atomics.wait(this.#answered, 0, earlier, 2 * TIMEOUT_MS) === 'ok');
    const answer = receiveMessageOnPort(port)?.message as { response?: Uint8Array; error?: string } | undefined;
    // A late answer must not be taken for that of the next call.
    if (!answer) port.close();
    if (answer?.response) return decodeResponse(answer.response);
    throw new InputError({
      code: 'function-unreachable',
      message: `The call to the function at ${this.address} failed: ${answer?.error ?? 'there was no answer'}`,
      fix: 'Check that it listens there, and was started with --insecure.',
    });
  }

  async close(): Promise<void> {
    await this.#relay.terminate();
  }
}

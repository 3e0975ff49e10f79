import { InputError, messageOf } from '../../core/findings/errors.js';
import type { Host } from '../../core/host.js';
import { DIRECT, transportIn } from './proxy.js';

const MOST_REDIRECTS = 10;
const MOST_RETRIES = 3;
const LONGEST_WAIT_MS = 60_000;
const SILENCE_MS = 30_000;
const WHOLE_MS = 600_000;
const MIB = 1024 * 1024;

export interface Request {
  /** @default 'GET' */
  readonly method?: 'POST' | 'PUT';
  readonly body?: { readonly mediaType: string; readonly bytes: Uint8Array };
  readonly accept?: string;
  /** Origin → its Authorization header. No other origin sees it, wherever a redirect leads. */
  readonly authorizations?: ReadonlyMap<string, string>;
  readonly mostBytes: number;
  /** The URL that named this one. */
  readonly from?: URL;
}

export interface Reply {
  /** After redirects. */
  readonly url: URL;
  readonly status: number;
  readonly headers: Headers;
  readonly body: Buffer;
}

export function isLoopback(url: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

/** An error about a URL. Queries are left out, because signed URLs carry their secret there. */
export function urlError(code: string, url: URL, message: string, fix?: string): InputError {
  return new InputError({ code, file: `${url.protocol}//${url.host}${url.pathname}`, message, fix });
}

/** One request with limits on size, time and redirects. Any status is a reply. */
export async function send(start: URL, request: Request, env: Host['env']): Promise<Reply> {
  let [url, from] = [start, request.from ?? start];
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    // Plain HTTP is for a server on this machine, and only this machine may send us there.
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url) && isLoopback(from))) {
      const message = `${url === from ? 'This address' : `${from.host} leads here, and this address`} is not https.`;
      const fix = request.method ? 'Use https.' : 'Use https, or download the CRDs yourself and import the files.';
      throw urlError('insecure-url', url, message, fix);
    }
    const reply = await sendPatiently(url, request, env);
    const location = reply.headers.get('location');
    // Only 307 and 308 ask for the same method again.
    if (![...(request.method ? [] : [301, 302, 303]), 307, 308].includes(reply.status) || location === null)
      return reply;
    if (!URL.canParse(location, url.href)) throw urlError('download-failed', url, 'It redirects to no valid URL.');
    [url, from] = [new URL(location, url), url];
  }
  throw urlError('download-failed', start, `It redirects more than ${MOST_REDIRECTS} times.`);
}

/** Asks again while the server says that it is busy, and waits as long as it asks. */
async function sendPatiently(url: URL, request: Request, env: Host['env']): Promise<Reply> {
  for (let retry = 0; ; retry++) {
    const reply = await sendOnce(url, request, env);
    if (![429, 503].includes(reply.status) || retry === MOST_RETRIES) return reply;
    const wait = requestedWait(reply.headers) ?? 1000 * 2 ** retry;
    if (wait > LONGEST_WAIT_MS) {
      const message = `The server answered with status ${reply.status}, and asks to wait ${Math.ceil(wait / 1000)} seconds.`;
      throw urlError('download-failed', url, message, 'Try again then.');
    }
    await new Promise((done) => setTimeout(done, wait));
  }
}

/** Retry-After in milliseconds. It holds seconds or a date, which is read by the server's own clock. */
export function requestedWait(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  if (/^\d+$/.test(value)) return Number(value) * 1000;
  // Date.parse would make a date of "-1" or "1.5".
  const until = /^[A-Z][a-z]{2}/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(until) ? undefined : Math.max(0, until - (Date.parse(headers.get('date') ?? '') || Date.now()));
}

async function sendOnce(url: URL, request: Request, env: Host['env']): Promise<Reply> {
  const { method, body: sent, accept = '*/*', authorizations, mostBytes } = request;
  const transport = isLoopback(url) ? DIRECT : await transportIn(env);
  const abort = new AbortController();
  const giveUp = (ms: number, reason: string): NodeJS.Timeout =>
    setTimeout(() => abort.abort(new Error(`${reason} ${ms / 1000} seconds`)), ms);
  const whole = giveUp(WHOLE_MS, 'it took longer than');
  const silence = giveUp(SILENCE_MS, 'the server sent nothing for');
  const authorization = authorizations?.get(url.origin);
  try {
    const { status, headers, body } = await transport.fetch(url, {
      method,
      body: sent?.bytes,
      headers: {
        accept,
        'user-agent': 'cdk8s-airframe',
        ...(authorization && { authorization }),
        ...(sent && { 'content-type': sent.mediaType }),
      },
      redirect: 'manual',
      signal: abort.signal,
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    // An error's text may be longer than what was asked for.
    const limit = status < 300 ? mostBytes : MIB;
    const tooLarge = urlError('too-large', url, `The reply is larger than the limit of ${bytes(limit)}.`);
    if (Number(headers.get('content-length')) > limit && !headers.has('content-encoding')) throw tooLarge;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      silence.refresh();
      size += chunk.length;
      if (size > limit) throw tooLarge;
      chunks.push(chunk);
    }
    return { url, status, headers, body: Buffer.concat(chunks) };
  } catch (error) {
    if (error instanceof InputError) throw error;
    let cause = error;
    while (cause instanceof Error && cause.cause) cause = cause.cause;
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause).trim();
    const network = transport.variable === undefined ? 'the network' : `the proxy in ${transport.variable}`;
    const fix = `Check the address and ${network}. For a private certificate authority, set NODE_EXTRA_CA_CERTS.`;
    throw urlError('unreachable', url, `The ${method ? 'upload' : 'download'} failed: ${reason}.`, fix);
  } finally {
    clearTimeout(whole);
    clearTimeout(silence);
    abort.abort();
    await transport.close?.();
  }
}

export function bytes(amount: number): string {
  return amount % MIB === 0 ? `${amount / MIB} MiB` : `${amount} bytes`;
}

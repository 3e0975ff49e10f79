import { InputError, messageOf } from '../../core/findings/errors.js';

const MOST_REDIRECTS = 10;
const SILENCE_MS = 30_000;
const WHOLE_MS = 600_000;
const MIB = 1024 * 1024;

export interface Request {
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

/** One GET with limits on size, time and redirects. Any status is a reply. */
export async function get(start: URL, request: Request): Promise<Reply> {
  let [url, from] = [start, request.from ?? start];
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    // Plain HTTP is for a server on this machine, and only this machine may send us there.
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url) && isLoopback(from))) {
      const message = `${url === from ? 'This address' : `${from.host} leads here, and this address`} is not https.`;
      throw urlError('insecure-url', url, message, 'Use https, or download the CRDs yourself and import the files.');
    }
    const reply = await getOnce(url, request);
    const location = reply.headers.get('location');
    if (![301, 302, 303, 307, 308].includes(reply.status) || location === null) return reply;
    if (!URL.canParse(location, url.href)) throw urlError('download-failed', url, 'It redirects to no valid URL.');
    [url, from] = [new URL(location, url), url];
  }
  throw urlError('download-failed', start, `It redirects more than ${MOST_REDIRECTS} times.`);
}

async function getOnce(url: URL, { accept = '*/*', authorizations, mostBytes }: Request): Promise<Reply> {
  const abort = new AbortController();
  const giveUp = (ms: number, reason: string): NodeJS.Timeout =>
    setTimeout(() => abort.abort(new Error(`${reason} ${ms / 1000} seconds`)), ms);
  const whole = giveUp(WHOLE_MS, 'it took longer than');
  const silence = giveUp(SILENCE_MS, 'the server sent nothing for');
  const authorization = authorizations?.get(url.origin);
  try {
    const { status, headers, body } = await fetch(url, {
      headers: { accept, 'user-agent': 'cdk8s-airframe', ...(authorization && { authorization }) },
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
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause).trim();
    const fix = 'Check the address and the network. For a private certificate authority, set NODE_EXTRA_CA_CERTS.';
    throw urlError('unreachable', url, `The download failed: ${reason}.`, fix);
  } finally {
    clearTimeout(whole);
    clearTimeout(silence);
    abort.abort();
  }
}

export function bytes(amount: number): string {
  return amount % MIB === 0 ? `${amount / MIB} MiB` : `${amount} bytes`;
}

import { InputError } from '../../core/findings/errors.js';
import type { Host } from '../../core/host.js';

/** Makes one request. `close` ends its connections. */
export interface Transport {
  readonly fetch: (url: URL, init: RequestInit) => Promise<Pick<Response, 'status' | 'headers' | 'body'>>;
  readonly close?: () => Promise<void>;
  /** The variable that names a proxy. Its value can hold a password, so no message shows that. */
  readonly variable?: string;
}

export const DIRECT: Transport = { fetch: (url, init) => fetch(url, init) };

/** Goes through the proxy that the environment names for https, unless NO_PROXY exempts the host. */
export async function transportIn(env: Host['env']): Promise<Transport> {
  const variable = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'].find((name) => env[name]);
  if (variable === undefined) return DIRECT;
  const value = env[variable] ?? '';
  // As in curl, a proxy without a scheme speaks plain HTTP.
  const proxy = value.includes('://') ? value : `http://${value}`;
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
    const message = `${variable} is not the address of an HTTP proxy.`;
    throw new InputError({ code: 'invalid-proxy', message, expected: 'a URL such as http://proxy.example.org:3128' });
  }
  const undici = await import('undici');
  const noProxy = env.no_proxy || env.NO_PROXY || '';
  const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, noProxy });
  return {
    // undici declares the classes of fetch a second time.
    fetch: (url, init) => undici.fetch(url, { ...(init as object), dispatcher }) as Promise<never>,
    close: () => dispatcher.destroy(),
    variable,
  };
}

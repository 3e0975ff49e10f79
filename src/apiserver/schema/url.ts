/** The parts of a URL, with escapes as written. */
export interface UrlParts {
  readonly scheme: string;
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

const BAD_ESCAPE = /%(?![0-9a-f]{2})/i;
const USER = /^[\w.:~!$&'()*+,;=%@-]*$/;
const HOST = /^(?:\[.*\](?::\d*)?|(?!\[)(?:[^:]*|.*:\d*))$/s;
const HOST_CHARACTERS = /^(?:[\w.~!$&'()*+,;=:[\]<>"-]|\P{ASCII}|%(?:25|[89a-fA-F][0-9a-fA-F]))*$/u;

/** An absolute URL or an absolute path, by the rules of Go's `url.ParseRequestURI`, which differ from a browser's. */
export function parseRequestUri(text: string): UrlParts | undefined {
  if (text === '*') return { scheme: '', host: '', path: '*', query: '' };
  if (/(?=\p{ASCII})\p{Cc}/u.test(text)) return undefined;
  const [, name = '', rest = '', query = ''] = /^(?:([a-z][a-z0-9+.-]*):)?([^?]*)(?:\?(.*))?$/is.exec(text) ?? [];
  const scheme = name.toLowerCase();
  if (!rest.startsWith('/')) return scheme === '' ? undefined : { scheme, host: '', path: '', query };
  if (BAD_ESCAPE.test(rest)) return undefined;
  if (scheme === '' || !rest.startsWith('//')) return { scheme, host: '', path: rest, query };
  const [, authority = '', path = ''] = /^\/\/([^/]*)(.*)$/s.exec(rest) ?? [];
  const at = authority.lastIndexOf('@');
  const host = authority.slice(at + 1);
  const isValid = USER.test(authority.slice(0, at + 1)) && HOST.test(host) && HOST_CHARACTERS.test(host);
  return isValid ? { scheme, host, path, query } : undefined;
}

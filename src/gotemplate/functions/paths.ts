import { posix } from 'node:path';
import { unsupported } from '../error.js';
import { Dict } from '../values/dict.js';
import { fixed, type Library } from './signature.js';

const clean = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, '');
const lastPart = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

const base = fixed(['string'], (path) => (path ? posix.basename(path) || '/' : '.'));
const dir = fixed(['string'], (path) => clean(path.slice(0, path.lastIndexOf('/') + 1)));
const ext = fixed(['string'], (path) => (lastPart(path).includes('.') ? path.slice(path.lastIndexOf('.')) : ''));
const isAbs = fixed(['string'], (path) => path.startsWith('/'));
const cleaned = fixed(['string'], clean);

// URLs without escapes, in which Go's parser has nothing to decode or to refuse.
const ABSOLUTE_URL =
  /^([a-z][a-z\d+.-]*):\/\/(?:([\w.~-]+(?::[\w.~-]+)?)@)?([\w.-]*)(:\d*)?(\/[\w./:@=+~,-]*)?(?:\?([!"$-~]*))?(?:#([\w./-]*))?$/i;

function parseUrl(url: string): Dict {
  const match = ABSOLUTE_URL.exec(url) ?? unsupported('a URL that is relative, or has escapes outside its query');
  const [, scheme = '', userinfo = '', hostname = '', port = '', path = '', query = '', fragment = ''] = match;
  const parts = { scheme: scheme.toLowerCase(), userinfo, host: hostname + port, hostname, path, query, fragment };
  return Dict.of(Object.entries({ ...parts, opaque: '' }));
}

export const paths: Library = {
  base,
  dir,
  ext,
  isAbs,
  clean: cleaned,
  // The function runs on Linux.
  osBase: base,
  osDir: dir,
  osExt: ext,
  osIsAbs: isAbs,
  osClean: cleaned,
  urlParse: fixed(['string'], parseUrl),
};

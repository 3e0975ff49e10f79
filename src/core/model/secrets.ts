// What counts as a secret, for every command that shows users' values.
import { BoundedCache } from '../bounded-cache.js';
import { isJsonObject, parseJson, valueAt, type FieldPath, type Json } from './json.js';

export const HIDDEN = '(hidden)';

/** Shorter values would match other text by chance. */
export const SHORTEST_SECRET = 6;

const SECRET_ENDING =
  /(pass(word|wd|phrase)|(db|pg|sql|admin|root)(pass|pwd)|secret|token|credentials?|(private|access|api|secret)key)s?$/;
const SECRET_WORD =
  /\b(pass|pwd?|psk|pat|salt|pepper|auth|authorization|cookie|(auth|connection) string|kubeconfig|dsn|sas)$/;
/** `ENCRYPTION_KEY` is a secret. A key of a map, a table or a key service is a name. */
const SECRET_KEY =
  /(?<!\b(public|pub|kms|managed|vault|partition|sort|hash|range|primary|routing|topology|label|tag|object|cache)) keys?$/;
/** What may follow a secret's name: `PASSWORD_2`, `SECRET_KEY_BASE`, `tokenValue`. */
const SUFFIX = /( (\d+|base|base64|b64|pem|json|value|data|hash|wo|old|new|prod|production))+$|\d+$/;
/** The keys of a Secret that say where and how to connect. */
const PLAIN_KEY =
  /\b(host(name)?s?|ports?|endpoints?|address(es)?|fqdn|ip|region|zone|project|database|db(name)?|schema|user(name)?|name|bucket|container|queue|topic|arn|(ssl|tls) ?mode|ssl|tls|protocol|scheme|engine|version|namespace|provider|type)$/;
const ADDRESS_KEY = /\b(url|uri)$/;

const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g;
/** `user/password@host` of Oracle's JDBC URLs, and `user:password@tcp(host)` of Go's MySQL driver. The bound keeps a long line quick. */
const LOGIN_PASSWORD = /(jdbc:oracle:\w+:\w+\/)[^\s@]+(?=@)|((?<![\w.-])[\w.-]+:)[^\s@/]{1,500}(?=@(?:tcp|unix)\()/g;
const AUTHORIZATION = /\b(Bearer |[Aa]uthorization(?:: ?|=)[A-Za-z]+ )[\w.~+/=-]{8,}/g;
/** Tokens that their issuers mark: GitHub's, GitLab's, Slack's and its webhooks', Stripe's, Vault's, and a signed JWT. */
const MARKED_TOKEN =
  /(?<![\w-])(?:(?:gh[pousr]_|github_pat_|glpat-|xox[abpr]-|[sr]k_live_|hvs\.)[\w-]{16,}|eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+)|(?<=hooks\.slack\.com\/services\/)[\w/]+/g;
const PRIVATE_KEY = /(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^]*?(?=-----END|$)/g;
/** The start of `password=…`, `"password": …`, `--password …`, Go's `Password:"…"`, OpenTofu's `password is "…"`, or of a line `password: …`. */
const ASSIGNMENT =
  /(?<![\w.-])(?:(--[\w-]+) (?!-)|([\w.-]+)(?: ?= ?|\\?": ?|(?::| is )(?=\\?")))|^[ \t-]*([\w.-]+): /gm;
const ASSIGNED = /\\"(?:[^\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"|'[^']*'|\{[^}]*\}(?=;|$)|[^\s;&"']+/y;

/** How errors and OpenTofu's plans quote a value. The group of each is the name, and the value follows the match. */
const QUOTED_IN_ERRORS = [
  // OpenTofu aligns its equals signs, and quotes the keys of a map.
  /(?<![\w.-])([\w.-]+)"? += (?=["<])/g,
  // Go prints `map[password:…]`, `{Password:…}` and `Password:(*string)("…")`.
  /(?<=^|[[{ ])([\w.-]+):(?:\(\*string\)\(|(?![\s/(]))/gm,
  // Only a field's name, as errors are full of `cannot get secret: …` and `ExpiredToken: …`.
  /(?<= )(?=[a-z]+[A-Z]|[A-Za-z]+_)(\w+): /g,
  /\\?"(?:name|key)\\?": ?\\?"([\w.-]+)\\?", ?\\?"value\\?": ?/g,
  /<(\w+)>/g,
  /X-(?:Amz|Goog)-(Signature)=/gi,
];
/** A heredoc, a value with the one that replaces it, or a single value. */
const QUOTED =
  /<<-?(\w+)\r?\n[^]*?(?:\n[^\w\n]*\1\b|$)|"(?:[^"\\]|\\.)*"(?: -> "(?:[^"\\]|\\.)*")?|\\"(?:[^\\]|\\[^"])*\\"|[^\s&<\]}"']+/y;

/** `dbPassword` and `DB_PASSWORD` as `db password`. */
export function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2');
  return spaced
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

/** Many objects have the same fields. This saves a tenth of a `validate` of many invalid requests. */
const JUDGED_NAMES = new BoundedCache<boolean>(1000);

export function isSecretName(name: string): boolean {
  return JUDGED_NAMES.get(name) ?? JUDGED_NAMES.keep(name, soundsSecret(name));
}

function soundsSecret(name: string): boolean {
  const words = wordsOf(name).replace(SUFFIX, '');
  return SECRET_ENDING.test(words.replaceAll(' ', '')) || SECRET_WORD.test(words) || SECRET_KEY.test(words);
}

export function isSecret(object: Json | undefined): boolean {
  return isJsonObject(object) && object.kind === 'Secret' && object.apiVersion === 'v1';
}

/** Whether an entry of a Secret only says where and how to connect. A URL does if it has no login, query or long token. */
export function isPlainEntry(key: string, text: string): boolean {
  const words = wordsOf(key);
  if (isSecretName(key) || /\b(secret|password|token)\b/.test(words)) return false;
  return PLAIN_KEY.test(words) || (ADDRESS_KEY.test(words) && !/hook/.test(words + text) && !/\w{20}/.test(text));
}

/** Whether a member is secret by its place: a Secret's data, a field named like a password, or such a variable's value. */
function holdsSecret(parent: Json | undefined, key: string | number): boolean {
  if (!isJsonObject(parent) || typeof key !== 'string') return false;
  if (isSecret(parent)) return key === 'data' || key === 'stringData';
  const name = key === 'value' ? (parent.name ?? parent.key) : key;
  const member = parent[key];
  const isValue = Array.isArray(member) ? member.some(isTextOrNumber) : isTextOrNumber(member);
  return isValue && typeof name === 'string' && isSecretName(name);
}

function isTextOrNumber(value: Json | undefined): boolean {
  return typeof value === 'string' || typeof value === 'number';
}

/** Whether the value at `path` is a secret or lies in one. A path can go on inside JSON text. */
export function isSecretAt(root: Json | undefined, path: FieldPath): boolean {
  let parent = root;
  for (const step of path) {
    if (typeof parent === 'string') parent = parseJson(parent);
    if (holdsSecret(parent, step)) return true;
    parent = valueAt(parent, [step]);
  }
  return false;
}

/** Hides the passwords inside a text: in URLs, connection strings, command lines and configuration files. */
export function hideInText(text: string): string {
  return hideAssigned(hideMarked(text), ASSIGNMENT, ASSIGNED)
    .replace(URL_PASSWORD, `$1${HIDDEN}`)
    .replace(LOGIN_PASSWORD, `$1$2${HIDDEN}`);
}

/** As `hideInText`, and also in the forms in which a controller's error quotes a value. */
export function hideInError(error: string): string {
  return hideInText(QUOTED_IN_ERRORS.reduce((text, start) => hideAssigned(text, start, QUOTED), hideMarked(error)));
}

/** This comes first, because as an assignment `token: Bearer TOKEN` or `key=-----BEGIN …` would lose only its mark. */
function hideMarked(text: string): string {
  return text.replace(PRIVATE_KEY, `$1${HIDDEN}`).replace(AUTHORIZATION, `$1${HIDDEN}`).replace(MARKED_TOKEN, HIDDEN);
}

/** Hides the `value` after each match of `starts` that has captured the name of a secret. */
function hideAssigned(text: string, starts: RegExp, value: RegExp): string {
  let [shown, done] = ['', 0];
  for (const { 0: start, 1: first, 2: second, 3: third, index } of text.matchAll(starts)) {
    const name = first ?? second ?? third ?? '';
    if (index < done || !(isSecretName(name) || /^(sig|signature)$/i.test(name))) continue;
    value.lastIndex = index + start.length;
    if (!value.test(text)) continue;
    shown += text.slice(done, index + start.length) + HIDDEN;
    done = value.lastIndex;
  }
  return shown + text.slice(done);
}

/** A copy of a value without its secrets. `show` gets each text that is not secret as a whole. */
export function hideSecrets(value: Json, show: (text: string) => string = hideInText): Json {
  if (typeof value === 'string') return show(value);
  if (Array.isArray(value)) return value.map((item) => hideSecrets(item, show));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [key, holdsSecret(value, key) ? HIDDEN : hideSecrets(member, show)]),
  );
}

/** The texts in a value that are secret by their place, which a message may quote. */
export function secretsIn(root: Json | undefined, isSecretItself = false): string[] {
  const secrets: string[] = [];
  const visit = (value: Json | undefined, isInside: boolean): void => {
    if (typeof value === 'string' && isInside && value.length >= SHORTEST_SECRET) secrets.push(value);
    else if (Array.isArray(value)) for (const item of value) visit(item, isInside);
    else if (isJsonObject(value))
      for (const key of Object.keys(value)) visit(value[key], isInside || holdsSecret(value, key));
  };
  visit(root, isSecretItself);
  return secrets;
}

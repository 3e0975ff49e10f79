import { unsupported } from '../error.js';
import { arithmetic } from './arithmetic.js';
import { builtins } from './builtins.js';
import { crossplane } from './crossplane.js';
import { dates } from './dates.js';
import { dicts } from './dicts.js';
import { encodings } from './encodings.js';
import { letterCase } from './letter-case.js';
import { lists } from './lists.js';
import { logic } from './logic.js';
import { paths } from './paths.js';
import { random } from './random.js';
import { regex } from './regex.js';
import { semver } from './semver.js';
import { variadic, type GoFunction } from './signature.js';
import { strings } from './strings.js';
import { words } from './words.js';

/** The function has these and we do not. A template that names one still parses, and fails only if it calls it. */
export const UNSUPPORTED: readonly string[] = [
  'bcrypt htpasswd derivePassword encryptAES decryptAES genPrivateKey buildCustomCert genCA genCAWithKey',
  'genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey getHostByName urlJoin',
].flatMap((names) => names.split(' '));

const LIBRARIES = [
  builtins,
  encodings,
  letterCase,
  paths,
  regex,
  semver,
  strings,
  words,
  arithmetic,
  crossplane,
  dates,
  dicts,
  lists,
  logic,
  random,
];

export const FUNCTIONS: ReadonlyMap<string, GoFunction> = new Map([
  ...UNSUPPORTED.map((name) => [name, variadic([], 'any', () => unsupported(`the function "${name}"`))] as const),
  ...LIBRARIES.flatMap((library) => Object.entries(library)),
]);

import { unsupported } from '../error.js';
import { checkTextSize } from '../limits.js';
import { spend } from '../run.js';
import { fromBytes, mendBytes } from '../values/bytes.js';
import { entriesOf } from '../values/maps.js';
import { floatOf, integerOf } from '../values/numbers.js';
import { isMap, isNil, kindOf, NamedString, Struct, typeOf, type List, type Value } from '../values/value.js';
import { formatFloat64, formatInteger, formatString, pad, type Directive } from './verbs.js';

const PLAIN: Directive = { verb: 'v', flags: '' };
// Go's own bound on a width or precision.
const WIDEST = 1_000_000;

/** The content of a `[]byte`. */
export function bytesOf(value: Value): Buffer | undefined {
  if (!Array.isArray(value) || value.type !== '[]uint8') return undefined;
  return Buffer.from(value.map((byte) => Number(integerOf(byte))));
}

function formatScalar(value: Value, directive: Directive): string | undefined {
  if (typeof value === 'string') return formatString(value, directive);
  if (value instanceof NamedString) return formatString(value.value, directive);
  if (typeof value === 'boolean') return 'tv'.includes(directive.verb) ? pad(String(value), directive) : undefined;
  if (value instanceof Struct) {
    const plain = directive.verb === 'v' && !directive.flags && !directive.width && directive.precision === undefined;
    const isText = !Array.isArray(value.json()) && 'vsqxX'.includes(directive.verb) && !directive.flags.includes('#');
    if (plain || isText) return formatString(value.text(), directive);
    return unsupported(`%${directive.flags}${directive.verb} of a ${value.type}`);
  }
  const integer = integerOf(value);
  if (directive.verb === 'v' && directive.flags.includes('#') && kindOf(value).startsWith('uint')) {
    return formatInteger(integer!, { ...directive, verb: 'x', flags: directive.flags.replaceAll('+', '') });
  }
  return integer === undefined ? formatFloat64(floatOf(value)!, directive) : formatInteger(integer, directive);
}

function formatItem(value: Value, directive: Directive): string {
  if (isNil(value)) return '<nil>';
  let text: string | undefined;
  if (Array.isArray(value) || isMap(value)) {
    if (directive.verb === 'v' && directive.flags.includes('#')) unsupported(`%#v of a ${kindOf(value)}`);
    const bytes = 'sqxX'.includes(directive.verb) ? bytesOf(value) : undefined;
    if (bytes) return formatItem(fromBytes(bytes), directive);
    const pair = (entry: List): string => entry.map((part) => formatItem(part, directive)).join(':');
    text = Array.isArray(value)
      ? `[${value.map((item) => formatItem(item, directive)).join(' ')}]`
      : `map[${entriesOf(value).map(pair).join(' ')}]`;
  } else text = formatScalar(value, directive);
  text ??= `%!${directive.verb}(${typeOf(value)}=${formatAsWrong(value, directive)})`;
  spend(1 + (text.length >> 3));
  return text;
}

/** A value under a verb that does not suit it keeps the flags, and `+` and `#` do not mean what they do to `%v`. */
function formatAsWrong(value: Value, directive: Directive): string | undefined {
  const verb =
    kindOf(value) === 'string' ? 's' : typeof value === 'boolean' ? 't' : floatOf(value) === undefined ? 'd' : 'g';
  return formatScalar(value, { ...directive, verb });
}

function formatArgument(value: Value, directive: Directive): string {
  const { verb } = directive;
  if (isNil(value)) return verb === 'v' || verb === 'T' ? pad('<nil>', directive) : `%!${verb}(<nil>)`;
  if (verb === 'T') return formatString(typeOf(value), { ...directive, verb: 's' })!;
  return verb === 'p' || verb === 'w' ? unsupported(`the verb %${verb}`) : formatItem(value, directive);
}

/** `%v`. */
export function show(value: Value): string {
  if (typeof value === 'string') return value;
  return Number.isSafeInteger(value) ? (value as number).toString() : formatItem(value, PLAIN);
}

/** sprig's text of a value: `%v`, but a `[]byte` is its content. */
export function toText(value: Value): string {
  const bytes = bytesOf(value);
  return bytes ? fromBytes(bytes) : show(value);
}

/** Go's `print`: a space goes between two operands when neither is a string. */
export function print(values: readonly Value[]): string {
  const spaced = (at: number): boolean =>
    at > 0 && kindOf(values[at]) !== 'string' && kindOf(values[at - 1]) !== 'string';
  return mendBytes(values.map((value, at) => (spaced(at) ? ' ' : '') + show(value)).join(''));
}

const DIRECTIVE = /%([-+# 0]*)(?:\[(\d+)\])?(\*|\d*)(?:(\.)(?=[^])(?:\[(\d+)\])?(\*|\d*))?(?:\[(\d+)\])?([^]?)/uy;

/** The state of one `printf`: which argument comes next. */
class Arguments {
  next = 0;
  reordered = false;
  badIndex = false;

  constructor(readonly values: readonly Value[]) {}

  jump(index: string | undefined): void {
    if (index === undefined) return;
    this.reordered = true;
    if (Number(index) >= 1 && Number(index) <= this.values.length) this.next = Number(index) - 1;
    else this.badIndex = true;
  }

  /** A width or precision; NaN when `*` finds no fit argument. */
  size(text: string): number | undefined {
    if (text !== '*')
      return text === '' ? undefined : Number(text) > WIDEST ? unsupported(`a width of ${text}`) : Number(text);
    const size = this.next < this.values.length ? Number(integerOf(this.values[this.next++])) : NaN;
    return Math.abs(size) <= WIDEST ? size : NaN;
  }
}

function formatDirective(match: RegExpExecArray, args: Arguments): string {
  const [, flags = '', first, widthText = '', dot, second, precisionText = '', third, verb = ''] = match;
  if (verb === '[') unsupported('a malformed argument index in printf');
  args.badIndex = first !== undefined && widthText !== '*' && (widthText !== '' || dot !== undefined);
  args.jump(first);
  const width = args.size(widthText);
  args.jump(second);
  const precision = dot ? (args.size(precisionText) ?? 0) : undefined;
  args.jump(third);
  const badPrecision = precision !== undefined && !(precision >= 0);
  const notes = (Number.isNaN(width) ? '%!(BADWIDTH)' : '') + (badPrecision ? '%!(BADPREC)' : '');
  if (verb === '') return `${notes}%!(NOVERB)`;
  if (verb === '%') return `${notes}%`;
  if (args.badIndex) return `${notes}%!${verb}(BADINDEX)`;
  if (args.next >= args.values.length) return `${notes}%!${verb}(MISSING)`;
  const directive: Directive = {
    verb,
    flags: width !== undefined && width < 0 ? `${flags}-` : flags,
    width: width ? Math.abs(width) : undefined,
    precision: badPrecision ? undefined : precision,
  };
  return notes + formatArgument(args.values[args.next++], directive);
}

export function printf(format: string, values: readonly Value[]): string {
  const args = new Arguments(values);
  let text = '';
  let at = 0;
  for (let mark = format.indexOf('%'); mark !== -1; mark = format.indexOf('%', at)) {
    text += format.slice(at, mark);
    const value = values[args.next];
    const verb = format.charAt(mark + 1);
    if (typeof value === 'string' && (verb === 's' || verb === 'v')) {
      text += value;
      args.next++;
      at = mark + 2;
    } else {
      DIRECTIVE.lastIndex = mark;
      const match = DIRECTIVE.exec(format)!;
      at = mark + match[0].length;
      text += formatDirective(match, args);
    }
    checkTextSize(text.length);
  }
  text += format.slice(at);
  if (args.reordered || args.next >= values.length) return mendBytes(text);
  const extra = values.slice(args.next).map((value) => (isNil(value) ? '<nil>' : `${typeOf(value)}=${show(value)}`));
  return `${text}%!(EXTRA ${extra.join(', ')})`;
}

import { patternError } from '../../../apiserver/schema/pattern.js';
import { formatPath, mapOf } from '../../../core/model/json.js';
import { InvalidInput, STRING_CONVERSIONS, type MatchPattern, type StringOperation, type Transform } from './model.js';
import type { Part } from './part.js';

const OPERANDS = { Multiply: 'multiply', ClampMin: 'clampMin', ClampMax: 'clampMax' } as const;
const STRING_OPERATIONS = ['Format', 'Convert', 'TrimPrefix', 'TrimSuffix', 'Regexp', 'Join'] as const;

/** `isChecked` is false for the transforms that the function does not look at until a value reaches them. */
export function readTransform(part: Part, isChecked: boolean): Transform {
  return isChecked ? transformOf(part, true) : postponed(part, () => transformOf(part, false));
}

/** What `read` gives, or else a transform that fails. */
export function postponed<T>({ at }: Part, read: () => T): T | Transform {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return { at, type: 'invalid', problem: `${formatPath(error.at)} ${error.problem}` };
  }
}

function transformOf(part: Part, isChecked: boolean): Transform {
  const { at } = part;
  const type = part.get('type').oneOf(['map', 'match', 'math', 'string', 'convert']);
  const settings = part.get(type).required;
  switch (type) {
    case 'map':
      return { at, type, pairs: mapOf(settings.filled.value) };
    case 'match': {
      const patterns = isChecked ? settings.get('patterns').filled : settings.get('patterns');
      return {
        at,
        type,
        patterns: patterns.items.map((pattern) => matchPattern(pattern, isChecked)),
        fallbackTo: settings.get('fallbackTo').text === 'Input' ? 'Input' : 'Value',
        fallbackValue: settings.get('fallbackValue').value,
      };
    }
    case 'math': {
      const operation = settings
        .get('type')
        .oneOf(['Multiply', 'ClampMin', 'ClampMax'], part.serverDefault('Multiply'));
      return { at, type, operation, operand: Number(settings.get(OPERANDS[operation]).required.value) };
    }
    case 'string':
      return postponed(part, stringOperation(settings, isChecked, at));
    case 'convert': {
      const to = settings.get('toType').oneOf(['string', 'bool', 'int', 'int64', 'float64', 'object', 'array']);
      const format = settings.get('format');
      return {
        at,
        type,
        toType: to === 'int' ? 'int64' : to,
        format: format.exists ? format.oneOf(['none', 'quantity', 'json']) : 'none',
      };
    }
  }
}

function matchPattern(part: Part, isChecked: boolean): MatchPattern {
  const read = (fallback?: 'literal'): MatchPattern => {
    const type = part.get('type').oneOf(['literal', 'regexp'], fallback);
    const text = type === 'regexp' ? regexp(part.get(type).required) : part.get(type).required.text;
    return { type, text, result: part.get('result').value ?? null, at: part.at };
  };
  if (isChecked) read('literal');
  const pattern = postponed(part, () => read(part.serverDefault('literal')));
  if ('result' in pattern) return pattern;
  return { type: 'invalid', text: 'problem' in pattern ? pattern.problem : '', result: null, at: part.at };
}

/** Checks what the function checks beforehand, and leaves the name of a conversion to the function that it returns. */
function stringOperation(settings: Part, isChecked: boolean, at: Transform['at']): () => Transform {
  const operations = settings.dialect === 'function' ? ([...STRING_OPERATIONS, 'Replace'] as const) : STRING_OPERATIONS;
  const operation = settings.get('type').oneOf(operations, settings.serverDefault('Format'));
  const needed = (key: string): Part => settings.get(key).required;
  const filled = (part: Part): Part => (isChecked ? part.filled : part);
  const done = (read: StringOperation) => (): Transform => ({ at, type: 'string', ...read });
  switch (operation) {
    case 'Format':
      return done({ operation, fmt: needed('fmt').text });
    case 'Convert': {
      const name = needed('convert');
      return () => ({ at, type: 'string', operation, convert: name.oneOf(STRING_CONVERSIONS) });
    }
    case 'TrimPrefix':
    case 'TrimSuffix':
      return done({ operation, trim: needed('trim').text });
    case 'Regexp': {
      const group = Number(needed('regexp').get('group').value ?? 0);
      return done({ operation, match: regexp(filled(needed('regexp').get('match'))), group });
    }
    case 'Join':
      return done({ operation, separator: needed('join').get('separator').text });
    case 'Replace': {
      const search = filled(needed('replace').get('search')).text;
      return done({ operation, search, replace: needed('replace').get('replace').text });
    }
  }
}

function regexp(part: Part): string {
  const problem = patternError(part.text);
  return problem === undefined ? part.text : part.refuse(`is no regular expression of Go: ${problem}`);
}

import type { Finding } from '../../core/findings/finding.js';
import { type FieldPath, formatPath, type Json } from '../../core/model/json.js';

/** One reason for which the API server would refuse a value. */
export interface Problem {
  readonly code: string;
  readonly path: FieldPath;
  readonly message: string;
  readonly found?: string;
  readonly expected?: string;
  readonly fix?: string;
  /** The field or value that the message proposes instead. */
  readonly suggestion?: string;
}

/** A problem that does not know its place yet. */
export type Defect = Omit<Problem, 'path'>;

export function problemToFinding(problem: Problem, context: Partial<Finding> = {}): Finding {
  const { code, path, message, found, expected, fix } = problem;
  return {
    code,
    severity: 'error',
    message,
    ...(path.length > 0 && { field: formatPath(path) }),
    ...(found !== undefined && { found }),
    ...(expected !== undefined && { expected }),
    ...(fix !== undefined && { fix }),
    ...context,
  };
}

const LONGEST_SHOWN = 120;
export const MOST_LISTED = 20;

/** A value as JSON, cut to fit a line. */
export function show(value: Json): string {
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).replace(/\p{Cs}$/u, '')}…` : text;
}

export function oneOf(choices: readonly string[]): string {
  const rest = choices.length > MOST_LISTED ? ` and ${choices.length - MOST_LISTED} more` : '';
  return `${choices.length > 1 ? 'one of ' : ''}${choices.slice(0, MOST_LISTED).join(', ')}${rest}`;
}

/** What a sentence calls the value at `path`: its last field, with any list positions after it. */
export function fieldLabel(path: FieldPath): string {
  const tail = path.slice(
    Math.max(
      0,
      path.findLastIndex((step) => typeof step === 'string'),
    ),
  );
  const [field, ...positions] = tail;
  return typeof field === 'string' ? show(`${field}${formatPath(positions)}`) : 'The value';
}

/** Leaves out that a required field is missing where it is only misspelt, which is reported as an unknown field. */
export function withoutMisspeltRequired(problems: readonly Problem[]): Problem[] {
  const misspelt = problems.filter(({ code, suggestion }) => code === 'unknown-field' && suggestion !== undefined);
  const meant = new Set(misspelt.map(({ path, suggestion = '' }) => formatPath([...path.slice(0, -1), suggestion])));
  const missingField = ({ code, path, message }: Problem): string =>
    code === 'missing-field' ? formatPath(path) : (/^(\S+) is a required parameter/.exec(message)?.[1] ?? '');
  return problems.filter((problem) => !meant.has(missingField(problem)));
}

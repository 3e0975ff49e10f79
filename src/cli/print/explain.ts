import type { State } from '../../analysis/explain/health.js';
import type { ExplainedObject, Explanation } from '../../analysis/explain/index.js';
import type { Finding } from '../../core/findings/finding.js';
import { count, printable, printableLine } from '../../core/findings/text.js';
import { formatTable, type Colors } from './output.js';

const LABELS: Readonly<Record<State, string>> = {
  ready: 'ready',
  waiting: 'not ready',
  failed: 'failed',
  paused: 'paused',
  stale: 'out of date',
  deleting: 'deleting',
  planned: 'not created',
  missing: 'missing',
  unread: 'not read',
};

const LONGEST_DETAIL = 100;
/** A Usage in one of these states says nothing that its resources do not. */
const ROUTINE: readonly State[] = ['ready', 'planned', 'deleting', 'unread'];

export function formatExplanation({ ready, summary, causes, omissions, tree }: Explanation, colors: Colors): string {
  const labelOf = ({ severity }: Finding, at: number): string => {
    if (severity === 'warning') return colors.yellow('Note:');
    return colors.red(at === 0 ? 'Cause:' : 'Also:');
  };
  const blocks = [
    colors.bold((ready ? colors.green : colors.red)(printableLine(summary))),
    ...causes.map((cause, at) => formatBlock(labelOf(cause, at), cause, colors)),
    formatTable(rowsOf(tree, '', '', colors)),
    omissions.map((omission) => formatBlock(colors.yellow('Not checked:'), omission, colors)).join('\n'),
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}

function formatBlock(label: string, { message, found, expected, fix }: Finding, { dim }: Colors): string {
  const advice = Object.entries({ expected, fix }).flatMap(([name, text]) =>
    text === undefined ? [] : [`${dim(`${name}:`)} ${printableLine(text)}`],
  );
  const quoted = found?.split('\n').map((line) => `${dim('|')} ${printable(line)}`) ?? [];
  return [`${label} ${printableLine(message)}`, ...quoted, ...advice].join('\n  ');
}

function rowsOf(object: ExplainedObject, branch: string, indent: string, colors: Colors): string[][] {
  const { kind, name, role, key, state, children } = object;
  const title =
    role === 'request'
      ? `${kind}/${name}`
      : (key ?? { referenced: '(reads)', composite: '(composite)', composed: '?' }[role]);
  const identity = role === 'request' ? '' : [kind, name ?? []].flat().join('/');
  const paint = state === 'ready' ? colors.green : ['failed', 'missing'].includes(state) ? colors.red : colors.yellow;
  const own = [
    branch + printableLine(title),
    printableLine(identity),
    paint(LABELS[state]),
    printableLine(detailOf(object)),
  ];
  const usages = children.filter(
    (child) =>
      /^(Cluster)?Usage$/.test(child.kind) && child.group.endsWith('.crossplane.io') && ROUTINE.includes(child.state),
  );
  const shown = children.filter((child) => !usages.includes(child));
  const below = shown.flatMap((child, at) => {
    const isLast = at === shown.length - 1 && usages.length === 0;
    return rowsOf(child, indent + (isLast ? '└─ ' : '├─ '), indent + (isLast ? '   ' : '│  '), colors);
  });
  const tally = ROUTINE.flatMap((each) => {
    const amount = usages.filter((usage) => usage.state === each).length;
    return amount > 0 ? [`${amount} ${LABELS[each]}`] : [];
  });
  const folded = usages.length > 0 ? [[`${indent}└─ ${count(usages.length, 'Usage')}`, tally.join(', ')]] : [];
  return [own, ...below, ...folded];
}

function detailOf({ state, detail = '', children }: ExplainedObject): string {
  // An error stands in full with the causes.
  if (state === 'failed') return '';
  // A request's own message repeats what its resources say.
  if (state === 'waiting' && children.some((child) => child.state !== 'ready' && child.state !== 'unread')) return '';
  return state === 'planned' || detail.length <= LONGEST_DETAIL ? detail : `${detail.slice(0, LONGEST_DETAIL - 1)}…`;
}

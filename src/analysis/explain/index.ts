import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import type { Host } from '../../core/host.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import type { Cause } from './causes/cause.js';
import { findCauses } from './causes/index.js';
import type { State } from './health.js';
import { Messages } from './messages.js';
import { conditionOf } from './objects.js';
import { openCluster } from './sources/cluster.js';
import { openDump } from './sources/dump.js';
import { Reader } from './sources/reader.js';
import { describeId, type Wanted } from './sources/source.js';
import { membersOf, readTree, type Member } from './tree.js';

export interface ExplainOptions extends Host {
  readonly namespace?: string;
  /** Dumps to read in place of a cluster. */
  readonly from?: readonly string[];
  readonly context?: string;
  readonly kubeconfig?: string;
}

/** One object of the tree. It holds no field of the object, so that none can leak. */
export interface ExplainedObject {
  readonly group: string;
  readonly kind: string;
  /** Absent for a resource that is still to be composed. */
  readonly name?: string;
  readonly namespace?: string;
  readonly role: Member['role'];
  readonly key?: string;
  readonly state: State;
  readonly detail?: string;
  readonly children: readonly ExplainedObject[];
}

export interface Explanation {
  readonly ready: boolean;
  /** The verdict, in a sentence or two. */
  readonly summary: string;
  /** The causes as errors, the root cause first. Then what else is worth knowing, as warnings. */
  readonly causes: readonly Finding[];
  /** What was not read or not worked out. */
  readonly omissions: readonly Finding[];
  readonly tree: ExplainedObject;
}

/** Says why the request `KIND/NAME` is not Ready. */
export async function explain(target: string, options: ExplainOptions): Promise<Explanation> {
  const wanted = parseTarget(target, options);
  const source = await (options.from ? openDump(options.from, options) : openCluster(options));
  const reader = new Reader(source);
  const root = await readTree(reader, await source.find(wanted));
  const causes = await findCauses(reader, root);
  const messages = new Messages(reader.seen);
  const shown = <T extends Pick<Finding, 'found'>>(finding: T): T => ({
    ...finding,
    found: finding.found === undefined ? undefined : messages.full(finding.found),
  });
  const ready = causes.every(({ rank }) => rank === 'note');
  return {
    ready,
    summary: summaryOf(root, ready),
    causes: asFindings(causes.map(shown), root),
    omissions: reader.omissions().map(shown),
    tree: publicTree(root, messages),
  };
}

function parseTarget(target: string, { namespace, context, kubeconfig }: ExplainOptions): Wanted {
  const [kind = '', name = '', ...rest] = target.split('/');
  const refuse = (message: string, found: string, expected: string): InputError =>
    new InputError({ code: 'invalid-usage', message, found: JSON.stringify(found), expected });
  if (rest.length > 0 || !DNS_SUBDOMAIN.test(kind.toLowerCase()) || !DNS_SUBDOMAIN.test(name)) {
    throw refuse('This does not name a request.', target, 'KIND/NAME, such as database/places');
  }
  if (namespace !== undefined && !DNS_SUBDOMAIN.test(namespace)) {
    throw refuse('--namespace does not name a namespace.', namespace, 'lower-case letters, digits and "-"');
  }
  // kubectl takes an empty value for none, so an unset shell variable would lead to another cluster.
  if (context === '') throw refuse('--context is empty.', '', 'the name of a context');
  if (kubeconfig === '') throw refuse('--kubeconfig is empty.', '', 'a file');
  return { kind, name, namespace };
}

function summaryOf(root: Member, ready: boolean): string {
  const claimsReady = root.object !== undefined && conditionOf(root.object, 'Ready')?.status === 'True';
  let verdict = claimsReady ? 'is not Ready, although its Ready condition is True' : 'is not Ready';
  const unready = root.children
    .flatMap(membersOf)
    .filter(({ role, state }) => role === 'composed' && state === 'waiting');
  const exception =
    unready.length > 0 ? `, although ${count(unready.length, 'resource of it is', 'resources of it are')} not` : '';
  if (ready) verdict = `is Ready${exception}`;
  if (root.isLeaving) verdict = root.object ? 'is being deleted' : 'has gone, but resources of it are left';
  if (root.state === 'unread') verdict = 'is not in the dump, and resources of it are being deleted';
  const unread = root.children.flatMap(membersOf).filter(({ state, detail }) => state === 'unread' && !detail).length;
  const basis = ready ? 'so this rests on its own conditions' : 'so there may be another cause';
  const caveat = unread > 0 ? ` ${count(unread, 'object of it was', 'objects of it were')} not read, ${basis}.` : '';
  return `${describeId(root.id)} ${verdict}.${caveat}`;
}

/** One provider's trouble shows on each of its resources, so causes in the same words become one. */
function asFindings(causes: readonly Cause[], root: Member): Finding[] {
  const groups = new Map<string, [Cause, ...Cause[]]>();
  for (const cause of causes) {
    const isAlike = cause.code.startsWith('resource-') || cause.code === 'deletion-pending';
    const key = JSON.stringify([cause.rank, cause.code, cause.found, cause.fix, isAlike || cause.message]);
    groups.set(key, [...(groups.get(key) ?? []), cause] as [Cause, ...Cause[]]);
  }
  return Array.from(groups.values(), ([{ code, rank, member, message, found, expected, fix }, ...alike]): Finding => {
    const others = new Set(
      alike.filter((it) => it.message !== message).map((it) => it.member.key ?? it.member.id.name),
    );
    return {
      code,
      severity: rank === 'note' ? 'warning' : 'error',
      where: pathTo(member, root),
      message: others.size > 0 ? `${message} The same goes for ${[...others].join(', ')}.` : message,
      found,
      expected,
      fix,
    };
  });
}

function pathTo(member: Member, from: Member): string[] | undefined {
  const here = from.key ?? describeId(from.id);
  if (from === member) return [here];
  const rest = from.children.map((child) => pathTo(member, child)).find((path) => path !== undefined);
  return rest && [here, ...rest];
}

function publicTree({ id, role, key, state, detail, children }: Member, messages: Messages): ExplainedObject {
  const isGuess = state === 'planned' || (state === 'unread' && detail !== undefined);
  return {
    group: id.group,
    kind: id.kind,
    name: isGuess ? undefined : id.name,
    namespace: id.namespace,
    role,
    key,
    state,
    detail: detail === undefined || isGuess ? detail : messages.line(detail),
    children: children.map((child) => publicTree(child, messages)),
  };
}

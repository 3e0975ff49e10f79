// Who may do what: roles, their bindings, and the namespaces in which they hold.
import { valueAt, type Json } from '../../../core/model/json.js';
import { nameOf, namespaceOf, type Manifest } from '../../../core/model/objects.js';
import { always, type FieldRule, type Inventories, type Judgement, type KindRules } from './change.js';
import { listAt, nameFirst, textAt, textsAt, without } from './lists.js';

const READS = ['get', 'list', 'watch'];
const TO_CROSSPLANE = 'rbac.crossplane.io/aggregate-to-crossplane';
const POD_SECURITY = 'pod-security.kubernetes.io/';

interface Grant {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly name: string;
}

function grantsOf(rules: Json | undefined): Grant[] {
  return listAt(rules).flatMap((rule) => {
    const names = textsAt(rule, 'resourceNames');
    const targets = [
      ...textsAt(rule, 'apiGroups').flatMap((group) => textsAt(rule, 'resources').map((resource) => [group, resource])),
      ...textsAt(rule, 'nonResourceURLs').map((url) => ['URL', url]),
    ];
    return targets.flatMap(([group = '', resource = '']) =>
      textsAt(rule, 'verbs').flatMap((verb) =>
        (names.length > 0 ? names : ['*']).map((name) => ({ verb, group, resource, name })),
      ),
    );
  });
}

function beyond(grants: readonly Grant[], others: readonly Grant[]): Grant[] {
  const parts = ['verb', 'group', 'resource', 'name'] as const;
  return grants.filter(
    (grant) => !others.some((other) => parts.every((part) => other[part] === '*' || other[part] === grant[part])),
  );
}

function describe(grants: readonly Grant[]): string {
  return nameFirst(grants.map(({ verb, group, resource }) => `${verb} ${resource}${group ? `.${group}` : ''}`));
}

/** A new product, or a newly composed kind, extends the roles in the way in which they hold for the others. */
function comesWithProducts(grant: Grant, held: readonly Grant[], role: Manifest, { base, head }: Inventories): boolean {
  const { verb, group, resource } = grant;
  if (head.offers(group, resource) && !base.offers(group, resource)) {
    return held.some((other) => other.verb === verb && other.name === '*' && base.offers(other.group, other.resource));
  }
  if (!head.composes(group, resource) || base.composes(group, resource)) return false;
  if (valueAt(role, ['metadata', 'labels', TO_CROSSPLANE]) === 'true')
    return !group.startsWith('rbac.') && verb !== '*';
  return READS.includes(verb) && resource !== 'secrets';
}

const compareRules: FieldRule = ({ from, to }, all, { base: role }) => {
  const [held, next] = [grantsOf(from), grantsOf(to)];
  const [gained, lost] = [beyond(next, held), beyond(held, next)];
  const more = gained.filter((grant) => !comesWithProducts(grant, held, role, all));
  if (more.length > 0) return { grade: 'loosened', message: `The role now also allows ${describe(more)}.` };
  const needed = lost.filter(({ group, resource }) => all.head.composes(group, resource));
  if (needed.length > 0 && valueAt(role, ['metadata', 'labels', TO_CROSSPLANE]) === 'true') {
    return { grade: 'in-use', message: `Crossplane composes these, and may no longer ${describe(needed)}.` };
  }
  const parts = [
    gained.length > 0 ? `It extends to the new kinds: ${describe(gained)}.` : [],
    lost.length > 0 ? `It no longer allows ${describe(lost)}.` : [],
  ].flat();
  return { grade: 'updated', message: parts.join(' ') || 'It allows the same.' };
};

function isAggregation(label: string): boolean {
  return label.includes('aggregate-to-');
}

export const ROLE_RULES: KindRules = {
  added(role, all) {
    const isAggregated = Object.keys(valueAt(role, ['metadata', 'labels']) ?? {}).some(isAggregation);
    const more = grantsOf(role.rules).filter((grant) => !comesWithProducts(grant, [], role, all));
    return isAggregated && more.length > 0
      ? { grade: 'loosened', message: `Its label adds to other roles: ${describe(more)}.` }
      : { grade: 'created', message: 'A role allows nothing until it is bound.' };
  },
  removed: always('removed', 'Whoever is bound to this role loses what it allows.'),
  fields: { rules: compareRules },
  label: ({ path, to }) => {
    if (!isAggregation(String(path.at(-1)))) return undefined;
    return to === 'true'
      ? { grade: 'loosened', message: 'Its rules are added to another role.' }
      : { grade: 'removed', message: 'Another role loses these rules.' };
  },
  rest: always('undecided', 'Airframe cannot tell whether the role now allows more.'),
};

function subjectsOf(subjects: Json | undefined): string[] {
  return listAt(subjects).map(
    (it) => `${textAt(it, 'kind')} ${[textAt(it, 'namespace'), textAt(it, 'name')].filter(Boolean).join('/')}`,
  );
}

export const ROLE_BINDING_RULES: KindRules = {
  added(binding, { base, head }): Judgement {
    const [namespace, role] = [textAt(binding, 'metadata', 'namespace'), textAt(binding, 'roleRef', 'name')];
    const message = `It gives ${role} to ${nameFirst(subjectsOf(binding.subjects))}.`;
    const isNewTeam =
      binding.kind === 'RoleBinding' &&
      head.has('Namespace', namespace) &&
      !base.has('Namespace', namespace) &&
      base.has(textAt(binding, 'roleRef', 'kind'), role);
    return { grade: isNewTeam ? 'created' : 'loosened', message };
  },
  removed: (binding) => ({
    grade: 'removed',
    message: `It takes ${textAt(binding, 'roleRef', 'name')} from ${nameFirst(subjectsOf(binding.subjects))}.`,
  }),
  fields: {
    subjects({ from, to }) {
      const [before, after] = [subjectsOf(from), subjectsOf(to)];
      const [gained, lost] = [without(after, before), without(before, after)];
      if (gained.length > 0) return { grade: 'loosened', message: `The role now also goes to ${nameFirst(gained)}.` };
      const message =
        lost.length > 0 ? `The role no longer goes to ${nameFirst(lost)}.` : 'It binds the same subjects.';
      return { grade: 'updated', message };
    },
  },
  rest: always('loosened', 'The subjects get another role. The API server also refuses to change a roleRef.'),
};

export const NAMESPACE_RULES: KindRules = {
  added(namespace, { head }) {
    const name = nameOf(namespace);
    const isSystem =
      /^(kube-.*|crossplane-system)$/.test(name) || head.ofKind('Application').some((it) => namespaceOf(it) === name);
    // A new namespace is what lets a team's roles and projects grow without an acknowledgement.
    return isSystem
      ? { grade: 'loosened', message: 'This namespace is not new: the cluster, Crossplane or Argo CD runs in it.' }
      : { grade: 'created', message: 'A new namespace.' };
  },
  removed: always('removed', 'Deleting a namespace deletes every request in it.'),
  label({ path, from }, { base }) {
    const key = String(path.at(-1));
    if (key.startsWith(POD_SECURITY)) {
      return from === undefined ? undefined : { grade: 'loosened', message: 'This label sets the Pod security level.' };
    }
    const guards = base.objects.filter(({ apiVersion }) => apiVersion.startsWith('admissionregistration.k8s.io/'));
    const readers = guards.filter(({ spec, webhooks }) => JSON.stringify([spec, webhooks]).includes(key));
    if (readers.length === 0) return undefined;
    const names = nameFirst(readers.map((guard) => nameOf(guard)));
    // A guard that selects by matchLabels holds in more namespaces once they get the label.
    const onlySelects = readers.every(({ spec }) =>
      ['matchResources', 'matchConstraints'].some(
        (field) => valueAt(spec, [field, 'namespaceSelector', 'matchLabels', key]) !== undefined,
      ),
    );
    return from === undefined && onlySelects
      ? { grade: 'updated', message: `The label can bring the namespace under ${names}.` }
      : { grade: 'loosened', message: `The label decides whether ${names} holds in this namespace.` };
  },
};

// Providers and functions, and what they run as.
import { valueAt, type Json } from '../../../core/model/json.js';
import { nameOf, type Manifest } from '../../../core/model/objects.js';
import { parseReference } from '../../../core/model/package-reference.js';
import { matchesGlob } from '../../clusters/glob.js';
import { compareReleases } from '../releases.js';
import { always, type FieldRule, type Inventories, type Judgement, type KindRules } from './change.js';
import { listAt, nameFirst, textAt, textsAt, without } from './lists.js';

const LEFT_BEHIND = 'Live resources stay where they are, unmanaged, and empty ones may be created in their place.';
const STAYS_UNTIL_GONE = 'Remove it in a later change, once no cluster has such resources.';

const comparePackages: FieldRule = ({ from, to }) => {
  const [before, after] = [from, to].map((reference) => parseReference(textAt(reference)));
  if (before && after && (before.registry !== after.registry || before.repository !== after.repository)) {
    return { grade: 'moved', message: 'The package comes from another repository, so it may be other code.' };
  }
  const order = compareReleases(after?.tag ?? '', before?.tag ?? '');
  if (order === undefined) {
    return { grade: 'undecided', message: 'These are no two version numbers, so it may be a downgrade.' };
  }
  return order < 0
    ? { grade: 'downgrade', message: 'An older package may not know the fields and versions that are stored.' }
    : { grade: 'not-judged', message: 'Airframe does not run the new version. Read its release notes.' };
};

/** Live resources come from the base, so a package is still in use in the change that ends its use. */
function isInUse(object: Manifest, { base, head }: Inventories): boolean {
  const name = nameOf(object);
  if (object.kind === 'Function') {
    const steps = head.ofKind('Composition').flatMap((composition) => listAt(composition, 'spec', 'pipeline'));
    return steps.some((step) => textAt(step, 'functionRef', 'name') === name) || base.pipelinesMention(`"${name}"`);
  }
  const repository = parseReference(textAt(object, 'spec', 'package'))?.repository ?? '';
  const [, cloud, service] =
    /\/provider-(?:family-|upjet-)?(aws|azure|gcp|kubernetes|opentofu|helm)(?:-(.+))?$/.exec(repository) ?? [];
  // Nothing says which groups another package serves.
  if (cloud === undefined) return true;
  const prefix = service === undefined ? `.${cloud}.` : `.${service}.${cloud}.`;
  return [...base.composedGroups, ...head.composedGroups].some((group) => `.${group}`.includes(prefix));
}

export const PACKAGE_RULES: KindRules = {
  added: always('created', 'A new package.'),
  removed: (object, all): Judgement =>
    isInUse(object, all)
      ? { grade: 'in-use', message: 'Compositions or their live resources may need it.', fix: STAYS_UNTIL_GONE }
      : { grade: 'dropped', message: 'No Composition uses it.' },
  fields: {
    'spec.package': comparePackages,
    'spec.runtimeConfigRef': always('other-account', 'The runtime config decides which identity the package has.'),
    'spec.revisionActivationPolicy': always('undecided', 'This decides which revision of the package runs.'),
  },
};

function deactivation(entries: Json | undefined, { base, head }: Inventories): Judgement {
  const active = head.ofKind('ManagedResourceActivationPolicy').flatMap((it) => textsAt(it, 'spec', 'activate'));
  const lost = textsAt(entries).filter((entry) => !active.some((pattern) => matchesGlob(pattern, entry)));
  const used = lost.filter((entry) =>
    [base, head].some((side) => {
      const [plural = '', ...group] = entry.split('.');
      return entry.includes('*')
        ? side.composedGroups.some((composed) => matchesGlob(entry, `${plural}.${composed}`))
        : side.composes(group.join('.'), plural);
    }),
  );
  if (used.length > 0) {
    const message = `No policy activates ${nameFirst(used)} any more, which Compositions use. A rebuilt cluster cannot create them.`;
    return { grade: 'in-use', message, fix: STAYS_UNTIL_GONE };
  }
  const message = lost.length > 0 ? `No Composition uses ${nameFirst(lost)}.` : 'Every active kind stays active.';
  return { grade: 'updated', message };
}

export const ACTIVATION_RULES: KindRules = {
  added: always('created', 'It activates kinds of managed resources.'),
  removed(policy, all) {
    const judgement = deactivation(valueAt(policy, ['spec', 'activate']), all);
    return judgement.grade === 'updated' ? { ...judgement, grade: 'dropped' } : judgement;
  },
  fields: { 'spec.activate': ({ from, to }, all) => deactivation(without(textsAt(from), textsAt(to)), all) },
};

export const PROVIDER_CONFIG_RULES: KindRules = {
  added: always('created', 'A new provider config.'),
  removed: always('in-use', 'Resources that refer to it can no longer be reconciled, nor deleted.'),
  fields: { 'spec.pluginCache': always('updated', 'This only changes where plugins are kept.') },
  rest: always('other-account', `This can select another account, cluster or state backend. ${LEFT_BEHIND}`),
};

/** Whatever can hand a pod an identity or an account. */
const IDENTITY = /serviceAccount|\benv\b|envFrom|volume|identity|iam\./i;

export const RUNTIME_CONFIG_RULES: KindRules = {
  added: always('created', 'A new runtime config.'),
  removed(config, { head }): Judgement {
    const name = nameOf(config);
    const users = head.ofKind('Provider', 'Function').map((it) => textAt(it, 'spec', 'runtimeConfigRef', 'name'));
    return users.some((used) => (used || 'default') === name)
      ? { grade: 'in-use', message: 'A package runs with it, and takes its identity from it.' }
      : { grade: 'dropped', message: 'No package refers to it.' };
  },
  rest(change): Judgement {
    const [text, gained] = [JSON.stringify(change), JSON.stringify([change.path.at(-1), change.to])];
    if (IDENTITY.test(text))
      return { grade: 'other-account', message: `The provider may act as another identity. ${LEFT_BEHIND}` };
    if (/"(image|command)"/.test(gained)) return { grade: 'moved', message: 'The package may run other code.' };
    if (/management-policies/.test(gained))
      return { grade: 'undecided', message: 'Management policies are what keeps retained resources in the cloud.' };
    return change.path.at(-1) === 'replicas' && change.to === 0
      ? { grade: 'frozen', message: 'The package stops, so nothing that it serves is reconciled.' }
      : { grade: 'not-judged', message: 'The package restarts, which interrupts what it is applying.' };
  },
};

function redirection(...configs: Manifest[]): Judgement | undefined {
  return configs.some((config) => valueAt(config, ['spec', 'rewriteImage']) !== undefined)
    ? { grade: 'moved', message: 'Packages are pulled from another place, so they may be other code.' }
    : undefined;
}

export const IMAGE_CONFIG_RULES: KindRules = {
  added: (config) => redirection(config),
  removed: (config) => redirection(config),
  fields: {
    'spec.matchImages': (_, __, { base, head }) => redirection(base, head),
    'spec.rewriteImage': (_, __, { base, head }) => redirection(base, head),
    'spec.verification': always('undecided', 'This decides which signatures a package needs.'),
  },
};

export const SECRET_RULES: KindRules = {
  removed: (secret, all) => credentialsChange(secret, all),
  rest: (_, all, { base }) => credentialsChange(base, all),
};

function credentialsChange(secret: Manifest, { head }: Inventories): Judgement | undefined {
  const name = JSON.stringify(nameOf(secret));
  const configs = head.ofKind('ProviderConfig', 'ClusterProviderConfig');
  return configs.some(({ spec = null }) => JSON.stringify(spec).includes(name))
    ? { grade: 'other-account', message: `A provider config reads this Secret. ${LEFT_BEHIND}` }
    : undefined;
}

// Why a deletion hangs. What only waits for another part of the same tree is no cause: that part is.
import { isManaged } from '../../../core/kinds/index.js';
import { listOf, mapOf, textOf } from '../../../core/model/json.js';
import { annotationsOf, describeObject, labelsOf, nameOf, namespaceOf } from '../../../core/model/objects.js';
import type { Manifest } from '../../../core/model/objects.js';
import { isUsage } from '../../../simulator/index.js';
import { isDeleting, TYPES, usageEnd } from '../objects.js';
import type { Reader } from '../sources/reader.js';
import { describeId, hasId, idFrom, idOf, type ObjectId } from '../sources/source.js';
import type { Member } from '../tree.js';
import { describeMember, type Cause } from './cause.js';
import { failed, providerConfigMissing } from './resource.js';

const IN_USE_LABEL = 'crossplane.io/in-use';
const ATTEMPT_ANNOTATION = 'usage.crossplane.io/deletion-attempt-with-policy';
const MANAGED_FINALIZER = 'finalizer.managedresource.crossplane.io';
const PROVIDER_CONFIG_FINALIZER = 'in-use.crossplane.io';
/** Kubernetes and Crossplane remove these by themselves, once what is below or beside the object has gone. */
const ORDERING_FINALIZER = /^(foregroundDeletion|orphan|(composite|usage|finalizer)\.apiextensions\.crossplane\.io)$/;

/** Whether an object goes with the request. */
export type IsInTree = (id: ObjectId) => boolean;

/** For an object that is being deleted, or whose request is. */
export async function deletionCauses(
  reader: Reader,
  member: Member,
  object: Manifest,
  isInTree: IsInTree,
): Promise<Cause[]> {
  const subject = describeMember(member);
  const slow = (rank: Cause['rank'], message: string, fix: string): Cause[] => [
    { member, rank, code: 'deletion-pending', message, fix },
  ];
  if (!isDeleting(object)) {
    const usages = await usagesOf(reader, object);
    const isOwn = (usage: Manifest): boolean => {
      const user = usageEnd(usage, 'by');
      return isInTree(idOf(usage)) && (!user || isInTree(user));
    };
    const foreign = usages.filter((usage) => !isOwn(usage));
    if (foreign.length > 0) return foreign.map((usage) => inUse(member, usage, 'resource', 'cannot be deleted'));
    if (usages.length > 0) return [];
    if (labelsOf(object)[IN_USE_LABEL] !== 'true') {
      return slow(
        'unknown',
        `Kubernetes has not begun to delete ${subject}.`,
        'Wait: it tries again at growing intervals.',
      );
    }
    const fix = 'Find it with `kubectl get usages,clusterusages --all-namespaces`.';
    return [
      {
        member,
        rank: 'unknown',
        code: 'in-use',
        message: `${subject} is marked as in use, by a Usage that was not read.`,
        fix,
      },
    ];
  }

  const finalizers = listOf(mapOf(object.metadata).finalizers).map(textOf);
  const causes = finalizers.map(async (finalizer): Promise<Cause[]> => {
    if (finalizer === MANAGED_FINALIZER) {
      if (member.detail !== undefined) return [await failed(reader, member, object)];
      if (await lacksProviderConfig(reader, object))
        return [{ member, rank: 'resource', ...providerConfigMissing(member) }];
      const fix =
        'It reports no error, so wait. Removing the finalizer leaves behind whatever the resource stands for.';
      return slow(
        'progress',
        `The provider has not finished deleting ${subject}, and keeps its finalizer ${finalizer}.`,
        fix,
      );
    }
    if (finalizer === PROVIDER_CONFIG_FINALIZER) return providerConfigInUse(reader, member, object, isInTree);
    if (ORDERING_FINALIZER.test(finalizer)) return [];
    return [
      {
        member,
        // Such a finalizer often waits for the provider's, or for the resources below.
        rank: finalizers.includes(MANAGED_FINALIZER) || member.children.length > 0 ? 'lag' : 'resource',
        code: 'finalizer-remains',
        message: `The finalizer ${finalizer} holds ${subject}.`,
        found: member.detail,
        fix: 'Check the controller that set it. Remove it by hand only if that controller is gone, as its clean-up is then skipped.',
      },
    ];
  });
  const found = (await Promise.all(causes)).flat();
  if (found.length > 0 || member.children.some((child) => child.object)) return found;
  if (isUsage(object)) {
    const user = usageEnd(object, 'by');
    if (user && !isInTree(user) && typeof (await reader.get(user)) !== 'string') {
      const message = `${subject} stays for as long as ${describeId(user)} exists.`;
      return [{ member, rank: 'resource', code: 'in-use', message, fix: `Delete ${describeId(user)} first.` }];
    }
    return slow('unknown', `Crossplane has yet to release ${subject}.`, 'Wait: it looks at a Usage every 30 seconds.');
  }
  if (finalizers.includes(PROVIDER_CONFIG_FINALIZER)) return [];
  const message = `${subject} is being deleted, and waits for ${finalizers.length > 0 ? `the finalizer ${finalizers.join(', ')}` : 'Kubernetes'}.`;
  const fix = finalizers.includes('foregroundDeletion')
    ? 'Something that it owns is left. Look for objects with its UID in their ownerReferences.'
    : 'If it stays so, check that Crossplane runs.';
  return [{ member, rank: 'unknown', code: 'deletion-pending', message, found: member.detail, fix }];
}

/** A Usage refuses the deletion itself, so all that shows of the attempt is an annotation. */
export async function refusedDeletion(reader: Reader, member: Member, object: Manifest): Promise<Cause[]> {
  if (annotationsOf(object)[ATTEMPT_ANNOTATION] === undefined) return [];
  return (await usagesOf(reader, object)).map((usage) => inUse(member, usage, 'note', 'was to be deleted, and stays'));
}

function inUse(member: Member, usage: Manifest, rank: Cause['rank'], effect: string): Cause {
  const user = usageEnd(usage, 'by');
  return {
    member,
    rank,
    code: 'in-use',
    message: `${describeMember(member)} ${effect}: ${describeObject(usage)} protects it${user ? `, for ${describeId(user)}` : ''}.`,
    found: textOf(mapOf(usage.spec).reason) || undefined,
    fix: user
      ? `If it is meant to go, first delete ${describeId(user)}, or make that stop using it.`
      : 'If it is meant to go, delete that Usage.',
  };
}

async function usagesOf(reader: Reader, object: Manifest): Promise<Manifest[]> {
  if (labelsOf(object)[IN_USE_LABEL] !== 'true') return [];
  const namespace = namespaceOf(object) || undefined;
  const lists = await Promise.all([
    // A Usage can be in another namespace, but few users may look there.
    reader.list(TYPES.usage).then((all) => all ?? (namespace ? reader.list(TYPES.usage, { namespace }) : [])),
    ...(namespace ? [] : [reader.list(TYPES.clusterUsage), reader.list(TYPES.legacyUsage)]),
  ]);
  return lists
    .flatMap((usages) => usages ?? [])
    .filter((usage) => {
      const used = usageEnd(usage, 'of');
      return used !== undefined && hasId(object, used);
    });
}

/** A provider keeps its configs in the resource's API group, or in the group above it. */
async function lacksProviderConfig(reader: Reader, object: Manifest): Promise<boolean> {
  const { kind = 'ProviderConfig', name } = mapOf(mapOf(object.spec).providerConfigRef);
  if (!isManaged(object) || typeof name !== 'string') return false;
  const { group, namespace } = idOf(object);
  const groups = [group, group.replace(/^[^.]*\./, '')];
  const own = groups.find((each) => reader.source.serves({ group: each, kind: textOf(kind) }));
  return own !== undefined && (await reader.get({ group: own, kind: textOf(kind), name, namespace })) === 'absent';
}

async function providerConfigInUse(
  reader: Reader,
  member: Member,
  config: Manifest,
  isInTree: IsInTree,
): Promise<Cause[]> {
  const { group, namespace } = member.id;
  const labels = { 'crossplane.io/provider-config': nameOf(config) };
  const usages = (await reader.list({ group, kind: 'ProviderConfigUsage' }, { namespace, labels })) ?? [];
  const users = usages
    .filter((usage) => (mapOf(usage.providerConfigRef).kind ?? config.kind) === config.kind)
    .map((usage) => idFrom(mapOf(usage.resourceRef), namespaceOf(usage)));
  const others = users.filter((user) => !isInTree(user)).map(describeId);
  if (others.length === 0 && users.length > 0) return [];
  return [
    {
      member,
      rank: others.length > 0 ? 'resource' : 'unknown',
      code: 'provider-config-in-use',
      message: `${describeMember(member)} cannot be deleted while managed resources use it.`,
      found: others.sort().join(', ') || undefined,
      fix: 'Delete those first, or the requests that compose them. Without it, they could never be deleted.',
    },
  ];
}

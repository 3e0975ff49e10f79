// Functions and providers that are not healthy.
import { isManaged } from '../../../core/kinds/index.js';
import { listOf, mapOf, textOf } from '../../../core/model/json.js';
import { labelsOf, nameOf, type Manifest } from '../../../core/model/objects.js';
import { withoutVersion } from '../../../core/model/package-reference.js';
import { conditionOf, functionNamesOf, TYPES } from '../objects.js';
import type { Reader } from '../sources/reader.js';
import type { Member } from '../tree.js';
import { describeMember, type Cause } from './cause.js';

const CANNOT_CALL = /cannot (?:run|get gRPC client connection for) Function "(.*?)"|function "(.*?)" \(active revision/;
const LOOK_AT_POD = "Look at its pod in Crossplane's namespace, and at the Events of its revision.";

/** `error` is the request's own, if it has one. A function is the cause only if that error names it. */
export async function functionCauses(reader: Reader, member: Member, error = ''): Promise<Cause[]> {
  const match = error.includes('returned a fatal result') ? null : CANNOT_CALL.exec(error);
  const blamed = match?.[1] ?? match?.[2];
  const steps = member.revision ? functionNamesOf(member.revision) : [];
  const names = [...new Set([...(blamed ? [blamed] : []), ...steps])];
  const causes = names.map(async (name): Promise<Cause[]> => {
    const found = await reader.get({ ...TYPES.function, name });
    const trouble = typeof found === 'string' ? undefined : troubleOf(found);
    if (name !== blamed && found !== 'absent' && trouble === undefined) return [];
    const state = trouble === undefined ? 'cannot be called' : 'is not healthy';
    return [
      {
        member,
        rank: name === blamed ? 'request' : 'note',
        code: 'function-unhealthy',
        message: `The Function ${name}, which composes ${describeMember(member)}, ${found === 'absent' ? 'is not installed' : state}.`,
        found: [trouble ?? [], name === blamed ? error : []].flat().join('\n') || undefined,
        fix: found === 'absent' ? 'Install it under that name, or correct the name in the Composition.' : LOOK_AT_POD,
      },
    ];
  });
  return (await Promise.all(causes)).flat();
}

/** An unhealthy provider is a cause if one of its resources is not ready. Otherwise their conditions may only be old. */
export async function providerCauses(reader: Reader, members: readonly Member[]): Promise<Cause[]> {
  const managed = members.filter(({ object }) => object && isManaged(object));
  if (managed.length === 0) return [];
  return (await unhealthyProviders(reader)).flatMap(({ serves, cause }): Cause[] => {
    const own = managed.filter(({ id }) => serves(id.group));
    const held = own.find(({ state }) => state !== 'ready' && state !== 'paused');
    if (held) return [cause(held, 'provider', `so nothing works on ${describeMember(held)}`)];
    return own[0] ? [cause(own[0], 'note', `so the status of ${describeMember(own[0])} may be out of date`)] : [];
  });
}

export async function providersOfUnservedKind(reader: Reader, member: Member, group: string): Promise<Cause[]> {
  const providers = (await unhealthyProviders(reader)).filter(({ serves }) => serves(group));
  return providers.map(({ cause }) => cause(member, 'request', `and ${describeMember(member)} needs its kinds`));
}

interface UnhealthyProvider {
  readonly serves: (group: string) => boolean;
  readonly cause: (member: Member, rank: Cause['rank'], effect: string) => Cause;
}

async function unhealthyProviders(reader: Reader): Promise<UnhealthyProvider[]> {
  const unhealthy = ((await reader.list(TYPES.provider)) ?? []).filter((each) => troubleOf(each) !== undefined);
  const revisions = unhealthy.length > 0 ? ((await reader.list(TYPES.providerRevision)) ?? []) : [];
  return unhealthy.map((provider) => {
    const groups = revisions
      .filter((revision) => labelsOf(revision)['pkg.crossplane.io/package'] === nameOf(provider))
      .flatMap(({ status }) => listOf(mapOf(status).objectRefs))
      .map((definition) => textOf(mapOf(definition).name).replace(/^[^.]*\./, ''));
    return {
      serves: (group) => (groups.length > 0 ? groups.includes(group) : isNamedAfter(provider, group)),
      cause: (member, rank, effect) => ({
        member,
        rank,
        code: 'provider-unhealthy',
        message: `The Provider ${nameOf(provider)} is not healthy, ${effect}.`,
        found: troubleOf(provider),
        fix: LOOK_AT_POD,
      }),
    };
  });
}

/** A provider that was never installed lists no kinds. `provider-aws-rds` is named after `rds.aws.m.upbound.io`. */
function isNamedAfter({ spec }: Manifest, group: string): boolean {
  const name = withoutVersion(textOf(mapOf(spec).package)).replace(/^.*\/(provider-)?(upjet-)?/, '');
  return name.split('-').every((word) => group.split('.').includes(word));
}

function troubleOf(installed: Manifest): string | undefined {
  const troubles = ['Installed', 'Healthy'].flatMap((type) => {
    const condition = conditionOf(installed, type);
    return condition && condition.status !== 'True' ? [condition.text] : [];
  });
  return troubles.length > 0 ? [...new Set(troubles)].join('\n') : undefined;
}

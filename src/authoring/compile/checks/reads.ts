import type { NodeOf, Source } from '../../expr/nodes.js';
import { entryAt } from '../../expr/objects.js';
import type { FindingText, Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { formatPath } from '../../../core/model/json.js';
import { awaitedResource, isKnownEarly, readsStatus, type Analysis } from '../analysis.js';
import { isSecret, type ResourceModel } from '../model.js';
import { errorAt, type ExpressionSite } from '../sites.js';
import { conjunctsOf, visitReads, type Certainty } from './guards.js';
import { unknownField } from './operands.js';

type Read = NodeOf<'read'>;

/** Checks that each read names something that exists, is in scope, and may be used where it stands. */
export function checkReads(sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const findings: Finding[] = [];
  for (const site of sites) {
    visitReads(site, (read, certain) => {
      const problem =
        outOfReach(read, site, certain, analysis) ??
        unknownRead(read, analysis) ??
        misplaced(read, site, certain, analysis);
      if (problem) findings.push(errorAt(site, problem));
    });
  }
  return findings;
}

const FOREIGN: FindingText = {
  code: 'foreign-expression',
  message: 'This value belongs to another variant, or to the inside of a loop.',
  fix: 'Use an expression only within the variant, and the map or Each, that it came from. From outside an Each, use its collect or lookup.',
};

function outOfReach(
  { source }: Read,
  site: ExpressionSite,
  certain: Certainty,
  analysis: Analysis,
): FindingText | undefined {
  if (source.from === 'context') return undefined;
  if (source.from === 'request' || source.from === 'composite')
    return source.variant === analysis.variant.path ? undefined : FOREIGN;
  if (source.from === 'environment') return analysis.variant.environments.has(source.name) ? undefined : FOREIGN;
  if (source.from === 'item' || source.from === 'index') return certain.items.includes(source.id) ? undefined : FOREIGN;
  if (source.from === 'current') {
    const type = site.resource?.type;
    if (`${type?.apiVersion}/${type?.kind}` === source.kind) return undefined;
    const message = `current() reads the ${source.kind} that it stands in, and this is not the field of one.`;
    return { code: 'foreign-expression', message, fix: 'Read another resource through its status.' };
  }
  const target = analysis.resource(source.resource);
  if (target === undefined) return FOREIGN;
  if (source.from === 'identity' && analysis.variant.isPlain && !(target.name && isKnownEarly(target.name))) {
    const message = `The name of ${target.path} is not known before it exists, because the variant has Crossplane's conventions.`;
    return { code: 'expression-misuse', message, fix: 'Read waitFor(resource).metadata.name, which waits for it.' };
  }
  if (target.retired && !site.resource?.retired && site.resource !== target && source.from !== 'identity') {
    const message = `${target.path} is retired, so new requests do not have it.`;
    return { code: 'unreachable-resource', message, fix: 'Take the value from somewhere else.' };
  }
  // Where there is an item of an Each, the conditions around that Each hold.
  const reached = target.enclosures.findLastIndex((each) => each.kind === 'each' && certain.items.includes(each.item));
  for (const enclosure of target.enclosures.slice(reached + 1).filter((each) => !site.enclosures.includes(each))) {
    if (enclosure.kind === 'each') return FOREIGN;
    if (source.from === 'reported') continue;
    const holding = certain.conditions.flatMap(conjunctsOf);
    if (conjunctsOf(enclosure.condition).every((condition) => holding.includes(condition))) continue;
    return {
      code: 'unguarded-read',
      message: `${target.path} exists only under the condition of ${enclosure.path}; otherwise this would wait for ever.`,
      fix: 'Wrap the value in when(…) with the same condition, or move this resource into that When.',
    };
  }
  return undefined;
}

function unknownRead({ source, path }: Read, analysis: Analysis): FindingText | undefined {
  const target = 'resource' in source ? analysis.resource(source.resource) : undefined;
  if (source.from === 'connection' && target) return unpublished(target, String(path[0]));
  // Schemas leave metadata out.
  if (!['request', 'composite', 'item', 'environment'].includes(source.from) && path[0] === 'metadata')
    return undefined;
  const [problem] = unknownField(subjectOf(source, target), analysis.sourceSchema(source), path);
  return problem && { ...problem, found: `a read of ${formatPath(path)}` };
}

function subjectOf(source: Source, target: ResourceModel | undefined): string {
  if (source.from === 'request' || source.from === 'composite') return 'The request';
  if (source.from === 'environment') return `The environment ${source.name}`;
  return source.from === 'current' ? source.kind : (target?.type.kind ?? 'The item');
}

function unpublished(target: ResourceModel, key: string): FindingText | undefined {
  const { connectionKeys, type } = target;
  if (entryAt(target.body, ['spec', 'writeConnectionSecretToRef']) === undefined) {
    const message = `${target.path} writes no connection details, so this would wait for ever.`;
    return { code: 'unknown-connection-key', message, fix: 'Set its spec.writeConnectionSecretToRef.' };
  }
  if (connectionKeys === undefined || connectionKeys.includes(key)) return undefined;
  return {
    code: 'unknown-connection-key',
    message: `${type.kind} publishes no connection key ${JSON.stringify(key)}.${didYouMean(key, connectionKeys)}`,
    expected: `one of ${connectionKeys.join(', ')}`,
    fix: "Correct the key, or declare the kind's connectionKeys in the Platform's kinds.",
  };
}

function misplaced(read: Read, site: ExpressionSite, certain: Certainty, analysis: Analysis): FindingText | undefined {
  const isSensitive = !certain.isOnlyTested && analysis.isSensitive(read);
  if (isSensitive && !(site.resource && isSecret(site.resource) && site.path[0] === 'data')) {
    return {
      code: 'secret-leak',
      message: 'A secret value would be written where everyone who can read the object sees it.',
      fix:
        site.resource?.readiness === 'remote'
          ? 'Under a Remote even a Secret is readable in its Object. Have the target fetch it from a secret store.'
          : "Put it into a Secret's stringData or into setConnection, and refer to that Secret.",
    };
  }
  if (site.decides !== 'existence' || !readsStatus(read)) return undefined;
  // Crossplane keeps the name of a resource that exists.
  if (analysis.variant.isPlain && site.path[1] === 'name' && awaitedResource(read.source) === undefined)
    return undefined;
  return {
    code: 'status-decides-existence',
    message:
      'Status decides here what exists, what it is called or whether it is kept. If it changed even briefly, a live resource would be deleted.',
    found: `a read of ${formatPath(read.path)}`,
    fix: 'Decide from the spec or the environment. To order resources, read the status in a field or use dependsOn.',
  };
}

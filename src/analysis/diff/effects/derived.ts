import { casesOf, type Case, type CaseSet } from '../../../apiserver/cases/index.js';
import type { Finding } from '../../../core/findings/finding.js';
import { variantName } from '../../../core/manifests/index.js';
import { CHANNEL_LABEL, STABLE_CHANNEL } from '../../../core/model/conventions.js';
import { mapOf } from '../../../core/model/json.js';
import type { Composition, Manifest, Xrd } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { withCrossplaneField } from '../../../simulator/reconcile/crossplane-fields.js';
import { compositeOfClaim } from '../../../simulator/reconcile/request.js';
import { readsClaim } from '../../shared/claims.js';
import type { Sides } from '../sides.js';
import type { RequestPair } from './requests.js';

type Channel = string | undefined;
type LiveCase = Pick<Case, 'label' | 'request' | 'isExtra'>;

/** The cases that `verify` derives: live on each variant of the base, and new on each variant that the head adds. */
export function derivePairs(base: LoadedPlatform, head: LoadedPlatform): { pairs: RequestPair[]; findings: Finding[] } {
  const findings: Finding[] = [];
  const namesake = ({ compositions }: LoadedPlatform, { metadata }: Composition): Composition | undefined =>
    compositions.find((other) => other.metadata.name === metadata.name);

  const pairsOf = (xrd: Xrd, compositions: readonly Composition[], isLive: boolean): RequestPair[] => {
    if (compositions.length === 0) return [];
    const { cases, coverage } = derivedCases(xrd);
    findings.push(...coverageWarning(xrd.spec.names.kind, cases.length, coverage === 'pairwise'));
    return compositions
      .flatMap((it) => livePairs(xrd, { base: it, head: namesake(head, it) ?? it }, cases))
      .map((pair) => (isLive ? pair : { ...pair, base: undefined }));
  };

  const live = base.xrds.flatMap((xrd) => pairsOf(xrd, base.compositionsOf(xrd), true));
  const added = head.xrds.flatMap((xrd) =>
    pairsOf(
      xrd,
      head.compositionsOf(xrd).filter((composition) => !namesake(base, composition)),
      false,
    ),
  );
  return { pairs: [...live, ...added], findings };
}

/** The cases as live requests of one variant. */
export function livePairs(
  xrd: Xrd,
  { base, head }: Sides<Composition>,
  cases: readonly LiveCase[],
): (RequestPair & Sides<Manifest>)[] {
  const moves = channelMoves(base, head);
  const all = readsClaim(xrd, [base, head]) ? [...cases, ...cases.map((it) => claimed(xrd, it))] : cases;
  return moves.flatMap(([from, to]) =>
    all.map(({ label, request, isExtra }) => ({
      name: [`variant=${variantName(base)}`, moves.length > 1 ? `channel=${to}` : [], label].flat().join(', '),
      derived: true,
      extra: isExtra,
      base: bind(xrd, request, base, from),
      head: bind(xrd, request, base, to),
    })),
  );
}

/** The same case, as Crossplane makes it of a claim. */
function claimed(xrd: Xrd, { label, request }: LiveCase): LiveCase {
  const metadata = { ...mapOf(request.metadata), namespace: 'team' };
  const claim = { ...request, kind: xrd.spec.claimNames?.kind ?? '', metadata };
  return { label: `${label}, as a claim`, request: compositeOfClaim(xrd, claim), isExtra: true };
}

const CASES = new WeakMap<Xrd, CaseSet>();

export function derivedCases(xrd: Xrd): CaseSet {
  const cases = CASES.get(xrd) ?? casesOf(xrd);
  CASES.set(xrd, cases);
  return cases;
}

/** The channels of a request before and after. During a rollout some stay behind, and some join the new channel. */
function channelMoves(base: Composition, head: Composition): [Channel, Channel][] {
  const [from, to] = [base, head].map(({ metadata }) => metadata.labels?.[CHANNEL_LABEL]);
  if (from === to) return [[from, to]];
  if (from === undefined || to === undefined) return [[undefined, undefined]];
  return [
    [from, from],
    [to === STABLE_CHANNEL ? to : from, to],
  ];
}

function bind(xrd: Xrd, request: Manifest, { metadata }: Composition, channel: Channel): Manifest {
  const bound = withCrossplaneField(xrd, request, 'compositionRef', { name: metadata.name });
  if (channel === undefined) return bound;
  return withCrossplaneField(xrd, bound, 'compositionRevisionSelector', { matchLabels: { [CHANNEL_LABEL]: channel } });
}

function coverageWarning(kind: string, cases: number, pairwise: boolean): Finding[] {
  if (cases > 0 && !pairwise) return [];
  const message =
    cases === 0
      ? `No valid ${kind} could be derived, so its Compositions are not compared.`
      : `${kind} has too many combinations to try them all, so its derived requests cover each pair of values.`;
  return [{ code: 'partial-coverage', severity: 'warning', message, fix: 'Give the real requests with --requests.' }];
}

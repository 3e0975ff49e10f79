import { afterAll, beforeAll, expect, test } from 'vitest';
import { type JsonObject, jsonEqual, valueAt } from '../../../../src/core/model/json.js';
import type { Crd } from '../../../../src/core/model/objects.js';
import {
  admit,
  type AdmitOptions,
  claimCrdFromXrd,
  crdFromXrd,
  type KindSchema,
  kindSchemasOf,
} from '../../../../src/apiserver/schema/index.js';
import { BUILT_IN_CASES } from '../../../apiserver/schema/built-in-cases.js';
import { caseObject, CASES, CASES_CRD } from '../../../apiserver/schema/cases.js';
import { ERRING_RULES, FALSE_RULES, RULES_CRD, RULES_OBJECT, rulesIn } from '../../../apiserver/schema/cel-cases.js';
import { METADATA_CASES } from '../../../apiserver/schema/metadata-cases.js';
import { type Answer, type ApiServer, crdsFor, providerCrds, startApiServer } from '../../support/index.js';
import { isForeign, providerExamples, xrds } from './corpus.js';
import { Mutator } from './mutations.js';
import { SCALE, SEED } from '../../../support/random.js';

const ROUNDS = 10 * SCALE;

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([CASES_CRD]);
});
afterAll(() => server.stop());

/** An object without what the server stamps on it. */
function authored({ metadata, ...rest }: any) {
  const { name, labels, annotations, finalizers } = metadata ?? {};
  return JSON.parse(JSON.stringify({ ...rest, metadata: { name, labels, annotations, finalizers } }));
}

/** Sends objects to both, and keeps every case in which they differ. */
class Comparison {
  readonly differences: string[] = [];
  readonly tally = { accepted: 0, refused: 0, updates: 0 };

  async write(kind: KindSchema, object: JsonObject, options: AdmitOptions, dryRun = true): Promise<Answer> {
    const verb = options.apply ? 'apply' : options.old ? 'update' : 'create';
    const resourceVersion = verb === 'update' ? valueAt(options.old, ['metadata', 'resourceVersion']) : undefined;
    const sent = { ...object, metadata: { ...(object.metadata as JsonObject), resourceVersion } };
    const answer = await server[verb](sent, { dryRun, subresource: options.subresource });
    const ours = admit(kind, object, options);
    this.tally[answer.ok ? 'accepted' : 'refused']++;
    if (options.old) this.tally.updates++;
    const agrees = answer.ok
      ? ours.problems.length === 0 && jsonEqual(authored(ours.object), authored(answer.body))
      : ours.problems.length > 0;
    if (!agrees) {
      const verdicts = {
        server: answer.message || authored(answer.body),
        ours: ours.problems[0] ?? authored(ours.object),
      };
      this.differences.push(JSON.stringify({ verb, object, old: options.old && authored(options.old), ...verdicts }));
    }
    return answer;
  }

  /** The object, mutations of it as new objects, and then mutations of it as updates and as status updates. */
  async explore(kind: KindSchema, object: JsonObject, mutator: Mutator): Promise<void> {
    let base = object;
    let isValid = (await this.write(kind, base, { apply: false })).ok;
    for (let round = 0; round < ROUNDS; round++) {
      const mutant = mutator.mutate(base, kind.schema);
      const { ok } = await this.write(kind, mutant, { apply: round % 2 === 0 });
      if (ok && admit(kind, mutant, { apply: true }).problems.length === 0) [base, isValid] = [mutant, true];
    }
    const stored = isValid && (await this.write(kind, base, { apply: true }, false));
    if (!stored || !stored.ok) return;
    for (let round = 0; round < ROUNDS; round++) {
      await this.write(kind, mutator.mutate(base, kind.schema), {
        apply: round % 2 === 0,
        old: stored.body,
        lastApplied: base,
      });
    }
    const status = kind.statusSubresource && kind.schema.properties?.status;
    if (status)
      await this.write(kind, { ...base, status: mutator.sample(status) }, { old: stored.body, subresource: 'status' });
  }

  expectAgreement(what: string): void {
    console.error(`${what}: ${JSON.stringify(this.tally)}`);
    expect(this.differences).toEqual([]);
    for (const amount of Object.values(this.tally)) expect(amount).toBeGreaterThan(0);
  }
}

/** A few kinds at a time, each with its own seed, so that the order of the answers changes nothing. */
async function exploreAll(starts: [KindSchema, JsonObject | undefined][], what: string): Promise<void> {
  const comparison = new Comparison();
  const queue = starts.entries();
  const work = async () => {
    for (const [at, [kind, example]] of queue) {
      const mutator = new Mutator(SEED * 1_000_003 + at * 7919);
      const identity = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name: `o${at}` } };
      const samples = Array.from({ length: example ? 0 : 30 }, () => ({
        ...identity,
        spec: mutator.sample(kind.schema.properties?.spec ?? {}),
      }));
      const start = example ?? samples.find((sample) => admit(kind, sample).problems.length === 0) ?? samples[0];
      const metadata = { ...(start?.metadata as JsonObject), name: `o${at}`, namespace: 'default' };
      await comparison.explore(kind, { ...start, metadata }, mutator);
    }
  };
  await Promise.all([work(), work(), work()]);
  comparison.expectAgreement(what);
}

const storedVersion = (crd: Crd) =>
  kindSchemasOf(crd).filter(({ apiVersion }) =>
    apiVersion.endsWith(`/${crd.spec.versions.find(({ storage }) => storage)?.name}`),
  );

test('the table of single fields states what the server does', async () => {
  const comparison = new Comparison();
  const [kind] = kindSchemasOf(CASES_CRD) as [KindSchema];
  for (const [at, subject] of CASES.entries()) {
    for (const [number, { value, old, apply }] of subject.trials.entries()) {
      const name = `case-${at}-${number}`;
      const before = { ...caseObject(subject, old, name), ...(!apply && { apiVersion: 'test.example.org/loose' }) };
      if (old !== undefined) expect((await server.apply(before)).message).toBe('');
      const stored = old === undefined ? undefined : (await server.get(caseObject(subject, old, name))).body;
      await comparison.write(kind, caseObject(subject, value, name), { apply, old: stored, lastApplied: before });
    }
  }
  for (const [metadata] of METADATA_CASES) {
    const object = { apiVersion: kind.apiVersion, kind: kind.kind, metadata: { name: 'a', ...metadata } };
    for (const apply of [false, true]) await comparison.write(kind, object, { apply });
  }
  comparison.expectAgreement('Single fields');
});

test('the table of built-in kinds states what the server does', async () => {
  for (const [object, code] of BUILT_IN_CASES) {
    expect((await server.apply(object, { dryRun: true })).ok, JSON.stringify(object)).toBe(code === undefined);
  }
});

test('the table of CEL rules states what the server does', async () => {
  await server.installCrds([RULES_CRD]);
  const { body } = await server.create(RULES_OBJECT, { dryRun: true });
  const messages: string[] = body.details.causes.map((cause: any) => cause.message);
  const erring = messages.filter((message) => / rule: </.test(message));
  expect(rulesIn(messages.filter((message) => !erring.includes(message)).join())).toEqual(FALSE_RULES);
  expect(rulesIn(erring.join())).toEqual(ERRING_RULES);
});

test('provider objects and their mutations get the same verdict and the same defaults', async () => {
  const examples = providerExamples();
  const crds = examples.length > 0 ? crdsFor(examples) : providerCrds(({ spec }) => spec.group.endsWith('.upbound.io'));
  await server.installCrds(crds);
  const kinds = crds.flatMap(kindSchemasOf);
  const known = examples.flatMap((example): [KindSchema, JsonObject][] => {
    const kind = kinds.find(({ apiVersion, kind }) => apiVersion === example.apiVersion && kind === example.kind);
    return kind ? [[kind, example]] : [];
  });
  const comparison = new Comparison();
  for (const [kind, example] of known) {
    const metadata = { ...(example.metadata as JsonObject), namespace: 'default' };
    await comparison.write(kind, { ...example, metadata }, { apply: true });
  }
  expect(comparison.differences).toEqual([]);
  // The fullest example of each kind is mutated.
  const fullest = known.toSorted(([, a], [, b]) => JSON.stringify(a).length - JSON.stringify(b).length);
  const starts =
    known.length > 0
      ? [...new Map(fullest)]
      : crds.flatMap(storedVersion).map((kind): [KindSchema, undefined] => [kind, undefined]);
  await exploreAll(starts, `Mutations of ${known.length} provider examples, ${starts.length} kinds`);
});

test('requests and their mutations get the same verdict and the same defaults', async () => {
  const crds: Crd[] = [];
  for (const crd of xrds().flatMap((xrd) => [crdFromXrd(xrd), claimCrdFromXrd(xrd) ?? []].flat())) {
    const { ok, message } = await server.create(crd, { dryRun: true });
    if (ok) crds.push(crd);
    // Nothing checks an XRD's schema on the way into a cluster, and a few published ones are not valid.
    else if (isForeign(crd)) console.error(`Left out: ${message.slice(0, 250)}`);
    else throw new Error(message);
  }
  await server.installCrds(crds);
  // Our own products are explored from more than one start.
  const kinds = crds
    .flatMap(storedVersion)
    .flatMap((kind) => Array<KindSchema>(isForeign(kind.crd) ? 1 : 5).fill(kind));
  await exploreAll(
    kinds.map((kind) => [kind, undefined]),
    `Requests of ${crds.length} kinds`,
  );
});

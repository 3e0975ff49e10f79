import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { printYaml, readDist, readFiles } from '../../../src/core/manifests/index.js';
import { installedFrom, platformOf, readEnvironment } from '../../../src/simulator/platform/load.js';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch } from '../../support/files.js';
import { SCALE, SEED } from '../../support/random.js';
import { mutateObjects, mutateTemplate, pick, seeded, TEMPLATE_KINDS } from './mutations.js';
import { changesCluster, liveRequests } from './oracle.js';

type Files = Record<string, any[]>;

const dist = readDist('dist', ROOT);
const platform = platformOf(installedFrom(dist, readEnvironment(undefined, ROOT, dist)), { cwd: ROOT, crds: [] });
const score: Record<string, number> = {};

afterAll(() => console.info(`Mutations (seed ${SEED}, scale ${SCALE}):`, score));

/** A product with only this variant, and the products that it composes or reads with that variant or their default one. */
function alone(composition: any): Files {
  const template = JSON.stringify(composition.spec);
  const objects = platform.xrds.flatMap((xrd) => {
    const { defaultCompositionRef, names } = xrd.spec;
    if (names.kind === composition.spec.compositeTypeRef.kind)
      return [
        { ...xrd, spec: { ...xrd.spec, defaultCompositionRef: { name: composition.metadata.name } } },
        composition,
      ];
    const isNested =
      template.includes(`\\"${xrd.spec.group}/${xrd.spec.versions[0]!.name}\\"`) &&
      template.includes(`\\"${names.kind}\\"`);
    const wanted = [defaultCompositionRef?.name, `${composition.metadata.name.split('.')[0]}.${xrd.metadata.name}`];
    return isNested ? [xrd, ...platform.compositions.filter(({ metadata }) => wanted.includes(metadata.name))] : [];
  });
  return { 'product.yaml': objects };
}

/** Which command reports the edit, and how. */
async function verdictOn(base: Files, head: Files): Promise<string> {
  const printed = (folder: string, files: Files) =>
    Object.entries(files).map(([name, objects]) => [`${folder}/${name}`, printYaml(objects)]);
  const folder = scratch(Object.fromEntries([...printed('base', base), ...printed('head', head)]));
  const run = async (...args: string[]) =>
    JSON.parse((await airframe([...args, '--dist', join(folder, 'head'), '--format', 'json'])).stdout);
  const { effects, contract, objects, findings } = await run('diff', '--base', join(folder, 'base'));
  expect(effects, JSON.stringify(findings)).toBeDefined();
  const grades = objects.map(({ grade }: any) => grade).filter((grade: string) => grade !== 'simulated');
  if (effects.length + contract.length > 0 || grades.some((grade: string) => grade !== 'not-judged'))
    return 'shown by diff';
  if (grades.length > 0) return 'named by diff as not judged';
  const verified = await run('verify', '--no-policies');
  return verified.findings.some(({ severity }: any) => severity === 'error') ? 'found by verify' : 'survived';
}

async function expectReported(edit: string, base: Files, head: Files): Promise<void> {
  const verdict = await verdictOn(base, head);
  score[verdict] = (score[verdict] ?? 0) + 1;
  expect(verdict, edit).not.toBe('survived');
}

const rounds = (count: number) => Array.from({ length: Math.ceil(count * SCALE) }, (_, round) => round);

it.each(rounds(8).map((round) => [TEMPLATE_KINDS[round % TEMPLATE_KINDS.length]!, round] as const))(
  'reports a %s edit of a template that changes what a cluster holds (%i)',
  async (kind, round) => {
    const random = seeded(SEED * 100_003 + round);
    const composition = pick(random, platform.compositions);
    const live = liveRequests(platform, composition, random, 6);
    expect(live.filter(({ ready }) => ready)).toHaveLength(6);
    expect(changesCluster(live, platform)).toBe(false);
    for (let attempt = 0; attempt < 40; attempt++) {
      const { mutant, edit } = mutateTemplate(composition, kind, random);
      const compositions = platform.compositions.map((each) => (each === composition ? mutant : each));
      if (changesCluster(live, platform.with({ compositions })))
        return expectReported(edit, alone(composition), alone(mutant));
      score['changed nothing'] = (score['changed nothing'] ?? 0) + 1;
    }
    expect.unreachable('No edit changed anything.');
  },
);

it.each(rounds(3))('reports an edit of another object of dist/ (%i)', async (round) => {
  const all = readdirSync(join(ROOT, 'dist'))
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => [name, readFiles([join('dist', name)], ROOT).map(({ value }) => value as any)] as const);
  const files = Object.fromEntries(all.filter(([, objects]) => !objects.some(({ kind }) => kind === 'Composition')));
  const product = alone(platform.compositions.find(({ spec }) => spec.compositeTypeRef.kind === 'Cache'));
  const { mutant, edit } = mutateObjects(files, seeded(SEED * 200_003 + round));
  await expectReported(edit, { ...files, ...product }, { ...mutant, ...product });
});

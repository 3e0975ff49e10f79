import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, measureInTurn, ROOT, scratch, type Row } from './harness.js';

const CORPUS = process.env.AIRFRAME_TEST_CORPUS;
const FOLDERS = CORPUS
  ? ['aws', 'azure', 'gcp'].map((cloud) => join(CORPUS, 'crds', cloud))
  : [join(ROOT, 'imports/schemas')];

export default function importCrds(): Row[] {
  const crds = FOLDERS.flatMap((folder) => readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8')));
  // cdk8s import takes no folder, and keeps only the last file of a group, so both read one stream.
  const cwd = scratch({ 'crds.yaml': crds.join('\n---\n') });
  const options = {
    cwd,
    env: { CDK8S_CHECK_UPGRADE: 'false' },
    before: () => rmSync(join(cwd, 'imports'), { recursive: true, force: true }),
  };
  const cdk8s = join(ROOT, 'node_modules/cdk8s-cli/bin/cdk8s');
  const [ours, theirs] = measureInTurn([
    { ...options, args: [CLI, 'import', 'crds.yaml'] },
    { ...options, args: [cdk8s, 'import', 'crds.yaml', '--language', 'typescript', '--no-save'] },
  ]);
  if (readdirSync(join(cwd, 'imports')).length === 0) throw new Error('cdk8s import wrote nothing.');

  const measure = `airframe import, ${crds.length} ${CORPUS ? 'cloud CRDs' : 'CRDs of imports/schemas'}`;
  return [
    {
      measure,
      value: ours.ms,
      unit: 'ms',
      baseline: { name: 'cdk8s import', value: theirs.ms },
      target: { atMost: Math.min(theirs.ms, 5000) },
    },
    { measure: `${measure}, memory`, value: ours.mb, unit: 'MB', baseline: { name: 'cdk8s import', value: theirs.mb } },
  ];
}

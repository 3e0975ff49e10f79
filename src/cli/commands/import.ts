import { join } from 'node:path';
import type { RegisterCommand } from '../io.js';
import { collect } from '../options.js';

interface Flags {
  readonly output: string;
  readonly kinds?: string[];
  readonly package?: string[];
  readonly descriptions: boolean;
  readonly classes: boolean;
}

const EXAMPLES = `
Examples:
  airframe import xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v2.6.0 --kinds Instance,SubnetGroup
  airframe import crds/ --package xpkg.crossplane.io/crossplane-contrib/provider-family-aws:v2.6.0
  kubectl get crd certificates.cert-manager.io -o yaml | airframe import -
  airframe import`;

export const registerImport: RegisterCommand = (program, io) => {
  program
    .command('import')
    .summary('turn CRDs into typed classes and schemas')
    .description('Turn CRDs into typed classes and schemas. With no source, repeat the recorded imports.')
    .argument('[source...]', 'a file, a folder, an https URL, a Crossplane package, or - for standard input')
    .option('-o, --output <dir>', 'where classes, schemas and the record go', 'imports')
    .option('--kinds <kinds>', 'only these, separated by commas: Instance, rds/Instance or a CRD name', collect)
    .option('--package <reference>', 'the package that serves the CRDs, or its provider family (repeatable)', collect)
    .option('--no-descriptions', 'leave the descriptions out of the classes')
    .option('--no-classes', 'keep only the schemas')
    .addHelpText('after', EXAMPLES)
    .action(async (sources: string[], flags: Flags) => {
      const { importKinds } = await import('../../importer/index.js');
      const { printWarnings, startProgress } = await import('../output.js');
      const { count } = await import('../../findings/text.js');
      const progress = startProgress(io);
      const { kinds, files, findings } = await importKinds(
        {
          ...flags,
          sources,
          kinds: flags.kinds?.flatMap((list) => list.trim().split(/[\s,]+/)) ?? [],
          packages: flags.package ?? [],
          onProgress: (text) => progress.update(text),
        },
        io,
      ).finally(() => progress.done());

      printWarnings(io, findings);
      const changes = Object.entries(files).filter(([, names]) => names.length > 0);
      for (const [change, names] of changes) {
        const modules = names.filter((name) => name.endsWith('.ts'));
        for (const name of modules) io.stdout.write(`${change.padEnd(8)}${join(flags.output, name)}\n`);
      }
      const outcome = changes.map(([change, names]) => `${count(names.length, 'file')} ${change}`).join(', ');
      io.stdout.write(`Imported ${count(kinds.length, 'kind')} into ${flags.output}: ${outcome || 'no change'}.\n`);
    });
};

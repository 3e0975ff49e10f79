import { Option } from 'commander';
import { folder } from '../folder.js';
import { collect, commaList, formatOption, type Format, type RegisterCommand } from '../options.js';

interface Flags {
  readonly output: string;
  readonly kinds?: string[];
  readonly package?: string[];
  readonly remove?: string[];
  readonly descriptions: boolean;
  readonly classes: boolean;
  readonly format: Format;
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
    .option('-o, --output <dir>', 'where classes, schemas and the record go', folder, 'imports')
    .option('--kinds <kinds>', 'only these, separated by commas: Instance, rds/Instance or a CRD name', commaList)
    .option('--package <reference>', 'the package that serves the CRDs, or its provider family (repeatable)', collect)
    .option('--no-descriptions', 'leave the descriptions out of the classes')
    .option('--no-classes', 'keep only the schemas')
    .addOption(
      new Option('--remove <kinds>', 'take imported kinds out again')
        .argParser(commaList)
        .conflicts(['kinds', 'package']),
    )
    .addOption(formatOption())
    .addHelpText('after', EXAMPLES)
    .action(async (sources: string[], flags: Flags, command) => {
      const { importKinds, removeKinds } = await import('../../project/importer/index.js');
      const { describeImport, describeRemoval } = await import('../../project/importer/summary.js');
      const { startProgress } = await import('../print/output.js');
      const { printWritten } = await import('../print/written.js');
      if (flags.remove) {
        if (sources.length > 0) command.error('error: --remove takes no source; separate its kinds with commas');
        const files = removeKinds(flags.remove, flags.output, io.cwd);
        return printWritten(io, flags.format, [], { summary: describeRemoval(files, flags.output), json: files });
      }
      const progress = startProgress(io);
      const options = { ...flags, sources, kinds: flags.kinds ?? [], packages: flags.package ?? [] };
      const result = await importKinds({ ...options, onProgress: (text) => progress.update(text) }, io).finally(() =>
        progress.done(),
      );
      const json = { kinds: result.kinds, ...result.files };
      printWritten(io, flags.format, result.findings, { summary: describeImport(result, flags.output), json });
    });
};

import { Option } from 'commander';
import { IMPORTS } from '../../core/project-paths.js';
import { addCommand, nameList, outputOption, type Format, type RegisterCommand } from '../options.js';
import { printFindings, withProgress } from '../print/output.js';

interface Flags {
  readonly output: string;
  readonly kinds?: string[];
  readonly package?: string[];
  readonly remove?: string[];
  readonly descriptions: boolean;
  readonly classes: boolean;
  readonly format: Format;
}

export const registerImport: RegisterCommand = (program, io) => {
  const remove = new Option('--remove <kinds>', 'take imported kinds out again').argParser(nameList);
  addCommand(program, 'import', {
    summary: 'Turn CRDs into typed classes and schemas.',
    details: 'With no source, repeat the recorded imports.',
    examples: [
      'airframe import xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v2.6.0 --kinds Instance,SubnetGroup',
      'airframe import crds/ --package xpkg.crossplane.io/crossplane-contrib/provider-family-aws:v2.6.0',
      'kubectl get crd certificates.cert-manager.io -o yaml | airframe import -',
      'airframe import',
    ],
  })
    .argument('[source...]', 'a file, a folder, an https URL, a Crossplane package, or - for standard input')
    .addOption(outputOption('where classes, schemas and the record go').default(IMPORTS))
    .option('--kinds <kinds>', 'import only these: Instance, rds/Instance or a CRD name', nameList)
    .option('--package <references>', 'the packages that serve the CRDs, or their provider families', nameList)
    .option('--no-descriptions', 'leave the descriptions out of the classes')
    .option('--no-classes', 'keep only the schemas')
    .addOption(remove.conflicts(['kinds', 'package']))
    .action(async (sources: string[], flags: Flags, command) => {
      const { importKinds, removeKinds } = await import('../../project/importer/index.js');
      const { describeImport, describeRemoval } = await import('../../project/importer/summary.js');
      if (flags.remove) {
        if (sources.length > 0) command.error('--remove takes no source; separate its kinds with commas');
        const files = removeKinds(flags.remove, flags.output, io.cwd);
        return printFindings(io, flags.format, [], { summary: describeRemoval(files, flags.output), json: files });
      }
      const options = { ...flags, sources, kinds: flags.kinds ?? [], packages: flags.package ?? [] };
      const result = await withProgress(io, (onProgress) => importKinds({ ...options, onProgress }, io));
      const json = { kinds: result.kinds, ...result.files };
      printFindings(io, flags.format, result.findings, { summary: describeImport(result, flags.output), json });
    });
};

import type { Flags } from '../../project/init/choices.js';
import { addCommand, nameList, type RegisterCommand, type WithFormat } from '../options.js';
import { printFindings } from '../print/output.js';

export const registerInit: RegisterCommand = (program, io) => {
  addCommand(program, 'init', {
    summary: 'Start a platform repository, or add a product to one.',
    details: 'The project imports its products from cdk8s-airframe/products. No file is replaced.',
    examples: [
      'airframe init platform --clouds aws --group platform.acme.example',
      'airframe init platform --clouds gcp,azure --products bucket,cache',
      'airframe init . --add --products cache',
    ],
  })
    .argument('<dir>', 'the folder of the repository')
    .option('--clouds <clouds>', 'any of aws, azure and gcp; the first is the default variant (default: all)', nameList)
    .option('--products <products>', 'the products, such as bucket,cache (default: database)', nameList)
    .option('--group <group>', 'the API group of the requests (default: platform.example.org)')
    .option('--add', 'add the products to the cdk8s project in the folder, with its clouds and group')
    .option('--copy', 'copy the source of the products, to own it (default: only with --add, where there are copies)')
    .option('--no-copy', 'import the products, also into a project that holds copies')
    .option(
      '--from <source>',
      'the tarball, checkout or Git URL of Airframe to depend on (default: where this command came from)',
    )
    .action(async (folder: string, { format, ...flags }: WithFormat<Flags>, command) => {
      if (folder.trim() === '') command.error('the folder has no name; write . for this one');
      const { init } = await import('../../project/init/init.js');
      const { findings, summary, added } = await init(folder, flags, io.cwd);
      printFindings(io, format, findings, { summary, json: { added, summary } });
    });
};

import type { Flags } from '../../project/init/choices.js';
import { commaList, type RegisterCommand } from '../options.js';

const EXAMPLES = `
Examples:
  airframe init platform --clouds aws --group platform.acme.example
  airframe init platform --clouds gcp,azure --products bucket,cache
  airframe init . --add --products cache`;

export const registerInit: RegisterCommand = (program, io) => {
  program
    .command('init')
    .summary('start a platform repository, or add a product to one')
    .description("Start a platform repository from Airframe's products, for you to change. It replaces no file.")
    .argument('<dir>', 'the folder of the repository')
    .option('--clouds <clouds>', 'of aws, azure and gcp; the first is the default variant (default: all)', commaList)
    .option('--products <products>', 'such as bucket,cache (default: database)', commaList)
    .option('--group <group>', 'the API group of the requests (default: platform.example.org)')
    .option('--add', 'add the products to the cdk8s project in the folder, with its clouds and group')
    .option(
      '--from <source>',
      'the tarball, checkout or Git URL of Airframe to depend on (default: where this one came from)',
    )
    .addHelpText('after', EXAMPLES)
    .action(async (folder: string, flags: Flags, command) => {
      if (folder.trim() === '') command.error('error: the folder has no name; write . for this one');
      const [{ init }, { printWarnings }, { printable }] = await Promise.all([
        import('../../project/init/init.js'),
        import('../print/output.js'),
        import('../../core/findings/text.js'),
      ]);
      const { findings, summary } = await init(folder, flags, io.cwd);
      printWarnings(io, findings);
      io.stdout.write(`${printable(summary)}\n`);
    });
};

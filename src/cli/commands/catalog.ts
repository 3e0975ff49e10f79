import { folder } from '../folder.js';
import {
  crdsOption,
  distOption,
  environmentOption,
  formatOption,
  type Format,
  type RegisterCommand,
} from '../options.js';

interface Options {
  readonly output: string;
  readonly check?: boolean;
  readonly dist: string;
  readonly crds: string[];
  readonly environment?: string;
  readonly format: Format;
}

export const registerCatalog: RegisterCommand = (program, io) => {
  program
    .command('catalog')
    .description("write the consumers' menu: a page and a JSON Schema for each product")
    .requiredOption('--output <dir>', 'the folder to write', folder)
    .option('--check', 'write nothing, and fail if the folder is out of date')
    .addOption(distOption())
    .addOption(crdsOption())
    .addOption(environmentOption())
    .addOption(formatOption())
    .addHelpText('after', '\nExample:\n  airframe catalog --output docs/catalog')
    .action(async (options: Options) => {
      const [{ writeCatalog }, { printFindings }, { count }] = await Promise.all([
        import('../../analysis/catalog/index.js'),
        import('../print/output.js'),
        import('../../core/findings/text.js'),
      ]);
      const { findings, ...json } = writeCatalog({ ...options, cwd: io.cwd });
      const touched = json.added.length + json.changed.length + json.removed.length;
      const files = `${count(touched, 'file')} ${options.check ? 'out of date' : 'changed'}`;
      const summary = `${options.output}: ${count(json.products, 'product')}, ${touched === 0 ? 'up to date' : files}.`;
      printFindings(io, options.format, findings, { summary, json });
    });
};

import { Option } from 'commander';
import type { CatalogOptions } from '../../analysis/catalog/index.js';
import { count } from '../../core/findings/text.js';
import { addCommand, crdsOption, distOption, environmentOption, outputOption } from '../options.js';
import type { RegisterCommand, WithFormat } from '../options.js';
import { printFindings } from '../print/output.js';

export const registerCatalog: RegisterCommand = (program, io) => {
  addCommand(program, 'catalog', {
    summary: 'Write a reference page and a JSON Schema for each product.',
    failsIf: 'with --check, the folder is out of date',
    examples: ['airframe catalog --output docs/catalog', 'airframe catalog --output docs/catalog --backstage github'],
  })
    .addOption(outputOption('the folder to write').makeOptionMandatory())
    .option('--check', 'write nothing, and fail if the folder is out of date')
    .addOption(
      new Option('--backstage <host>', 'also write Backstage templates that open pull requests there').choices([
        'github',
        'gitlab',
      ]),
    )
    .addOption(distOption())
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .action(async (options: WithFormat<CatalogOptions>) => {
      const { writeCatalog } = await import('../../analysis/catalog/index.js');
      const { findings, ...json } = writeCatalog({ ...options, cwd: io.cwd });
      const touched = json.added.length + json.changed.length + json.removed.length;
      const files = `${count(touched, 'file')} ${options.check ? 'out of date' : 'changed'}`;
      const summary = `${options.output}: ${count(json.products, 'product')}, ${touched === 0 ? 'up to date' : files}.`;
      printFindings(io, options.format, findings, { summary, json });
    });
};

import { count } from '../../core/findings/text.js';
import type { PackageOptions } from '../../project/package/index.js';
import { addCommand, crdsOption, distOption, nameList, type RegisterCommand, type WithFormat } from '../options.js';
import { printFindings } from '../print/output.js';

export const registerPackage: RegisterCommand = (program, io) => {
  addCommand(program, 'package', {
    summary: 'Build a Crossplane Configuration package from the XRDs and Compositions.',
    details: 'Its dependencies on providers and functions are derived. The same input gives the same bytes.',
    failsIf: 'the package would not work, as when a provider or a function is unknown',
    examples: [
      'airframe package --output platform.xpkg',
      'airframe package --output platform.xpkg --push ghcr.io/acme/platform:v1.0.0',
    ],
  })
    .requiredOption('-o, --output <file>', 'the package file to write')
    .option('--push <reference>', 'also upload it, as REGISTRY/REPOSITORY:TAG, with the login of `docker login`')
    .option('--name <name>', "the name in the package's metadata (default: the API group of the products)")
    .option('--dependency <name=reference>', 'the package of an API group or a function, or "none"', nameList)
    .addOption(distOption())
    .addOption(crdsOption(io))
    .action(async (options: WithFormat<PackageOptions>) => {
      const { writePackage } = await import('../../project/package/index.js');
      const { findings, ...json } = await writePackage(options, io);
      const held = `${count(json.xrds, 'XRD')} and ${count(json.compositions, 'Composition')}`;
      const renamed = Object.entries(json.functions).filter(([before, after]) => before !== after);
      const summary = [
        ...json.dependencies.map((it) => `depends on ${it.package} ${it.version}`),
        ...renamed.map(([before, after]) => `calls ${before} by the name that Crossplane gives it: ${after}`),
        `${options.output}: ${held}, ${json.digest}`,
        ...(json.pushed === undefined ? [] : [`Pushed ${json.pushed}`]),
      ];
      printFindings(io, options.format, findings, { summary: summary.join('\n'), json });
    });
};

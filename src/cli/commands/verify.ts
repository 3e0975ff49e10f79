import { InvalidArgumentError } from 'commander';
import type { VerifyArguments } from '../../analysis/verify/index.js';
import {
  collect,
  crdsOption,
  distOption,
  environmentOption,
  formatOption,
  type Format,
  type RegisterCommand,
} from '../options.js';

const HELP = `
Cases come from each contract. Each runs on each variant through its life: creation, late and lost status values,
failing resources, and every allowed update. Nothing reaches a cluster or a cloud.
Exit 0: no errors. 1: errors. 2: wrong usage, or input that cannot be read.

Examples:
  airframe verify
  airframe verify --product database --variant gcp
  airframe verify --dist compositions --crds crds --format github`;

export const registerVerify: RegisterCommand = (program, io) => {
  program
    .command('verify')
    .description("Check every class, variant and lifecycle step against the providers' CRDs and your policies.")
    .option('--product <product>', 'check only this product; can be repeated', collect)
    .option('--variant <variant>', 'check only this variant; can be repeated', collect)
    .option(
      '--policies <path>',
      'a file of policies, or a folder with policies.ts files; can be repeated (default: products)',
      (path: string, earlier: string[] | false | undefined) => collect(path, earlier || []),
    )
    .option('--no-policies', 'check no policies')
    .option(
      '--max-cases <count>',
      'the most combinations per product, past which pairs are checked (default: 128)',
      positive,
    )
    .option('--thorough', 'try each fault on each resource by itself in every case, not only in the leading ones')
    .addOption(distOption())
    .addOption(crdsOption())
    .addOption(environmentOption())
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(async ({ format, ...given }: VerifyArguments & { readonly format: Format }) => {
      const { runVerify } = await import('../../analysis/verify/index.js');
      const { startProgress } = await import('../print/output.js');
      const { printVerification } = await import('../print/verify.js');
      const assignment = { given, cwd: io.cwd };
      const progress = startProgress(io);
      const result = await runVerify(assignment, (text) => progress.update(text)).finally(() => progress.done());
      printVerification(io, format, assignment, result);
    });
};

function positive(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 999999.');
  return Number(text);
}

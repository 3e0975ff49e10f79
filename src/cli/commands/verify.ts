import { InvalidArgumentError } from 'commander';
import type { VerifyArguments } from '../../analysis/verify/load.js';
import {
  addCommand,
  crdsOption,
  distOption,
  environmentOption,
  functionOption,
  nameList,
  pathList,
} from '../options.js';
import type { RegisterCommand, WithFormat } from '../options.js';
import { withProgress } from '../print/output.js';

export const registerVerify: RegisterCommand = (program, io) => {
  addCommand(program, 'verify', {
    summary: "Check every variant against the providers' CRDs and your policies.",
    details:
      'Requests are derived from each contract, and each is simulated on each variant: creation, late and lost ' +
      'status values, failing resources, and every allowed update. Nothing reaches a cluster or a cloud.',
    failsIf: 'a check found an error',
    examples: [
      'airframe verify',
      'airframe verify --product database,cache --variant gcp',
      'airframe verify --dist compositions --crds crds --format github',
    ],
  })
    .option('--product <products>', 'check only these products', nameList)
    .option('--variant <variants>', 'check only these variants', nameList)
    .option('--policies <paths>', 'policy files, or folders with policies.ts files (default: products)', pathList(io))
    .option('--no-policies', 'check no policies')
    .option('--max-cases <count>', 'past this many combinations in a product, check pairs (default: 128)', positive)
    .option('--thorough', 'try each fault on each resource by itself in every case, not only in the first ones')
    .addOption(distOption())
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .addOption(functionOption())
    .action(async ({ format, ...given }: WithFormat<VerifyArguments>) => {
      const { runVerify } = await import('../../analysis/verify/index.js');
      const { printVerification } = await import('../print/verify.js');
      const assignment = { given, cwd: io.cwd };
      const result = await withProgress(io, (onProgress) => runVerify(assignment, onProgress));
      const { loadOrigins } = await import('../../project/synth/origins-file.js');
      const { findingsWithLines } = await import('../print/lines.js');
      const findings = findingsWithLines(result.findings, loadOrigins(given.dist, io.cwd));
      printVerification(io, format, assignment, { ...result, findings });
    });
};

function positive(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1 to 999999.');
  return Number(text);
}

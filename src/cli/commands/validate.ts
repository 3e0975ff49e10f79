import { addCommand, crdsOption, distOption, environmentOption } from '../options.js';
import type { RegisterCommand, WithFormat } from '../options.js';
import { printFindings, printWarnings, withProgress } from '../print/output.js';

export const registerValidate: RegisterCommand = (program, io) => {
  addCommand(program, 'validate', {
    summary: 'Check that the API server would accept these requests.',
    details: 'Documents of other kinds are counted and skipped, unless --crds defines them.',
    failsIf: 'a request is invalid, or there is none',
    examples: [
      'airframe validate examples/requests',
      'kustomize build overlays/production | airframe validate - --format github',
    ],
  })
    .argument('<path...>', 'YAML or JSON files, folders of them, or - for standard input')
    .addOption(distOption())
    .addOption(crdsOption(io))
    // It has no effect, and is accepted so that a script can give all commands the same flags.
    .addOption(environmentOption().hideHelp())
    .action(async (paths: string[], { dist, crds, format }: WithFormat<{ dist: string; crds: string[] }>) => {
      const { summarize, validate } = await import('../../analysis/validate/index.js');
      const options = { cwd: io.cwd, stdin: io.stdin, dist, crds };
      const report = await withProgress(io, (onProgress) => validate(paths, { ...options, onProgress }));
      printWarnings(io, report.unreadable);
      const findings = format === 'text' ? report.findings : [...report.unreadable, ...report.findings];
      printFindings(io, format, findings, { summary: summarize(report), json: report.counts });
      if (report.unreadable.length > 0) io.exitCode = 2;
    });
};

import {
  crdsOption,
  distOption,
  environmentOption,
  formatOption,
  type Format,
  type RegisterCommand,
} from '../options.js';

interface Options {
  readonly dist: string;
  readonly crds: string[];
  readonly environment?: string;
  readonly variant?: string;
  readonly observed?: string;
  readonly steps?: boolean;
  readonly includeRequest?: boolean;
  readonly includeStatus?: boolean;
  readonly format: Format;
}

const HELP = `
Without --observed, simulated providers report placeholder values until nothing changes.
Exit 0: the output is stable. 1: the request is invalid or its Composition fails. 2: input that cannot be read.

Examples:
  airframe render examples/requests/database.yaml --variant gcp
  airframe render examples/requests/database.yaml --steps
  airframe render examples/requests/database.yaml --observed live.yaml --include-request`;

export const registerRender: RegisterCommand = (program, io) => {
  program
    .command('render')
    .description('Show the resources that a request becomes, and why.')
    .argument('<request>', 'a YAML or JSON file with one request, or - for standard input')
    .option('--variant <variant>', "a variant, or a Composition's name or label value (default: as Crossplane selects)")
    .option('--observed <file>', 'run one reconcile, with these resources as what exists')
    .option('--steps', 'tell each reconcile, and why each resource appears or waits')
    .option('--include-request', 'print the request first, with its status and conditions')
    .option('--include-status', "print each resource as it is observed, with its status and its provider's Secret")
    .addOption(distOption())
    .addOption(crdsOption())
    .addOption(environmentOption())
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(async (file: string, options: Options) => {
      const { formatStory } = await import('../print/render.js');
      const { render } = await import('../../analysis/render/index.js');
      const { hasErrors } = await import('../../core/findings/finding.js');
      const { count } = await import('../../core/findings/text.js');
      const { printYaml } = await import('../../core/manifests/index.js');
      const { printFindings, printWarnings } = await import('../print/output.js');
      const { title, findings, ...result } = await render(file, { ...options, cwd: io.cwd, stdin: io.stdin });
      if (options.format === 'json') return printFindings(io, 'json', findings, { json: result });
      if (options.format === 'github') {
        return printFindings(io, 'github', findings, {
          summary: `${title}: ${count(result.resources.length, 'resource')}.`,
        });
      }
      const manifests = options.includeRequest ? [result.request, ...result.resources] : result.resources;
      io.stdout.write(result.steps ? formatStory(title, result.steps) : printYaml(manifests));
      printWarnings(io, findings);
      if (hasErrors(findings)) io.exitCode = 1;
    });
};

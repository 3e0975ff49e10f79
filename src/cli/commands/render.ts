import type { RenderOptions } from '../../analysis/render/index.js';
import { hasErrors } from '../../core/findings/finding.js';
import { count } from '../../core/findings/text.js';
import { addCommand, crdsOption, distOption, environmentOption, functionOption } from '../options.js';
import type { Format, RegisterCommand, WithFormat } from '../options.js';
import { printFindings, printWarnings } from '../print/output.js';

type Options = WithFormat<RenderOptions & { readonly includeRequest?: boolean }, Format | 'mermaid'>;

export const registerRender: RegisterCommand = (program, io) => {
  addCommand(program, 'render', {
    summary: 'Show the resources that a request becomes, and why.',
    details: 'Without --observed, simulated providers report placeholder values until nothing changes.',
    failsIf: 'the request is invalid, or its Composition fails',
    examples: [
      'airframe render examples/requests/database.yaml --variant gcp',
      'airframe render examples/requests/database.yaml --steps',
      'airframe render examples/requests/database.yaml --observed live.yaml --include-request',
      'airframe render examples/requests/database.yaml --format mermaid',
    ],
    formats: ['mermaid'],
  })
    .argument('<request>', 'a YAML or JSON file with one request, or - for standard input')
    .option('--variant <variant>', "a variant, or a Composition's name or label value (default: as Crossplane selects)")
    .option('--observed <file>', 'run one reconcile, with these resources as what exists')
    .option('--steps', 'show each reconcile, and why each resource appears or waits')
    .option('--include-request', 'print the request first, with its status and conditions')
    .option('--include-status', "print each resource as it is observed, with its status and its provider's Secret")
    .addOption(distOption())
    .addOption(crdsOption(io))
    .addOption(environmentOption())
    .addOption(functionOption())
    .action(async (file: string, options: Options, command) => {
      const { format } = options;
      if (
        format === 'mermaid' &&
        (options.observed ?? options.steps ?? options.includeRequest ?? options.includeStatus)
      ) {
        command.error(
          '--format mermaid cannot be used with --observed, --steps, --include-request or --include-status',
        );
      }
      const { formatStory } = await import('../print/render.js');
      const { render } = await import('../../analysis/render/index.js');
      const { printYaml } = await import('../../core/manifests/index.js');
      const settings = { ...options, cwd: io.cwd, stdin: io.stdin, graph: format === 'mermaid' };
      const { title, findings, graph, ...json } = await render(file, settings);
      const summary = `${title}: ${count(json.resources.length, 'resource')}.`;
      if (format === 'json' || format === 'github') return printFindings(io, format, findings, { summary, json });
      const manifests = options.includeRequest ? [json.request, ...json.resources] : json.resources;
      if (graph) io.stdout.write(`${(await import('../../analysis/catalog/graph.js')).requestFlowchart(graph)}\n`);
      else io.stdout.write(json.steps ? formatStory(title, json.steps) : printYaml(manifests));
      printWarnings(io, findings);
      if (hasErrors(findings)) io.exitCode = 1;
    });
};

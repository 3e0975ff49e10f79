import { Option } from 'commander';
import type { ExplainOptions } from '../../analysis/explain/index.js';
import { addCommand, pathList, type RegisterCommand, type WithFormat } from '../options.js';
import { colorsFor, printFindings } from '../print/output.js';

export const registerExplain: RegisterCommand = (program, io) => {
  addCommand(program, 'explain', {
    summary: 'Say why a live request is not Ready, and what to do.',
    details: 'It reads the cluster with kubectl, or a dump of it, and changes nothing.',
    failsIf: 'the request is not Ready',
    examples: [
      'airframe explain database/places -n maps',
      'airframe explain database/places -n maps --context production --format json',
      'airframe explain database/places --from dump.yaml',
    ],
  })
    .argument('<kind/name>', 'the request, composite resource or claim')
    .option('-n, --namespace <name>', "its namespace (default: the context's, or any in a dump)")
    .addOption(
      new Option('--from <paths>', 'read the output of kubectl get -o yaml, or - for standard input')
        .argParser(pathList(io))
        .conflicts(['context', 'kubeconfig']),
    )
    .option('--context <name>', 'the context of the kubeconfig (default: the current one)')
    .option('--kubeconfig <file>', 'the kubeconfig (default: as kubectl finds it)')
    .action(async (target: string, options: WithFormat<Omit<ExplainOptions, 'cwd' | 'env' | 'stdin'>>) => {
      const { explain } = await import('../../analysis/explain/index.js');
      const { formatExplanation } = await import('../print/explain.js');
      const explanation = await explain(target, { ...options, cwd: io.cwd, env: io.env, stdin: io.stdin });
      const { ready, summary, causes, omissions, tree } = explanation;
      if (options.format === 'text') io.stdout.write(formatExplanation(explanation, colorsFor(io)));
      else printFindings(io, options.format, [...causes, ...omissions], { summary, json: { ready, summary, tree } });
      if (!ready) io.exitCode = 1;
    });
};

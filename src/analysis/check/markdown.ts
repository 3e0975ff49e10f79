import { formatFinding } from '../../core/findings/text.js';
import { escape, fitMarkdown, markdownBlocks, markdownFoot, type Block } from '../diff/format/markdown.js';
import type { CheckReport, Step } from './report.js';
import { describeWaived } from '../verify/waived.js';

/** GitHub drops the summary of a step that is larger than 1 MiB. */
export const SUMMARY_BYTES = 1_000_000;

export function passes({ steps }: CheckReport): boolean {
  return steps.every(({ status }) => status === 'passed' || status === 'skipped');
}

/** The report for a pull request's comment, or with a larger `budget` for the summary of a run. Errors come first. */
export function formatCheckMarkdown(report: CheckReport, budget?: number): string {
  const { steps, diff } = report;
  const rows = steps.map(({ name, status, summary }) => `| ${name} | ${status} | ${escape(summary)} |\n`);
  const head = `## airframe check: ${passes(report) ? 'nothing blocks' : 'blocked'}\n\n| Step | Result | Summary |\n| --- | --- | --- |\n${rows.join('')}`;
  const listed = (severity: string, title: string): Block[] =>
    steps
      .filter(({ name }) => name !== 'diff' || !diff)
      .flatMap(({ name, findings }: Step) =>
        findings
          .filter((finding) => finding.severity === severity)
          .map((finding) => ({ section: `${title} of ${name}`, text: `- ${escape(formatFinding(finding))}\n` })),
      );
  const blocks = [
    ...listed('error', 'Errors'),
    ...(diff ? markdownBlocks(diff, !passes(report)) : []),
    ...listed('warning', 'Warnings'),
    ...report.waived.map((it) => ({ section: 'Waived findings', text: `- ${escape(describeWaived(it))}\n` })),
  ];
  return fitMarkdown({ head, blocks, foot: diff ? markdownFoot(diff) : '' }, budget);
}

import { readsIn, type Node } from '../../expr/nodes.js';
import type { Finding } from '../../../core/findings/finding.js';
import { formatPath } from '../../../core/model/json.js';
import { canBePending, type Analysis } from '../analysis.js';
import type { VariantModel } from '../model.js';
import { errorAt, placeOf } from '../sites.js';
import { branchesOf } from './fields.js';

const FULL_SHA = /^[0-9a-f]{40}$/;
const PINNING_PATTERN = /^\^\[(0-9a-f|a-f0-9|\\da-f|a-f\\d)\]\{40\}\$$/;

/**
 * Checks that each OpenTofu module is pinned to a commit. The provider downloads it on every reconcile, so it would
 * apply whatever a branch or a tag moves to.
 */
export function checkCommits(variant: VariantModel, analysis: Analysis): Finding[] {
  return variant.resources.flatMap((resource) => {
    const { commit } = resource;
    if (commit === undefined) return [];
    const doubts = analysis.describe(commit).optional ? ['a value that can be absent'] : doubtsIn(commit, analysis);
    return doubts.map((found) =>
      errorAt(placeOf(variant, resource, 'commit'), {
        code: 'unpinned-source',
        message:
          'A module must be pinned to a full commit SHA: a branch or a tag moves, and a short SHA cannot be fetched.',
        found,
        expected: '40 lower-case hexadecimal digits',
        fix: `Pass the output of git rev-parse, or a field of the contract or the environment with .regex(${String(FULL_SHA)}).`,
      }),
    );
  });
}

function doubtsIn(node: Node, analysis: Analysis): string[] {
  const branches = branchesOf(node);
  if (branches) return branches.flatMap((branch) => (branch.op === 'absent' ? [] : doubtsIn(branch, analysis)));
  // Nothing validates a status against its schema.
  const schema = canBePending(node) ? undefined : analysis.describe(node).schema;
  if (PINNING_PATTERN.test(schema?.pattern ?? '')) return [];
  const values = schema?.enum?.filter((value) => typeof value !== 'string' || !FULL_SHA.test(value));
  const [source] = readsIn(node);
  return (
    values?.map((value) => JSON.stringify(value)) ?? [
      `${source ? formatPath(source.path) : 'computed text'}, which has no pattern that allows only a SHA`,
    ]
  );
}

import { readsIn, type NodeOf } from '../../expr/nodes.js';
import { formatPath, type FieldPath } from '../../../core/model/json.js';
import { describePath } from '../schema-paths.js';
import type { ExpressionSite } from '../sites.js';
import { requireCase } from './choices.js';
import { access, invoke, present, quote } from './code.js';
import type { TemplateContext } from './context.js';
import { expectShape } from './shapes.js';
import type { Writer } from './writer.js';

/** The paths that a variant reads, sorted, by `''` for the request and by name for each environment. */
export function inputsOf(sites: readonly ExpressionSite[]): Map<string, FieldPath[]> {
  const inputs = new Map<string, Map<string, FieldPath>>();
  const reads: NodeOf<'read'>[] = [];
  for (const { node } of sites) readsIn(node, reads);
  for (const { source, path } of reads) {
    if (source.from !== 'request' && source.from !== 'environment') continue;
    const name = source.from === 'request' ? '' : source.name;
    inputs.set(name, (inputs.get(name) ?? new Map<string, FieldPath>()).set(formatPath(path), path));
  }
  const sorted = <T>(map: Map<string, T>): [string, T][] => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(sorted(inputs).map(([name, paths]) => [name, sorted(paths).map(([, path]) => path)]));
}

/** Binds the request and the environments, and fails on doubtful input: that changes nothing in the cluster. */
export function writeInputs(inputs: ReadonlyMap<string, FieldPath[]>, writer: Writer, context: TemplateContext): void {
  const { variant } = context.analysis;
  for (const [name, paths] of inputs) {
    if (name === '') {
      // The API server guarantees these, but not for a request that was stored before the field was required.
      for (const [root, ...path] of paths) {
        const { schema, optional } = describePath(variant.contract.specSchema, path);
        if (root !== 'spec' || path.length === 0 || optional) continue;
        const [value, label] = [access('$spec', path, true), formatPath(['spec', ...path])];
        const failure = `fail ${quote(`The request has no ${label}.`)}`;
        if (writer.isTerse) writer.assert(present(value), failure);
        else writer.branch(invoke('eq', value, 'nil'))[0].action(failure);
        const classes = schema?.enum?.filter((each) => typeof each === 'string') ?? [];
        if (classes.length > 0) requireCase(value, classes, label, writer, writer.isTerse);
      }
      continue;
    }
    writer.comment('An EnvironmentConfig');
    const found = access('(or $.requiredResources dict)', [name, 'items', 0, 'resource'], true);
    const environment = writer.declare(found, context.variables.fresh(name));
    writer
      .branch(invoke('not', environment))[0]
      .action(`fail ${quote(`The EnvironmentConfig ${name} does not exist.`)}`);
    writer.assign(environment, `${environment}.data`);
    context.bound.set(`environment:${name}`, environment);
    for (const path of paths) {
      const { schema, optional } = describePath(variant.environments.get(name), path);
      const label = `EnvironmentConfig ${name}: ${formatPath(['data', ...path])}`;
      writer.named([name], () => expectShape(access(environment, path, true), { schema, optional }, label, writer));
    }
  }
}

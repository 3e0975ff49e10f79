import { ABSENT, readsIn, type NodeOf } from '../../expr/nodes.js';
import { EMPTY, entryAt } from '../../expr/objects.js';
import { CONNECTION_KEY } from '../../../core/model/conventions.js';
import type { FieldPath } from '../../../core/model/json.js';
import { Analysis, canBePending } from '../analysis.js';
import { usedBy } from '../edges.js';
import { itemLoops } from '../loops.js';
import { isNamespaced, publishesDetails, type ResourceModel, type VariantModel } from '../model.js';
import { sitesOf } from '../sites.js';
import { quote } from './code.js';
import { writeConnectionDetails } from './connection-details.js';
import { functionDefinitions } from './definitions.js';
import { writeInputs } from './inputs.js';
import { EMIT, OMIT_ABSENT, REPORT, usageTemplate, type UsageScope } from './output.js';
import { EARLIER_READINESS, PLAIN_OBSERVE, PLAIN_OMIT_ABSENT, plainEmit, plainReport } from './plain.js';
import { printStatements } from './print.js';
import { OBSERVE, READINESS } from './readiness.js';
import { finishReferences, REFERENCES, startReferences } from './references.js';
import { writeResources } from './resources.js';
import type { TemplateContext } from './context.js';
import { REQUIRE_TEXT } from './shapes.js';
import { printStructure, printValue } from './values.js';
import { VariableNames, Writer, type Statement } from './writer.js';

const SHARED_PART = '\n{{- /* The rest is the same in every Composition */}}';

/** Prints a variant's template: its own logic first, for the reviewer, and then the definitions that all share. */
export function printTemplate(
  variant: VariantModel,
  inputs: ReadonlyMap<string, FieldPath[]>,
  checked: Analysis,
): string {
  const statements: Statement[] = [];
  const variables = new VariableNames();
  const writer = new Writer(statements, variables, variant.isPlain);
  const analysis = new Analysis(variant, checked);
  const expressions = sitesOf(variant).map(({ node }) => node);
  const context: TemplateContext = {
    analysis,
    variables,
    bound: new Map(),
    printValue,
    identified: identifiedIn(variant),
    self: '$xr',
    owner: 'status',
  };
  const hasUsages = variant.resources.some((resource) => usedBy(resource, analysis).length > 0);

  writer.declare('$.observed.composite.resource', '$xr');
  writer.declare('$xr.spec', '$spec');
  writer.declare('(dict).absent', '$absent');
  writer.declare('(list nil "")', '$blank');
  writer.declare('list', '$plan');
  writer.declare('list', '$waitsFor');
  const id = `(printf "%s/%s/%s" ${quote(`${variant.contract.group}/${variant.contract.kind}`)} (or $xr.metadata.namespace "") $xr.metadata.name)`;
  const progress = '"observed" (or $.observed.resources dict) "keys" dict "waiting" list "failing" list';
  writer.declare(`(dict "name" $xr.metadata.name "id" ${id}\n  ${progress})`, '$request');
  if (variant.isPlain) writer.action(`$_ := set $request "ready" ${EARLIER_READINESS}`);
  const hasReferences = variant.resources.some(({ reference }) => reference);
  if (hasReferences) startReferences(writer);
  writeInputs(inputs, writer, context);
  const details = publishesDetails(variant) ? variant.resources.find(({ id }) => id === CONNECTION_KEY) : undefined;
  const composed = variant.resources.filter((resource) => resource !== details);
  writeResources(composed, expressions, writer, context);

  writer.comment('The status of the request');
  writer.assign('$waitsFor', 'list');
  printStructure(variant.status ?? EMPTY, writer, context, '$status');
  if (details) writeConnectionDetails(details.body, writer, context);

  writer.comment('The output: JSON objects and nothing else');
  writer.loop('$step', '$plan').action('template "emit" $step');
  if (hasUsages) {
    writer
      .loop('$step', '$plan')
      .loop('$used', '$step.uses')
      .action('template "usage" dict "by" $step.self "of" $used');
  }
  if (hasReferences) finishReferences(writer);
  writer.action('template "report" dict "xr" $xr "request" $request "status" $status "waitsFor" $waitsFor');

  const rules = new Set(composed.map(({ readiness }) => readiness));
  if (hasUsages || hasReferences) rules.add('ready-condition');
  const hasLoops = composed.some(({ enclosures }) => itemLoops(enclosures).length > 0);
  const own = printStatements(statements);
  const definitions = variant.isPlain
    ? [PLAIN_OBSERVE, own.includes('template "omitAbsent"') ? PLAIN_OMIT_ABSENT : '', plainEmit(hasLoops)]
    : [OBSERVE, ...[...rules].sort().map((rule) => READINESS[rule]), OMIT_ABSENT, EMIT];
  const report = variant.isPlain ? plainReport(composed.some(canBeWithheld)) : REPORT;
  if (variant.environments.size > 0) definitions.push(REQUIRE_TEXT);
  definitions.push(...functionDefinitions(expressions));
  if (hasReferences) definitions.push(REFERENCES);
  if (hasUsages) definitions.push(usageTemplate(usageScope(variant, analysis)));
  // The last action trims the newline after it, which YAML needs to write the template as a plain block.
  return [own, SHARED_PART, ...new Set(definitions), report.replace(/ }}$/, ' -}}'), '\n'].join('');
}

function canBeWithheld({ createWhen, dependsOn, body }: ResourceModel): boolean {
  return createWhen !== undefined || dependsOn.length > 0 || canBePending(body, true);
}

function usageScope(variant: VariantModel, analysis: Analysis): UsageScope {
  if (isNamespaced(variant)) return 'namespaced';
  const users = variant.resources.filter((resource) => usedBy(resource, analysis).length > 0);
  return variant.isPlain && !users.some(({ body }) => entryAt(body, ['metadata', 'namespace'])) ? 'cluster' : 'either';
}

function identifiedIn(variant: VariantModel): Set<string> {
  const reads: NodeOf<'read'>[] = [];
  for (const { body, name } of variant.resources) readsIn(name ?? ABSENT, readsIn(body, reads));
  const identified = new Set<string>();
  for (const { source, path } of reads)
    if (source.from === 'identity' && path[0] === 'id') identified.add(source.resource);
  return identified;
}

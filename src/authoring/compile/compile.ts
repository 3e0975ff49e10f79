import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { USAGE_API_VERSION } from '../../core/model/crossplane.js';
import { remembered } from '../../core/run-memory.js';
import type { CompiledVariant, ComposedKind } from './compiled-product.js';
import { Analysis } from './analysis.js';
import { checkArns } from './checks/arns.js';
import { checkCommits } from './checks/commits.js';
import { checkConnectionIsSet, checkStatusIsSet } from './checks/coverage.js';
import { checkCloudNames, checkPassedAnnotations } from './checks/cloud-names.js';
import { checkStatusIsReadDirectly } from './checks/hidden-status.js';
import { checkSpecIsRead } from './checks/unread.js';
import { checkFields } from './checks/fields.js';
import { checkKeys, checkResourceNames, checkRetention, checkScopes } from './checks/identity.js';
import { checkLoopsAreInReach } from './checks/loops.js';
import { checkNulls } from './checks/nulls.js';
import { checkOperands } from './checks/operands.js';
import { checkCycles, checkDependencies } from './checks/order.js';
import { checkReads } from './checks/reads.js';
import { checkSecretUses } from './checks/secrets.js';
import { checkWaitsEnd } from './checks/waits.js';
import { checkExemptions, checkStatedPolicies } from './checks/stated-policies.js';
import { toComposition, type CompositionIdentity } from './composition.js';
import { usedBy } from './edges.js';
import { isNamespaced, type VariantModel } from './model.js';
import { withConnectionSecret } from './passes/connection.js';
import { withoutEmptyMaps } from './passes/empty-maps.js';
import { withHeldFields } from './passes/held-fields.js';
import { withMetadataText, withReadinessAnnotations } from './passes/metadata.js';
import { withReferenceNames } from './passes/references.js';
import { withRetention } from './passes/retention.js';
import { withoutStringData } from './passes/secret-data.js';
import { checkReferences, requiredKindsOf, withoutReferences } from './references.js';
import { errorAt, sitesOf, type ExpressionSite } from './sites.js';
import { inputsOf } from './template/inputs.js';
import { printTemplate } from './template/template.js';
import { variantKey } from './variant-key.js';
import { checkManagedResources } from './checks/managed.js';
import { waiverAnnotation, type Waiver } from '../../core/findings/waivers.js';

/** etcd takes 1.5 MiB, and holds the template escaped and beside its metadata. */
const MAX_TEMPLATE_BYTES = 1024 * 1024;

export interface Compilation {
  /** Undefined when there are errors. */
  readonly variant?: CompiledVariant;
  readonly findings: readonly Finding[];
}

/** What the watch keeps of a variant. It holds no object of the app's, and none that the app is given. */
interface Outcome {
  readonly findings: readonly Finding[];
  readonly printed?: {
    readonly template: string;
    readonly environments: readonly string[];
    readonly kinds: readonly ComposedKind[];
  };
}

export function compileVariant(
  written: VariantModel,
  identity: CompositionIdentity,
  waivers: readonly Waiver[] = [],
): Compilation {
  const whole = withoutStringData(withConnectionSecret(withReferenceNames(written)));
  const complete = withMetadataText(written.isPlain ? whole : withReadinessAnnotations(whole));
  const { findings, printed } = remembered(
    () => variantKey(written, waivers),
    () => checkAndPrint(written, complete, waivers),
  );
  if (!printed) return { findings };
  const composition = toComposition(complete, identity, printed.template, printed.environments);
  const waived = waiverAnnotation(waivers);
  if (waived) composition.metadata.annotations = { ...composition.metadata.annotations, ...waived };
  const needs = {
    requiredKinds: requiredKindsOf(complete),
    functions: complete.steps.flatMap((step) => step.package ?? []),
  };
  return { variant: { name: identity.variant, composition, kinds: printed.kinds, ...needs }, findings };
}

function checkAndPrint(written: VariantModel, complete: VariantModel, waivers: readonly Waiver[]): Outcome {
  const analysis = new Analysis(complete);
  const sites = sitesOf(complete);
  const findings = [
    ...check(complete, sites, analysis),
    ...checkManagedResources(withConnectionSecret(withoutReferences(written)), waivers),
  ];
  if (hasErrors(findings)) return { findings };

  const inputs = inputsOf(sites);
  const held = withRetention(withHeldFields(complete));
  const template = printTemplate(written.isPlain ? held : withoutEmptyMaps(held, analysis), inputs, analysis);
  if (template.length > MAX_TEMPLATE_BYTES) {
    const message = `The template has ${template.length} bytes, and a Composition holds about ${MAX_TEMPLATE_BYTES}.`;
    const fix = 'Repeat resources with Each, or split the product.';
    return {
      findings: [...findings, errorAt({ where: [written.path] }, { code: 'template-too-large', message, fix })],
    };
  }
  const environments = [...inputs.keys()].filter((name) => name !== '');
  return { findings, printed: { template, environments, kinds: kindsOf(complete, analysis) } };
}

function check(variant: VariantModel, sites: readonly ExpressionSite[], analysis: Analysis): Finding[] {
  const composed = withoutReferences(variant);
  const findings = [
    ...checkKeys(variant),
    ...checkResourceNames(composed),
    ...checkCloudNames(composed, analysis),
    ...checkPassedAnnotations(composed, analysis),
    ...checkScopes(composed),
    ...checkRetention(composed),
    ...checkStatedPolicies(composed),
    ...checkExemptions(composed),
    ...checkReferences(variant, analysis),
    ...checkLoopsAreInReach(variant, sites),
    ...checkReads(sites, analysis),
    ...checkSecretUses(sites, analysis),
    ...checkWaitsEnd(sites, analysis),
    ...checkStatusIsReadDirectly(sites, analysis),
    ...checkOperands(variant, sites, analysis),
    ...checkNulls(sites, analysis),
    ...checkFields(composed, analysis),
    ...checkArns(composed, analysis),
    ...checkCommits(variant, analysis),
    ...checkCycles(variant, analysis),
    ...checkDependencies(variant, analysis),
    ...checkSpecIsRead(variant, sites),
    ...checkStatusIsSet(variant),
    ...checkConnectionIsSet(variant, analysis),
  ];
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()];
}

function kindsOf(variant: VariantModel, analysis: Analysis): ComposedKind[] {
  const kinds = withoutReferences(variant).resources.map(({ type }): ComposedKind => {
    const { apiVersion, kind, plural } = type;
    return { apiVersion, kind, plural, ...(type.package !== undefined && { package: type.package }) };
  });
  if (variant.resources.some((resource) => resource.reference?.protect || usedBy(resource, analysis).length > 0)) {
    kinds.push({ apiVersion: USAGE_API_VERSION, kind: 'Usage', plural: 'usages' });
    if (!isNamespaced(variant))
      kinds.push({ apiVersion: USAGE_API_VERSION, kind: 'ClusterUsage', plural: 'clusterusages' });
  }
  return [...new Map(kinds.map((each) => [`${each.apiVersion}/${each.kind}`, each])).values()];
}

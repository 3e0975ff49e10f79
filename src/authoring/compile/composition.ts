import {
  CHANNEL_LABEL,
  ENVIRONMENTS_ANNOTATION,
  HARMLESS_STEPS_ANNOTATION,
  KIND_FACTS_ANNOTATION,
  VARIANT_LABEL,
} from '../../core/model/conventions.js';
import { ENVIRONMENT_CONFIG, GO_TEMPLATING } from '../../core/model/crossplane.js';
import { groupOf, type Composition, type PipelineStep } from '../../core/model/objects.js';
import { REFERENCES_ANNOTATION } from '../../core/model/references.js';
import type { StepModel, VariantModel } from './model.js';
import { declaredReferences } from './references.js';

/** The name of the step that runs a variant's template. */
export const OWN_STEP = 'compose';

export interface CompositionIdentity {
  readonly name: string;
  readonly variant: string;
  readonly channel: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
  readonly connectionSecretNamespace?: string;
}

export function toComposition(
  variant: VariantModel,
  identity: CompositionIdentity,
  template: string,
  environments: readonly string[],
): Composition {
  const { group, version, kind } = variant.contract;
  const facts = variant.declaredKinds.filter((declared) =>
    variant.resources.some(({ type }) => type.kind === declared.kind && groupOf(type.apiVersion) === declared.group),
  );
  const schemas = Object.fromEntries(environments.map((name) => [name, variant.environments.get(name)]));
  const references = declaredReferences(variant);
  const harmless = variant.steps.filter((step) => step.harmless).map(({ name }) => name);
  const annotations = {
    ...identity.annotations,
    ...(references.length > 0 && { [REFERENCES_ANNOTATION]: JSON.stringify(references) }),
    ...(harmless.length > 0 && { [HARMLESS_STEPS_ANNOTATION]: harmless.join(',') }),
    ...(environments.length > 0 && { [ENVIRONMENTS_ANNOTATION]: JSON.stringify(schemas) }),
    ...(facts.length > 0 && { [KIND_FACTS_ANNOTATION]: JSON.stringify(facts) }),
  };
  const requiredResources = environments.map((name) => ({ requirementName: name, ...ENVIRONMENT_CONFIG, name }));
  const own: PipelineStep = {
    step: OWN_STEP,
    functionRef: { name: GO_TEMPLATING.functionName },
    ...(environments.length > 0 && { requirements: { requiredResources } }),
    input: {
      apiVersion: GO_TEMPLATING.inputApiVersion,
      kind: 'GoTemplate',
      source: 'Inline',
      // An operator can make missingkey=error the function's default, and the template reads absent keys.
      options: ['missingkey=default'],
      inline: { template },
    },
  };
  return {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: {
      name: identity.name,
      labels: { ...identity.labels, [VARIANT_LABEL]: identity.variant, [CHANNEL_LABEL]: identity.channel },
      ...(Object.keys(annotations).length > 0 && { annotations }),
    },
    spec: {
      compositeTypeRef: { apiVersion: `${group}/${version}`, kind },
      ...(identity.connectionSecretNamespace !== undefined && {
        writeConnectionSecretsToNamespace: identity.connectionSecretNamespace,
      }),
      mode: 'Pipeline',
      pipeline: [
        ...stepsAt('before', variant),
        ...(hasOnlyOtherSteps(variant) ? [] : [own]),
        ...stepsAt('after', variant),
      ],
    },
  };
}

function hasOnlyOtherSteps({ isPlain, steps, resources, status }: VariantModel): boolean {
  const setsStatus =
    status !== undefined && (status.op !== 'object' || status.entries.some(([, it]) => it.op !== 'absent'));
  return isPlain === true && steps.length > 0 && resources.length === 0 && !setsStatus;
}

function stepsAt(position: StepModel['position'], { steps }: VariantModel): PipelineStep[] {
  return steps
    .filter((step) => step.position === position)
    .map(({ name, functionName, settings }) => ({ step: name, functionRef: { name: functionName }, ...settings }));
}

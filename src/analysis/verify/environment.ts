import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { jsonAnnotation } from '../../core/kinds/declared.js';
import { ENVIRONMENTS_ANNOTATION } from '../../core/model/conventions.js';
import { ENVIRONMENT_CONFIG } from '../../core/model/crossplane.js';
import { nameOf, type Composition, type Manifest } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { checkValue, problemToFinding } from '../../apiserver/schema/index.js';
import { mapOf } from '../../core/model/json.js';
import { DEFAULT_ENVIRONMENT } from '../../core/project-paths.js';

/** Reports each EnvironmentConfig that a Composition requires and that is missing, or not of the declared shape. */
export function checkEnvironment(composition: Composition, environment: readonly Manifest[]): Finding[] {
  const schemas = mapOf(jsonAnnotation(composition, ENVIRONMENTS_ANNOTATION, { '*': {} }));
  const required = (composition.spec.pipeline ?? [])
    .flatMap((step) => step.requirements?.requiredResources ?? [])
    .flatMap(({ kind, name }) => (kind === ENVIRONMENT_CONFIG.kind && name ? [name] : []));
  const configs = environment.filter(({ kind }) => kind === ENVIRONMENT_CONFIG.kind);
  return [...new Set([...Object.keys(schemas), ...required])].flatMap((name): Finding[] => {
    const where = [`${ENVIRONMENT_CONFIG.kind} ${name}`];
    const config = configs.find((object) => nameOf(object) === name);
    const schema = Object.hasOwn(schemas, name) ? (schemas[name] as OpenApiSchema) : undefined;
    if (!config) {
      const message = `A Composition requires this, but the environment lacks it.${didYouMean(name, configs.map(nameOf))}`;
      const fix = `Add it to ${DEFAULT_ENVIRONMENT}, or name another file with --environment.`;
      // A hand-written template may well do without it.
      return [{ code: 'environment-missing', severity: schema ? 'error' : 'warning', where, message, fix }];
    }
    return checkValue(schema ?? { 'x-kubernetes-preserve-unknown-fields': true }, config.data ?? {}).flatMap(
      (problem) => {
        // Other readers may have their own keys in it.
        const isExtra = problem.code === 'unknown-field';
        if (isExtra && problem.suggestion === undefined) return [];
        const context = { code: 'environment-invalid', severity: isExtra ? 'warning' : 'error', where } as const;
        return [problemToFinding({ ...problem, path: ['data', ...problem.path] }, context)];
      },
    );
  });
}

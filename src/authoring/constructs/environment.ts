import type { z } from 'zod';
import { toStructuralSchema } from '../contract/structural.js';
import { FindingsError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { requireDnsLabel } from './argument-checks.js';
import { valuesOf } from '../../core/model/schema-paths.js';

/**
 * Describes the `data` of an EnvironmentConfig: the values that differ between clusters, such as the region.
 * @example const { region } = variant.environment(new Environment('aws', z.object({ region: z.string() })));
 */
export class Environment<Schema extends z.ZodObject> {
  /** @internal */
  readonly _structure: OpenApiSchema;

  constructor(
    readonly name: string,
    readonly schema: Schema,
  ) {
    const where = [`environment ${name}`];
    requireDnsLabel("An Environment's name", name, where);
    this._structure = withoutDefaults(schema, where, 'data', {
      message: 'Nothing applies a default to an EnvironmentConfig.',
      fix: 'Use .optional(), and coalesce in the variant.',
    });
  }
}

/** The schema of data that no API server fills in. A default in it is reported with the text of `refusal`. */
export function withoutDefaults(
  source: z.ZodObject,
  where: readonly string[],
  root: string,
  refusal: Pick<Finding, 'message' | 'fix'>,
): OpenApiSchema {
  const { schema, findings } = toStructuralSchema(source, { where, field: root });
  for (const field of defaultsIn(schema, root)) {
    findings.push({ code: 'unenforceable', severity: 'error', where, field, ...refusal });
  }
  if (hasErrors(findings)) throw new FindingsError(findings);
  return schema;
}

function defaultsIn(schema: OpenApiSchema | undefined, field: string): string[] {
  if (schema === undefined) return [];
  const inner = [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => defaultsIn(child, `${field}.${key}`)),
    ...defaultsIn(schema.items ?? valuesOf(schema), `${field}[*]`),
  ];
  return schema.default === undefined || inner.length > 0 ? inner : [field];
}

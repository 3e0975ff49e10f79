import type { z } from 'zod';
import { toStructuralSchema } from '../contract/structural.js';
import { FindingsError } from '../findings/errors.js';
import { hasErrors, type Finding } from '../findings/finding.js';
import type { OpenApiSchema } from '../model/openapi.js';
import { valuesOf } from '../compile/schema-paths.js';
import { requireDnsLabel } from './brands.js';

/** The values that differ by cluster, such as region and network: the `data` of the EnvironmentConfig of this name. */
export class Environment<Schema extends z.ZodObject> {
  /** @internal */
  readonly _structure: OpenApiSchema;

  constructor(
    readonly name: string,
    readonly schema: Schema,
  ) {
    const where = [`environment ${name}`];
    requireDnsLabel("An Environment's name", name, where);
    const converted = toStructuralSchema(schema, { where, field: 'data' });
    const findings = [...converted.findings, ...defaultsIn(converted.schema, 'data', where)];
    if (hasErrors(findings)) throw new FindingsError(findings);
    this._structure = converted.schema;
  }
}

function defaultsIn(schema: OpenApiSchema | undefined, field: string, where: readonly string[]): Finding[] {
  if (schema === undefined) return [];
  const inner = [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => defaultsIn(child, `${field}.${key}`, where)),
    ...defaultsIn(schema.items ?? valuesOf(schema), `${field}[*]`, where),
  ];
  if (schema.default === undefined || inner.length > 0) return inner;
  const message = 'Nothing applies a default to an EnvironmentConfig.';
  return [
    {
      code: 'unenforceable',
      severity: 'error',
      where,
      field,
      message,
      fix: 'Use .optional(), and coalesce in the variant.',
    },
  ];
}

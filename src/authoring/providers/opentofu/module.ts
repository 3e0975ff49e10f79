import type { z } from 'zod';
import { withoutDefaults } from '../../constructs/environment.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { checkDirectory, checkRepository } from './source.js';
import { refusal } from '../../../core/findings/errors.js';

export interface TofuModuleProps<
  Variables extends z.ZodObject,
  Outputs extends z.ZodObject,
  SensitiveVariable extends string,
  SensitiveOutput extends string,
> {
  /** The Git URL, without a ref and without `//subdirectory`. */
  readonly repository: string;
  /** @default the root of the repository */
  readonly directory?: string;
  /** Everyone who can read the Workspace sees their values. An absent one takes the module's own default. */
  readonly variables: Variables;
  /** The outputs that the module does not declare sensitive. */
  readonly outputs: Outputs;
  /**
   * Variables that are passed by reference to a Secret.
   * @default none
   */
  readonly sensitiveVariables?: readonly SensitiveVariable[];
  /**
   * Outputs that the module marks sensitive. They go only to a Secret.
   * @default none
   */
  readonly sensitiveOutputs?: readonly SensitiveOutput[];
}

const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

/**
 * Describes where an existing OpenTofu module is, and its variables and outputs. A `TofuWorkspace` runs it.
 * @example
 * const [variables, outputs] = [z.object({ zones: z.int() }), z.object({ vpc_id: z.string() })];
 * new TofuModule({ repository: 'https://git.example.org/modules.git', directory: 'network', variables, outputs });
 */
export class TofuModule<
  Variables extends z.ZodObject = z.ZodObject,
  Outputs extends z.ZodObject = z.ZodObject,
  const SensitiveVariable extends string = never,
  const SensitiveOutput extends string = never,
> {
  readonly repository: string;
  readonly directory: string | undefined;
  readonly variables: Variables;
  readonly outputs: Outputs;
  readonly sensitiveVariables: readonly SensitiveVariable[];
  readonly sensitiveOutputs: readonly SensitiveOutput[];
  /** @internal */
  readonly _structure: { readonly variables: OpenApiSchema; readonly outputs: OpenApiSchema };

  constructor(props: TofuModuleProps<Variables, Outputs, SensitiveVariable, SensitiveOutput>) {
    const where = [props.directory === undefined ? 'module' : `module ${props.directory}`];
    checkRepository(props.repository, where);
    if (props.directory !== undefined) checkDirectory(props.directory, where);
    this.repository = props.repository;
    this.directory = props.directory;
    this.variables = props.variables;
    this.outputs = props.outputs;
    this.sensitiveVariables = props.sensitiveVariables ?? [];
    this.sensitiveOutputs = props.sensitiveOutputs ?? [];
    this._structure = {
      variables: structureOf(this.variables, this.sensitiveVariables, 'variables', where),
      outputs: structureOf(this.outputs, this.sensitiveOutputs, 'outputs', where),
    };
  }
}

function structureOf(
  source: z.ZodObject,
  sensitive: readonly string[],
  field: string,
  where: readonly string[],
): OpenApiSchema {
  const schema = withoutDefaults(source, where, field, {
    message: `Nothing applies a default to the ${field} of a module.`,
    fix: 'Give the default to the field of the contract.',
  });
  const names = [...Object.keys(schema.properties ?? {}), ...sensitive];
  names.forEach((name, at) => {
    const isRepeated = names.indexOf(name) < at;
    if (IDENTIFIER.test(name) && !isRepeated) return;
    throw refusal(where, {
      code: isRepeated ? 'duplicate-name' : 'invalid-name',
      field,
      message: `${JSON.stringify(name)} is ${isRepeated ? 'listed twice' : 'not a name that OpenTofu allows'}.`,
      fix: isRepeated ? 'List it once: either as plain or as sensitive.' : 'Spell it as the module does.',
    });
  });
  return { properties: {}, ...schema };
}

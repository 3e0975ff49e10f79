import { isKeywordValue } from '../../apiserver/definition/keywords.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { call, data, object, type SourceCode } from '../codegen/layout.js';

/** What zod's types demand of these members of `.meta()`. */
const TYPED_METADATA = new Map([
  ['title', 'string'],
  ['description', 'string'],
  ['deprecated', 'boolean'],
]);

/** The keywords of one node that have not been put into zod's words yet. What remains goes into `.meta()`. */
export class Keywords {
  private readonly rest: Map<string, unknown>;

  constructor(readonly schema: OpenApiSchema) {
    this.rest = new Map(Object.entries(schema));
  }

  /** The keyword's value, if it is still here and well-formed. */
  peek<Name extends keyof OpenApiSchema>(name: Name): OpenApiSchema[Name] {
    const value = this.rest.get(name);
    return isKeywordValue(name, value) ? (value as OpenApiSchema[Name]) : undefined;
  }

  take<Name extends keyof OpenApiSchema>(name: Name): OpenApiSchema[Name] {
    const value = this.peek(name);
    if (value !== undefined) this.rest.delete(name);
    return value;
  }

  keep<Name extends keyof OpenApiSchema>(name: Name, value: OpenApiSchema[Name]): void {
    this.rest.set(name, value);
  }

  /** `.min(3)` for `minLength: 3`, or nothing. */
  method(name: keyof OpenApiSchema, method: string): SourceCode[] {
    const value = this.take(name);
    return value === undefined ? [] : [call(method, data(value))];
  }

  metadata(): SourceCode[] {
    const members = [...this.rest].map(([name, value]): [string, SourceCode] => {
      const fits = (TYPED_METADATA.get(name) ?? typeof value) === typeof value;
      return [name, fits ? data(value) : { kind: 'chain', head: data(value), calls: [' as never'] }];
    });
    return members.length === 0 ? [] : [call('.meta', object(members))];
  }
}

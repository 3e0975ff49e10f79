import type { Json } from '../../../core/model/json.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { placeBelow, type Descriptions } from '../descriptions.js';
import { pascalCase, type Names } from '../../codegen/names.js';
import { providerRequirements, requiredFields } from './required.js';
import { keepsUnknownFields, propertiesOf } from './shape.js';
import { docComment, propertyKey, stringLiteral } from '../../codegen/source-text.js';

export interface TypeSite {
  /** The name of an interface that is declared here. */
  readonly name: string;
  /** What the names of the interfaces below start with. @default name */
  readonly prefix?: string;
  /** Where the descriptions have it. */
  readonly place: string;
  /** Property → a sentence for its comment. */
  readonly notes?: ReadonlyMap<string, string>;
}

/** Turns schemas into type expressions, and collects the interfaces that those refer to. */
export class TypeWriter {
  readonly declarations: string[] = [];

  constructor(
    private readonly names: Names,
    private readonly descriptions: Descriptions,
  ) {}

  typeOf(schema: OpenApiSchema, site: TypeSite): string {
    const literals = literalsOf(schema.enum);
    if (literals) return literals;
    if (schema['x-kubernetes-int-or-string']) return 'number | string';
    const inside = { name: site.name, place: placeBelow(site.place) };
    switch (schema.type ?? (schema.properties && 'object')) {
      case 'string':
        return 'string';
      case 'boolean':
        return 'boolean';
      case 'integer':
      case 'number':
        return 'number';
      case 'array': {
        const item = this.typeOf(schema.items ?? {}, inside);
        return /^readonly | \| /.test(item) ? `readonly (${item})[]` : `readonly ${item}[]`;
      }
      case 'object': {
        if (Object.keys(propertiesOf(schema) ?? {}).length > 0) return this.declare(schema, site);
        const values = schema.additionalProperties;
        if (typeof values === 'object') return `Readonly<Record<string, ${this.typeOf(values, inside)}>>`;
        return `Readonly<Record<string, ${keepsUnknownFields(schema) ? 'unknown' : 'never'}>>`;
      }
      default:
        return 'unknown';
    }
  }

  /** Declares an interface for an object, ahead of those of its properties, and returns its name. */
  declare(schema: OpenApiSchema, site: TypeSite): string {
    const exported = this.names.claim(site.name);
    const local = this.names.local(exported);
    const slot = this.declarations.push('') - 1;
    const required = new Set(requiredFields(schema));
    const members = Object.entries(propertiesOf(schema) ?? {}).map(([key, child]) => {
      const place = placeBelow(site.place, key);
      const type = this.typeOf(child, {
        name: (site.prefix ?? site.name) + (pascalCase(key) || 'Field'),
        place,
        notes: key === 'forProvider' ? providerRequirements(schema) : undefined,
      });
      const comment = docComment('  ', [this.descriptions.get(place), site.notes?.get(key)], {
        default: child.default === undefined ? undefined : JSON.stringify(child.default),
      });
      const annotation = required.has(key) ? `: ${type}` : `?: ${type}${isInherited(key, place) ? ' | Function' : ''}`;
      return `${comment}  readonly ${propertyKey(key)}${annotation};\n`;
    });
    if (keepsUnknownFields(schema)) members.push('  readonly [field: string]: unknown;\n');
    const body = `interface ${local} {${members.length > 0 ? '\n' : ''}${members.join('')}}\n`;
    this.declarations[slot] =
      local === exported ? `export ${body}` : `${body}export type { ${local} as ${exported} };\n`;
    return local;
  }
}

/**
 * Whether every object literal inherits this key, such as `toString`. It does not matter in a status: nobody writes
 * one.
 */
function isInherited(key: string, place: string): boolean {
  return key !== '__proto__' && key in Object.prototype && place.split('/')[1] !== 'status';
}

function literalsOf(values: readonly Json[] | undefined): string | undefined {
  // cdk8s drops null, so it is never a value to write.
  const present = values?.filter((value) => value !== null) ?? [];
  if (present.length === 0 || present.some((value) => typeof value === 'object')) return undefined;
  const literals = present.map((value) => (typeof value === 'string' ? stringLiteral(value) : JSON.stringify(value)));
  return [...new Set(literals)].join(' | ');
}

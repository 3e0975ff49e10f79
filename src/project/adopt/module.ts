import type { KnownFault } from '../../authoring/contract/props.js';
import { isJsonObject, type Json } from '../../core/model/json.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { Declarations } from './declarations.js';
import { fieldCode } from './fields.js';
import { call, data, list, object, print, type SourceCode } from '../codegen/layout.js';
import type { Outline } from './outline.js';

/** The text of a TypeScript module that exports `contract`. */
export function printContractModule(outline: Outline, knownFaults: readonly KnownFault[]): string {
  const declarations = new Declarations();
  const members = (settings: Outline): [string, SourceCode][] =>
    Object.entries(settings).map(([key, value]) => {
      if (key === 'versions' && Array.isArray(value)) return [key, list(value.map(version))];
      if ((key !== 'spec' && key !== 'status') || !isJsonObject(value)) return [key, data(value)];
      const prefix = typeof settings.name === 'string' ? `${settings.name}-` : '';
      const names = [`${prefix}${key}`];
      const site = { names, isStatus: key === 'status', canVanish: false, declarations };
      const code = fieldCode(value as OpenApiSchema, site);
      if (prefix !== '') return [key, declarations.declare(names, code)];
      declarations.add(key, code);
      return [key, key];
    });
  const version = (entry: Json): SourceCode => (isJsonObject(entry) ? object(members(entry)) : data(entry));
  const props = members(outline);
  if (knownFaults.length > 0) props.push(['knownFaults', data(knownFaults)]);
  const start = 'export const contract = ';
  return [
    `import { ${[...declarations.uses].sort().join(', ')} } from 'cdk8s-airframe';\nimport { z } from 'zod';\n`,
    ...declarations.printed(),
    `${start}${print(call('defineContract', object(props, true)), '', start.length)};\n`,
  ].join('\n');
}

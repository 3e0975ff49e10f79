import type { Finding } from '../../core/findings/finding.js';
import type { PrinterColumn, XrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { versionLabel } from '../../apiserver/definition/xrd.js';
import type { Column, ContractProps, VersionProps } from './props.js';
import { convertRoot } from './zod/convert.js';
import { columnSchema } from '../../apiserver/definition/version.js';

export function buildVersions(props: ContractProps, findings: Finding[]): XrdVersion[] {
  const listed = (props.versions ?? []).map((entry): VersionProps =>
    typeof entry === 'string' ? { name: entry } : entry,
  );
  if (!listed.some(({ name }) => name === props.version)) listed.unshift({ name: props.version });
  const built = new Map<VersionProps, XrdVersion>();
  // The referenceable version goes first, so that a shared schema's mistakes are reported once, under the kind.
  const converted = { spec: new Map<unknown, OpenApiSchema>(), status: new Map<unknown, OpenApiSchema>() };
  const isMain = (entry: VersionProps): boolean => entry.name === props.version;
  for (const entry of listed.toSorted((left, right) => Number(isMain(right)) - Number(isMain(left)))) {
    const where = versionLabel(props.kind, { name: entry.name, referenceable: isMain(entry) });
    if (isMain(entry) && (entry.spec !== undefined || entry.status !== undefined)) {
      const message = `${entry.name} is the contract's own version, so it has the contract's spec and status.`;
      findings.push({
        code: 'invalid-version',
        severity: 'error',
        where,
        field: 'versions',
        message,
        fix: 'Remove them here.',
      });
    }
    const convert = (field: 'spec' | 'status', source: unknown): OpenApiSchema => {
      const schema =
        converted[field].get(source) ?? convertRoot(source, { where, field, isStatus: field === 'status' }, findings);
      converted[field].set(source, schema);
      return schema;
    };
    const status = entry.status === undefined ? props.status : entry.status;
    const parts = {
      spec: convert('spec', entry.spec ?? props.spec),
      ...(status && { status: convert('status', status) }),
    };
    built.set(entry, buildVersion(entry, props, parts));
  }
  return listed.flatMap((entry) => built.get(entry) ?? []);
}

function buildVersion(entry: VersionProps, props: ContractProps, parts: Record<string, OpenApiSchema>): XrdVersion {
  const { description, columns, rules, maxNameLength, subresources, root } = { ...props, ...entry };
  const { properties: others, ...keywords } = (root ?? {}) as OpenApiSchema;
  const name: OpenApiSchema = { type: 'string', maxLength: maxNameLength };
  const schema: OpenApiSchema = {
    type: 'object',
    description: description === '' ? undefined : description,
    ...keywords,
    properties: {
      ...others,
      ...(maxNameLength !== undefined && { metadata: { type: 'object', properties: { name } } }),
      ...parts,
    },
    ...(rules?.length && { 'x-kubernetes-validations': [...rules] }),
  };
  return {
    name: entry.name,
    served: entry.served ?? true,
    referenceable: entry.name === props.version,
    deprecated: typeof entry.deprecated === 'string' || entry.deprecated,
    deprecationWarning: typeof entry.deprecated === 'string' ? entry.deprecated : undefined,
    additionalPrinterColumns: columns?.length ? columns.map((column) => typedColumn(column, schema)) : undefined,
    subresources,
    schema: { openAPIV3Schema: schema },
  };
}

function typedColumn(column: Column, root: OpenApiSchema): PrinterColumn {
  const { name, type = columnType(column.jsonPath, root), ...rest } = column;
  return { name, type, ...rest };
}

function columnType(jsonPath: string, root: OpenApiSchema): string {
  const field = columnSchema(root, jsonPath);
  if (typeof field !== 'object') return 'string';
  if (field.format === 'date-time') return 'date';
  return field.type === 'integer' || field.type === 'number' || field.type === 'boolean' ? field.type : 'string';
}

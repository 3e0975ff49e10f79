import { printYaml } from '../../core/manifests/index.js';
import { readClasses } from '../../core/model/classes.js';
import { CONNECTION_KEYS_ANNOTATION, connectionSecretSuffix } from '../../core/model/conventions.js';
import { descriptionOf, fieldsOf, limitsOf, rulesOf, typeOf, type Field } from './fields.js';
import { code, fenced, page, section, table, text, value } from '../shared/markdown.js';
import type { Product } from './product.js';
import { ALLOW_DELETION_ANNOTATION, protectedWhen } from '../../core/model/protection.js';

export function indexPage(products: readonly Product[]): string {
  const rows = products.map(({ name, xrd, contract }) => [
    `[${text(xrd.spec.names.kind)}](${name}.md)`,
    text(contract.description?.split('\n\n')[0] ?? ''),
    `[JSON Schema](schemas/${name}.schema.json)`,
    `[Variants](platform/${name}.md)`,
  ]);
  return page([
    '# Catalogue',
    table(['Product', 'What it is', 'For editors and agents', 'For the platform team'], rows),
  ]);
}

/** Writes the page for those who request a product. It reads only the XRD, so it names nothing of a provider. */
export function consumerPage(product: Product): string {
  const { name, xrd, contract, kindSchema, example } = product;
  const { spec, status } = contract.properties ?? {};
  const fields = fieldsOf(spec);
  const rules = [...rulesOf(contract), ...rulesOf(spec)];
  const statusRows = fieldsOf(status).map(({ name, schema }) => [code(name), typeOf(schema), descriptionOf(schema)]);
  const claim = xrd.spec.claimNames ? ` Its claim has the kind ${code(xrd.spec.claimNames.kind)}.` : '';
  return page([
    `# ${text(kindSchema.kind)}`,
    ...(contract.description ?? '').split(/\n\s*\n/).map(text),
    `${code(kindSchema.apiVersion)}, ${kindSchema.namespaced ? 'namespaced' : 'cluster-scoped'}.${claim} ` +
      `Editors and agents can use its [JSON Schema](schemas/${name}.schema.json).`,
    ...section('## Example', example ? fenced('yaml', printYaml([example])) : ''),
    ...section('## Classes', ...fields.flatMap(classTable)),
    ...section(
      '## Fields',
      table(['Field of `spec`', 'Type', 'Default', 'Description', 'Limits'], fields.map(fieldRow)),
    ),
    ...section('## Rules', rules.map((rule) => `- ${rule}`).join('\n')),
    ...section('## Status', table(['Field of `status`', 'Type', 'Description'], statusRows)),
    ...section('## Connection', connection(product)),
    ...section('## Deletion', deletion(product)),
  ]);
}

function classTable({ name, schema }: Field): string[] {
  const rows = (readClasses(schema)?.classes ?? []).map((one) => [
    value(one.name) + (one.name === schema.default ? ' (default)' : ''),
    text(one.meaning),
  ]);
  return section(`### ${code(name)}`, table(['Class', 'What it means'], rows));
}

function fieldRow({ name, schema, required }: Field): string[] {
  const fallback = schema.default === undefined ? '' : value(schema.default);
  return [
    code(name),
    typeOf(schema),
    required ? '**required**' : fallback,
    descriptionOf(schema),
    limitsOf(schema).join(' '),
  ];
}

function connection({ xrd }: Product): string {
  const own = xrd.metadata.annotations?.[CONNECTION_KEYS_ANNOTATION]?.split(',').filter((key) => key !== '');
  const keys = own ?? xrd.spec.connectionSecretKeys ?? [];
  if (keys.length === 0) return '';
  const secret = own
    ? `The Secret \`NAME${connectionSecretSuffix(xrd.spec.names.kind.replace(/\W/g, ''))}\`, named after the request,`
    : 'The Secret that `spec.writeConnectionSecretToRef` names';
  return `${secret} has the keys ${keys.map(code).join(', ')}.`;
}

function deletion({ xrd }: Product): string {
  const conditions = protectedWhen(xrd).map(
    ({ field, values }) => `${code(field)} is ${values.map(value).join(' or ')}`,
  );
  if (conditions.length === 0) return '';
  return (
    `A request is protected while ${conditions.join(', or ')}. Where the platform enforces this, deleting it takes ` +
    `two changes: add the annotation \`${ALLOW_DELETION_ANNOTATION}: "true"\`, and once that is synced, remove the request.`
  );
}

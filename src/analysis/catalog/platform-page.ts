import { casesOf } from '../../apiserver/cases/index.js';
import type { Finding } from '../../core/findings/finding.js';
import { variantName } from '../../core/manifests/index.js';
import type { Json } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { classRows } from './class-table.js';
import { fieldsOf } from './fields.js';
import { resourceGraph } from './graph.js';
import { code, page, section, table, text, value } from '../shared/markdown.js';
import { isValid, withSpec, type Product } from './product.js';
import { simulate, type Simulated } from './simulate.js';

/** An enum with more values is taken for a list of names, such as regions, and gets no table. */
const MOST_CLASSES = 12;

/** Requests that differ in one field only. */
interface ClassRequests {
  readonly field: string;
  readonly classes: readonly { readonly value: Json; readonly request: Manifest }[];
}

export function platformPage(product: Product, platform: LoadedPlatform, warnings: Finding[]): string {
  const { name, xrd, example } = product;
  const compositions = platform.compositionsOf(xrd);
  const { cases = [] } = compositions.length > 0 ? casesOf(xrd, { version: product.version.name }) : {};
  const requests = cases.map(({ request }) => request);
  const series = requestsByClass(product, example ? [example, ...requests] : requests);
  const variants = compositions.map((composition) => {
    const run = (request: Manifest): Simulated => simulate(platform, composition, request);
    const byClass = series.map(({ classes }) => classes.map(({ request }) => run(request)));
    return { composition, byClass, all: [...requests.map(run), ...byClass.flat()] };
  });
  const classTables = series.flatMap(({ field, classes }, at) => {
    const rows = variants.flatMap(({ composition, byClass }) =>
      classRows(byClass[at] ?? []).map((row) => [text(variantName(composition)), ...row]),
    );
    return section(
      `### ${code(field)}`,
      table(['Variant', 'Key', 'Field', ...classes.map((one) => value(one.value))], rows),
    );
  });
  const legend =
    'An arrow leads to what needs the resource, and is deleted before it. A round starts once the one before has ' +
    'reported. A dashed resource exists for some requests only; a key made from a list shows a sample value.';
  return page([
    `# ${text(xrd.spec.names.kind)}: variants`,
    `For the platform team, from simulated requests. Consumers read [the product's page](../${name}.md).`,
    variants.length > 0 ? legend : 'No Composition implements it.',
    ...variants.flatMap(({ composition, all }) => variantSection(product, composition, all, warnings)),
    ...section('## What each class becomes', ...classTables),
  ]);
}

function variantSection(
  product: Product,
  composition: Composition,
  results: Simulated[],
  warnings: Finding[],
): string[] {
  const { name } = composition.metadata;
  const failures = results.flatMap(({ failure }) => failure ?? []);
  const extent = failures.length === results.length ? 'cannot be simulated' : 'fails for some requests';
  const problem = failures[0] === undefined ? '' : `This variant ${extent}: ${failures[0]}`;
  if (problem !== '') {
    const where = [`${product.name}/${variantName(composition)}`];
    warnings.push({
      code: 'not-simulated',
      severity: 'warning',
      where,
      message: problem,
      fix: 'Check that --environment has the EnvironmentConfigs that it reads, and run `airframe verify`.',
    });
  }
  return [
    `## ${text(variantName(composition))}`,
    `Composition ${code(name)}${product.xrd.spec.defaultCompositionRef?.name === name ? ', the default' : ''}.`,
    text(problem),
    ...resourceGraph(results.filter(({ failure }) => failure === undefined)),
  ];
}

/** Varies each enum field on the first request that allows most of its values: rules can tie fields together. */
function requestsByClass({ contract, kindSchema }: Product, requests: readonly Manifest[]): ClassRequests[] {
  return fieldsOf(contract.properties?.spec).flatMap(({ name, path, schema: { enum: values = [] } }) => {
    if (!path || values.length < 2 || values.length > MOST_CLASSES) return [];
    let classes: ClassRequests['classes'] = [];
    for (const base of requests) {
      const valid = values
        .map((one) => ({ value: one, request: withSpec(base, path, one) }))
        .filter(({ request }) => isValid(kindSchema, request));
      if (valid.length > classes.length) classes = valid;
      if (classes.length === values.length) break;
    }
    return [{ field: name, classes }];
  });
}

import { casesOf } from '../../apiserver/cases/index.js';
import type { Finding } from '../../core/findings/finding.js';
import { variantName } from '../../core/manifests/index.js';
import type { Json } from '../../core/model/json.js';
import type { Composition, Manifest } from '../../core/model/objects.js';
import type { LoadedPlatform } from '../../simulator/index.js';
import { differences } from './class-table.js';
import { fieldsOf } from './fields.js';
import { resourceGraph } from './graph.js';
import { code, page, section, table, text, value } from '../shared/markdown.js';
import { isValid, withSpec, type Offer } from './offer.js';
import { outcomeOf, type Outcome } from './outcome.js';

/** Beyond this a field is a list of names, such as regions, and no class. */
const MOST_CLASSES = 12;

/** Requests that differ in one field only. */
interface Series {
  readonly field: string;
  readonly classes: readonly { readonly value: Json; readonly request: Manifest }[];
}

export function platformPage(offer: Offer, platform: LoadedPlatform, warnings: Finding[]): string {
  const { name, xrd, example } = offer;
  const compositions = platform.compositionsOf(xrd);
  const { cases = [] } = compositions.length > 0 ? casesOf(xrd, { version: offer.version.name }) : {};
  const requests = cases.map(({ request }) => request);
  const series = seriesOf(offer, example ? [example, ...requests] : requests);
  const variants = compositions.map((composition) => {
    const run = (request: Manifest): Outcome => outcomeOf(platform, composition, request);
    const byClass = series.map(({ classes }) => classes.map(({ request }) => run(request)));
    return { composition, byClass, all: [...requests.map(run), ...byClass.flat()] };
  });
  const classTables = series.flatMap(({ field, classes }, at) => {
    const rows = variants.flatMap(({ composition, byClass }) =>
      differences(byClass[at] ?? []).map((row) => [text(variantName(composition)), ...row]),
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
    ...variants.flatMap(({ composition, all }) => variantSection(offer, composition, all, warnings)),
    ...section('## What each class becomes', ...classTables),
  ]);
}

function variantSection(offer: Offer, composition: Composition, outcomes: Outcome[], warnings: Finding[]): string[] {
  const { name } = composition.metadata;
  const failures = outcomes.flatMap(({ failure }) => failure ?? []);
  const extent = failures.length === outcomes.length ? 'cannot be simulated' : 'fails for some requests';
  const problem = failures[0] === undefined ? '' : `This variant ${extent}: ${failures[0]}`;
  if (problem !== '') {
    const where = [`${offer.name}/${variantName(composition)}`];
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
    `Composition ${code(name)}${offer.xrd.spec.defaultCompositionRef?.name === name ? ', the default' : ''}.`,
    text(problem),
    ...resourceGraph(outcomes.filter(({ failure }) => failure === undefined)),
  ];
}

/** Rules can tie fields together, so each field is varied on the first request that allows the most of its classes. */
function seriesOf({ contract, kindSchema }: Offer, requests: readonly Manifest[]): Series[] {
  return fieldsOf(contract.properties?.spec).flatMap(({ name, path, schema: { enum: values = [] } }) => {
    if (!path || values.length < 2 || values.length > MOST_CLASSES) return [];
    let classes: Series['classes'] = [];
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

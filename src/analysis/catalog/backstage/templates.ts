// A Backstage template for each product. It uses stock actions only, and ends in a pull request.
import { InputError } from '../../../core/findings/errors.js';
import type { Finding } from '../../../core/findings/finding.js';
import { printYaml, type Dist } from '../../../core/manifests/index.js';
import { valueAt, type JsonObject } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import { projectRefusal } from '../../clusters/projects.js';
import { GENERATED, text } from '../../shared/markdown.js';
import { jsonSchemaOf } from '../json-schema.js';
import type { Product } from '../product.js';
import { destinationsOf, type Destination } from './destinations.js';
import { formOf } from './form.js';
import { literal, skeletonOf } from './skeleton.js';
import { choiceAt, variantForm, type VariantForm } from './variants.js';

const GIT_HOSTS = {
  github: { action: 'publish:github:pull-request', link: 'remoteUrl', noun: 'pull request', input: {} },
  // With `create`, GitLab refuses to overwrite a request of the same name.
  gitlab: {
    action: 'publish:gitlab:merge-request',
    link: 'mergeRequestUrl',
    noun: 'merge request',
    input: { commitAction: 'create' },
  },
};
const SKELETON = 'request.yaml.njk';

export type GitHost = keyof typeof GIT_HOSTS;

export interface Storefront {
  readonly host: GitHost;
  readonly platform: LoadedPlatform;
  readonly dist: Dist;
  /** The path from which `dist` was read. */
  readonly folder: string;
}

/** The files below `backstage/`: a Location, and for each product its template and the skeleton of its requests. */
export function backstageFiles(
  products: readonly Product[],
  storefront: Storefront,
  warnings: Finding[],
): Map<string, string> {
  const { host, platform, dist, folder } = storefront;
  const all = destinationsOf(dist, folder, warnings);
  if (all.length === 0) {
    throw new InputError({
      code: 'no-teams',
      file: folder,
      message: ['No Argo CD Application here syncs a folder that a template could add a request to.']
        .concat(warnings.filter(({ code }) => code === 'no-template').map(({ message }) => message))
        .join(' '),
      fix: 'Give the ControlPlane a team, and run `airframe synth`.',
    });
  }
  const files = new Map<string, string>();
  const targets: string[] = [];
  for (const product of products) {
    const compositions = platform.compositionsOf(product.xrd);
    const choices = all
      .filter((destination) => admits(destination, product, compositions))
      .map((destination) => choiceAt(product, compositions, destination))
      .filter(({ allowed }) => allowed.length > 0);
    const destinations = choices.map(({ destination }) => destination);
    if (destinations.length === 0) {
      const message = "No team's Application can sync this product, so it gets no Backstage template.";
      warnings.push({ code: 'no-template', severity: 'warning', where: [product.xrd.metadata.name], message });
      continue;
    }
    const variants = variantForm(product, compositions, choices);
    files.set(`${product.name}/template.yaml`, asFile(templateOf(product, { host, destinations, variants })));
    files.set(`${product.name}/${SKELETON}`, skeletonOf(product, variants !== undefined));
    targets.push(`./${product.name}/template.yaml`);
  }
  const metadata = { name: entityName(products[0]?.xrd.spec.group ?? 'airframe') };
  return files.set(
    'catalog-info.yaml',
    asFile({ apiVersion: 'backstage.io/v1alpha1', kind: 'Location', metadata, spec: { targets } }),
  );
}

function asFile(entity: JsonObject): string {
  return `# ${GENERATED}\n${printYaml([entity])}`;
}

function admits(
  { project, namespace, notOffered }: Destination,
  { kindSchema }: Product,
  compositions: readonly Composition[],
): boolean {
  const { apiVersion, kind, namespaced } = kindSchema;
  const refusal = project && projectRefusal(project, { apiVersion, kind, metadata: { namespace } });
  const isLacking = compositions.length > 0 && compositions.every(({ metadata }) => notOffered.includes(metadata.name));
  return namespaced && refusal === undefined && !isLacking;
}

/** Backstage takes 63 characters, and no two separators in a row. */
function entityName(name: string): string {
  return name
    .replace(/[-.]{2,}/g, '-')
    .slice(0, 63)
    .replace(/[-.]$/, '');
}

interface Offer {
  readonly host: GitHost;
  readonly destinations: readonly Destination[];
  readonly variants?: VariantForm;
}

function templateOf(product: Product, offer: Offer): JsonObject {
  const { name, xrd, contract } = product;
  const { kind } = xrd.spec.names;
  const { link, noun } = GIT_HOSTS[offer.host];
  const description = text(contract.description ?? '');
  return {
    apiVersion: 'scaffolder.backstage.io/v1beta3',
    kind: 'Template',
    metadata: {
      name: entityName(`${name.split('.')[0]}.${xrd.spec.group}`),
      title: kind,
      ...(description !== '' && { description }),
      tags: ['crossplane'],
    },
    spec: {
      type: 'resource',
      parameters: pagesOf(product, offer),
      steps: stepsOf(product, offer),
      output: { links: [{ title: `Open the ${noun}`, url: `\${{ steps.publish.output.${link} }}` }] },
    },
  };
}

function pagesOf(product: Product, { destinations, variants }: Offer): JsonObject[] {
  const { xrd, contract } = product;
  const labels = destinations.map(({ label }) => label);
  const spec = contract.properties?.spec;
  const request = {
    title: 'Request',
    required: ['name', 'destination', ...(variants?.isRequired ? ['variant'] : [])],
    properties: {
      name: {
        title: 'Name',
        ...(valueAt(jsonSchemaOf(product), ['properties', 'metadata', 'properties', 'name']) as JsonObject),
      },
      destination: {
        title: 'Namespace and cluster',
        type: 'string',
        enum: labels,
        ...(labels.length === 1 && { default: labels[0] ?? '' }),
      },
      ...(variants && { variant: variants.field }),
    },
    ...(variants && variants.conditions.length > 0 && { allOf: [...variants.conditions] }),
  };
  if (!spec || Object.keys(spec.properties ?? {}).length === 0) return [request];
  const { kind } = xrd.spec.names;
  return [request, { title: kind, required: ['spec'], properties: { spec: { ...formOf(spec), title: kind } } }];
}

function stepsOf({ name: product, xrd }: Product, { host, destinations, variants }: Offer): JsonObject[] {
  const { action, noun, input } = GIT_HOSTS[host];
  // Only the label comes from the form, so no consumer can name another repository or folder.
  const chosen = (part: (destination: Destination) => string): string => {
    const [only, ...others] = new Set(destinations.map(part));
    if (only !== undefined && others.length === 0) return /[{}]|^$/.test(only) ? `\${{ ${literal(only)} }}` : only;
    const table = destinations.map((it) => `${literal(it.label)}: ${literal(part(it))}`).join(', ');
    return `\${{ ({ ${table} })[parameters.destination] }}`;
  };
  const [name, namespace] = ['${{ parameters.name }}', chosen((it) => it.namespace)];
  const title = `Request the ${xrd.spec.names.kind} ${name} in \${{ parameters.destination }}`;
  return [
    {
      id: 'write',
      name: 'Write the request',
      action: 'fetch:template:file',
      input: {
        url: `./${SKELETON}`,
        targetPath: `${chosen((it) => `${it.folder}/${it.namespace}`)}.${product}.${name}.yaml`,
        values: {
          name,
          namespace,
          ...(variants && { variant: '${{ parameters.variant }}' }),
          spec: '${{ parameters.spec }}',
        },
      },
    },
    {
      id: 'publish',
      name: `Open a ${noun}`,
      action,
      input: {
        repoUrl: chosen((it) => it.repoUrl),
        ...(destinations.some(({ branch }) => branch !== '') && { targetBranchName: chosen((it) => it.branch) }),
        // Git refuses a branch whose name ends in `.lock`.
        branchName: `${chosen((it) => `${it.application}-${it.namespace}`)}-${name}-${product}`,
        title,
        description: 'Argo CD creates the request once this is merged.',
        ...input,
      },
    },
  ];
}

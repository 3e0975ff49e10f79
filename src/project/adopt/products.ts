// Names the products, variants and files of an adopted platform, and prints its app.
import * as builtIn from '../../authoring/builtin/index.js';
import { InputError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { compositionsOf, type Dist, type Located } from '../../core/manifests/index.js';
import { VARIANT_LABEL } from '../../core/model/conventions.js';
import { formatPath } from '../../core/model/json.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { InvalidInput } from '../../simulator/functions/patch-and-transform/model.js';
import { patchSources } from '../../simulator/functions/patch-and-transform/read.js';
import { call, object, print } from '../codegen/layout.js';
import { camelCase, dnsLabelOf, Identifiers, pascalCase, takeLabel } from '../codegen/names.js';
import { stringLiteral } from '../codegen/source-text.js';
import { Setbacks, type Subject } from './conversion.js';

export const MAIN_FILE = 'main.ts';

export interface AdoptedVariant extends Subject {
  /** From the output folder. */
  readonly file: string;
}

export interface AdoptedProduct {
  readonly id: string;
  /** The module of its contract, from the output folder. */
  readonly file: string;
  readonly xrd: Xrd;
  readonly variants: readonly AdoptedVariant[];
}

/** Gives each XRD its Compositions. `findings` names those that cannot become a variant. */
export function layOut(
  contracts: ReadonlyMap<string, Located<Xrd>>,
  dist: Dist,
): { products: AdoptedProduct[]; findings: Finding[] } {
  if (contracts.has(MAIN_FILE)) {
    const message = `The module of the kind Main would be ${MAIN_FILE}, which is the name of the app.`;
    throw new InputError({
      code: 'duplicate-name',
      ...contracts.get(MAIN_FILE)?.locate(),
      message,
      fix: 'Adopt its XRD on its own.',
    });
  }
  const classNames = new Identifiers([
    'App',
    'Platform',
    'Product',
    'Variant',
    'PlainResource',
    'Environment',
    'Request',
    'Record',
    'Array',
    ...Object.keys(builtIn),
  ]);
  const productIds = new Set<string>();
  const products = [...contracts].map(([file, { value: xrd }]): AdoptedProduct => {
    const stem = file.replace(/\.ts$/, '');
    const ids = new Set<string>();
    const variants = compositionsOf(dist, xrd).flatMap((document): AdoptedVariant[] => {
      if (problemOf(document, xrd)) return [];
      const id = takeLabel(ids, variantIdsOf(document.value, xrd));
      const noun = xrd.spec.names.kind.replace(/^X(?=[A-Z])/, '');
      const isTelling = id.replaceAll('-', '').includes(noun.toLowerCase());
      const className = classNames.take(...[isTelling ? [id] : [], `${id}-${noun}`].flat().map(pascalCase));
      return [{ document, xrd, id, className, setbacks: new Setbacks(), file: `${stem}/${id}.ts` }];
    });
    return { id: takeLabel(productIds, [dnsLabelOf(stem) || 'product']), file, xrd, variants };
  });
  const findings = dist.compositions.flatMap((document): Finding[] => {
    const owner = products.find(({ xrd }) => compositionsOf(dist, xrd).includes(document));
    const problem = problemOf(document, owner?.xrd);
    return problem
      ? [
          {
            code: 'not-adopted',
            severity: owner ? 'error' : 'warning',
            where: [document.value.metadata.name],
            ...problem,
          },
        ]
      : [];
  });
  return { products, findings };
}

function problemOf(
  document: Located<Composition>,
  xrd: Xrd | undefined,
): Omit<Finding, 'code' | 'severity'> | undefined {
  const { kind } = document.value.spec.compositeTypeRef;
  if (!xrd) {
    const message = `No given XRD defines ${kind}, so this Composition is left out.`;
    return { ...document.locate(['spec', 'compositeTypeRef']), message, fix: 'Add the path of the XRD.' };
  }
  const invalid = patchSources(document.value).find(({ step }) => !step)?.model;
  if (!(invalid instanceof InvalidInput)) return undefined;
  const path = ['spec', ...invalid.at];
  const message = `This ${invalid.problem}. Crossplane refuses the Composition, so it is left out.`;
  return { ...document.locate(path), field: formatPath(path), message, fix: 'Correct it, and adopt again.' };
}

/** What the Composition's name says beside the name of the XRD, or else its provider. */
function variantIdsOf({ metadata }: Composition, { spec }: Xrd): string[] {
  const { plural, kind } = spec.names;
  const known = [plural, kind.toLowerCase(), ...spec.group.split('.')];
  const own = metadata.name.split('.').filter((word) => !known.includes(word));
  const { labels = {}, name } = metadata;
  const choices = [labels[VARIANT_LABEL], own.join('-'), labels.provider, 'default', name];
  return choices.flatMap((choice) => dnsLabelOf(typeof choice === 'string' ? choice : '') || []);
}

export function printMainModule(products: readonly AdoptedProduct[]): string {
  const identifiers = new Identifiers(['app', 'platform']);
  const from = (file: string): string => stringLiteral(`./${file.replace(/\.ts$/, '.js')}`);
  const parts = products.map(({ id, file, variants }) => {
    const name = identifiers.take(camelCase(id), camelCase(`${id}-product`));
    const contract = products.length === 1 ? 'contract' : identifiers.take(`${name}Contract`);
    const product = call(
      'new Product',
      'platform',
      stringLiteral(id),
      object([
        ['contract', contract],
        ['compositionDefaults', 'false'],
      ]),
    );
    const start = variants.length > 0 ? `const ${name} = ` : '';
    return {
      imports: [
        `import { ${contract === 'contract' ? contract : `contract as ${contract}`} } from ${from(file)};`,
        ...variants.map((variant) => `import { ${variant.className} } from ${from(variant.file)};`),
      ],
      statements: [
        `${start}${print(product, '', start.length)};`,
        ...variants.map(({ className }) => `new ${className}(${name});`),
      ],
    };
  });
  return [
    [
      "import { App } from 'cdk8s';",
      "import { Platform, Product } from 'cdk8s-airframe';",
      ...parts.flatMap(({ imports }) => imports),
    ],
    ['const app = new App();', "const platform = new Platform(app, 'platform');"],
    ...parts.map(({ statements }) => statements),
    ['app.synth();\n'],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

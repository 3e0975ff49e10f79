import { sampleRequest } from '../../apiserver/cases/index.js';
import type { Finding } from '../../core/findings/finding.js';
import { productName } from '../../core/manifests/index.js';
import { withValue, type Json } from '../../core/model/json.js';
import type { Manifest, Xrd, XrdVersion } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { admit, type KindSchema } from '../../apiserver/schema/index.js';
import type { LoadedPlatform } from '../../simulator/index.js';

/** A product as the catalogue shows it. */
export interface Product {
  /** The stem of its files. */
  readonly name: string;
  readonly xrd: Xrd;
  readonly version: XrdVersion;
  /** As the XRD states it, without the fields that Crossplane adds. */
  readonly contract: OpenApiSchema;
  /** As the API server enforces it. */
  readonly kindSchema: KindSchema;
  readonly example: Manifest | undefined;
}

export function productsOf(platform: LoadedPlatform, warnings: Finding[]): Product[] {
  const stem = (xrd: Xrd): string => productName(xrd).replace(/[^a-z\d-]/g, '-');
  const products = platform.xrds.flatMap((xrd): Product[] => {
    const warn = (code: string, message: string, fix?: string): void => {
      warnings.push({ code, severity: 'warning', where: [xrd.metadata.name], message, fix });
    };
    const served = xrd.spec.versions.filter((version) => version.served);
    const version = served.find(({ referenceable }) => referenceable) ?? served[0];
    const kindSchema = version && platform.schemas.find(`${xrd.spec.group}/${version.name}`, xrd.spec.names.kind);
    if (!version || !kindSchema) {
      warn('not-served', 'No version is served, so the catalogue leaves this product out.');
      return [];
    }
    // Where the file system ignores case, readme.md is the index.
    const taken = stem(xrd) === 'readme' || platform.xrds.some((other) => other !== xrd && stem(other) === stem(xrd));
    const name = taken ? `${stem(xrd)}.${xrd.spec.group.replace(/[^a-z\d.-]/g, '-')}` : stem(xrd);
    const contract = version.schema?.openAPIV3Schema ?? {};
    const example = exampleOf(xrd, version, contract, kindSchema);
    if (!example)
      warn(
        'no-example',
        'No valid request was found, so its page has no example.',
        'Check that the XRD declares each field that it requires, and that its rules can all hold.',
      );
    return [{ name, xrd, version, contract, kindSchema, example }];
  });
  return products.sort((left, right) => (left.name < right.name ? -1 : 1));
}

export function withSpec(request: Manifest, path: readonly string[], value: Json): Manifest {
  return withValue(request, ['spec', ...path], value);
}

export function isValid(kindSchema: KindSchema, request: Manifest): boolean {
  return admit(kindSchema, request).problems.every(({ code }) => code === 'unsupported-rule');
}

/** The smallest valid request, with the authors' own examples and the default classes written out. */
function exampleOf(xrd: Xrd, { name }: XrdVersion, contract: OpenApiSchema, kind: KindSchema): Manifest | undefined {
  let request = sampleRequest(xrd, { version: name, name: 'example', namespace: 'my-team' });
  for (const [key, schema] of Object.entries(contract.properties?.spec?.properties ?? {})) {
    const shown = schema.example ?? (schema.enum && schema.default);
    const candidate = request && shown !== undefined ? withSpec(request, [key], shown) : undefined;
    if (candidate && isValid(kind, candidate)) request = candidate;
  }
  return request;
}

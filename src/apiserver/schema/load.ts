import { resolve } from 'node:path';
import { InputError } from '../../core/findings/errors.js';
import { isManifest, readFiles, refuseInterrupted } from '../../core/manifests/index.js';
import { catalogProductsIn } from '../../core/model/catalog-products.js';
import type { Crd, Xrd } from '../../core/model/objects.js';
import { IMPORTS } from '../../core/project-paths.js';
import { missingCrdPart, SchemaRegistry } from './registry.js';

export interface SchemaOptions {
  readonly cwd: string;
  /** Files and folders of plain CRDs. */
  readonly crds?: readonly string[];
  readonly xrds?: readonly Xrd[];
  /** @default whether one of the XRDs is of `cdk8s-airframe/products` */
  readonly withCatalog?: boolean;
}

/** The schemas that a command sees: `imports/`, this package's own, `--crds` and the given XRDs. */
export function loadSchemas({
  cwd,
  crds = [],
  xrds = [],
  withCatalog = catalogProductsIn(xrds).length > 0,
}: SchemaOptions): SchemaRegistry {
  const imports = resolve(cwd, IMPORTS);
  refuseInterrupted(imports, IMPORTS);
  return new SchemaRegistry({ imports, withCatalog, crds: crds.flatMap((path) => readCrds(path, cwd)), xrds });
}

/** The CRDs in a file or folder. */
export function readCrds(path: string, cwd: string): Crd[] {
  const documents = readFiles([path], cwd).filter(
    ({ value }) => isManifest(value) && value.kind === 'CustomResourceDefinition',
  );
  if (documents.length === 0) {
    const message = 'There is no CustomResourceDefinition here.';
    throw new InputError({ code: 'no-crds', file: path, message, fix: 'Point --crds at a folder of CRD files.' });
  }
  return documents.map((document) => {
    const missing = missingCrdPart(document.value);
    if (missing === undefined) return document.value as unknown as Crd;
    const message = `This CustomResourceDefinition has no ${missing}.`;
    throw new InputError({
      code: 'invalid-crd',
      ...document.locate(),
      message,
      expected: 'a CRD of apiextensions.k8s.io/v1',
    });
  });
}

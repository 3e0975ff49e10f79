// Turns the call sites of a platform's constructs into origins: for the findings of synth, and for the other commands.
import { writeFileSync } from 'node:fs';
import { Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import type { Finding } from '../../core/findings/finding.js';
import { lineOf, type Origin, type Origins } from '../../core/findings/origins.js';
import { productName } from '../../core/manifests/dist.js';
import { CONNECTION_KEY } from '../../core/model/conventions.js';
import { isRecording, notesOn } from '../call-sites.js';
import { keyPattern, type ResourceModel } from '../compile/model.js';
import type { AnyContract } from '../contract/index.js';
import { pathWithin } from './declarations.js';

interface ProductParts extends IConstruct {
  readonly contract: AnyContract;
  readonly _variants: readonly VariantParts[];
}

interface VariantParts {
  readonly construct: IConstruct;
  readonly compositionName: string;
  readonly resources: () => readonly ResourceModel[];
}

function productsIn(app: IConstruct): ProductParts[] {
  return app.node.children.filter((child): child is ProductParts => '_variants' in child);
}

/** A construct that has no line of its own takes that of the nearest scope. */
function originOf(construct: IConstruct, ...names: string[]): Origin {
  const at = construct.node.scopes.map((scope) => notesOn(scope).at).findLast((line) => line !== undefined);
  return { names, ...notesOn(construct), at };
}

function contractOrigin(product: ProductParts, ...names: string[]): Origin {
  return { names, at: notesOn(product.contract).at ?? notesOn(product).at };
}

function connectionOrigin(variant: IConstruct, ...names: string[]): Origin {
  return { names, at: notesOn(variant).fields?.find(([field]) => field === 'setConnection')?.[1] };
}

/** Gives each finding of synth its line. These name constructs by their paths; any other gets the line of `reporter`. */
export function withLines(reporter: IConstruct, findings: readonly Finding[]): readonly Finding[] {
  if (!isRecording() || findings.length === 0) return findings;
  const app = reporter.node.root;
  const products = productsIn(app);
  const variants = products.flatMap(({ _variants }) =>
    _variants.map(({ construct }): Origin => {
      const parts = construct.node.findAll().map((each) => originOf(each, pathWithin(each)));
      return {
        ...originOf(construct, construct.node.path),
        parts: [...parts, connectionOrigin(construct, 'setConnection')],
      };
    }),
  );
  const contracts = products.map((product) => contractOrigin(product, product.contract.kind));
  const others = app.node.findAll().map((each) => originOf(each, each.node.path));
  const owners = [variants, contracts, others];
  return findings.map((finding) => {
    if (finding.file !== undefined) return finding;
    const named = owners.map((some) => lineOf(some, finding)).find((line) => line !== undefined);
    return { ...finding, ...(named ?? notesOn(reporter).at) };
  });
}

/** Hands `airframe synth` the origins under the names that `dist/` uses: kinds, Compositions and resource keys. */
export function reportOrigins(platform: IConstruct): void {
  const file = process.env.AIRFRAME_ORIGINS_FILE;
  if (file === undefined) return;
  const app = platform.node.root;
  const owners = productsIn(app).flatMap((product) => {
    const xrd = product.contract._xrd;
    const names = [productName(xrd), xrd.spec.names.kind];
    const variants = product._variants.map(({ construct, compositionName, resources }): Origin => {
      const byPath = new Map(construct.node.findAll().map((each) => [pathWithin(each), each]));
      const parts = resources().map((resource) => ({
        ...originOf(byPath.get(resource.path) ?? construct, keyPattern(resource)),
        ...(resource.readiness === 'request' && { isRequest: true }),
      }));
      return {
        ...originOf(construct, compositionName, ...names.map((name) => `${name}/${construct.node.id}`)),
        parts: [...parts, connectionOrigin(construct, CONNECTION_KEY)],
      };
    });
    return [contractOrigin(product, xrd.metadata.name, ...names), ...variants];
  });
  const charts = app.node.children.filter((each) => Chart.isChart(each)).map((each) => originOf(each, each.node.id));
  writeFileSync(file, JSON.stringify({ owners, charts } satisfies Origins));
}

// The requests of the tests come from `dist/` and `examples/requests`, so a new product needs no new test.
import { readFiles, variantName } from '../../../src/core/manifests/index.js';
import { readClasses } from '../../../src/core/model/classes.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { ROOT } from '../../support/files.js';
import { accepted } from './layout.js';
import { AS_ARGO_CD, type Plane } from './plane.js';

export const platform = loadPlatform({ cwd: ROOT });
const examples = readFiles(['examples/requests'], ROOT).map(({ value }) => value as any);

export interface ProductCase {
  title: string;
  /** The product's example, on this variant. */
  request: any;
  /** The values of each class field, lowest first. */
  classes: [field: string, values: string[]][];
  /** The requests that it names, such as a Workload's Cluster. */
  needs: any[];
}

/** Each product on each of its variants. `prefix` keeps the names of one test file apart from another's. */
export function productCases(prefix: string): ProductCase[] {
  // The cloud of a control plane that is kept running still holds what earlier runs retained.
  const run = process.env.AIRFRAME_PLANE ? process.pid.toString(36) : '';
  return platform.xrds.flatMap((xrd) => {
    const { kind } = xrd.spec.names;
    const example = examples.find((each) => each.kind === kind);
    if (!example) throw new Error(`examples/requests has no ${kind}.`);
    const { schema }: any = xrd.spec.versions.find(({ referenceable }) => referenceable);
    const classes = Object.entries<any>(schema.openAPIV3Schema.properties.spec.properties).flatMap(
      ([name, field]): ProductCase['classes'] => (readClasses(field) ? [[name, field.enum]] : []),
    );
    return variantsOf(example).map((variant) => {
      const needs: any[] = [];
      const request = onVariant(example, variant, `${prefix}${run}-${kind}-${variant}`.toLowerCase(), needs);
      return { title: `${kind} on ${variant}`, request, classes, needs };
    });
  });
}

const variantsOf = (request: any): string[] => platform.compositionsOf(platform.xrdOf(request)!).map(variantName);

/** A text in the spec that is the name of another example refers to it, and gets a copy of its own. */
function onVariant(example: any, variant: string, name: string, needs: any[]): any {
  const spec = JSON.parse(JSON.stringify(example.spec), (_, value) => {
    const named = examples.find((other) => other.metadata.name === value && other.kind !== example.kind);
    if (!named) return value;
    const copy = `${name}-${value}`;
    if (!needs.some(({ metadata }) => metadata.name === copy)) needs.push(onVariant(named, variant, copy, needs));
    return copy;
  });
  const selects = variantsOf(example).length > 1 && variantsOf(example).includes(variant);
  const crossplane = { compositionSelector: { matchLabels: { 'airframe/variant': variant } } };
  const annotations = { ...example.metadata.annotations, 'airframe/allow-deletion': 'true' };
  return {
    ...example,
    metadata: { ...example.metadata, name, annotations },
    spec: { ...spec, ...(selects && { crossplane }) },
  };
}

/** The request with the first (0) or the last (-1) value of every class. */
export function withClasses({ request, classes }: ProductCase, at: 0 | -1): any {
  return {
    ...request,
    spec: { ...request.spec, ...Object.fromEntries(classes.map(([field, values]) => [field, values.at(at)])) },
  };
}

/** The live request with as many classes raised to their last value as its contract allows. */
export async function raised(plane: Plane, { classes }: ProductCase, request: any): Promise<any> {
  let result = request;
  for (const [field, values] of classes) {
    const next = { ...result, spec: { ...result.spec, [field]: values.at(-1) } };
    if ((await plane.api.apply(next, { ...AS_ARGO_CD, dryRun: true })).ok) result = next;
  }
  return result;
}

/** Creates the requests one after the other, each once the last is Ready. */
export async function create(plane: Plane, ...requests: any[]): Promise<void> {
  for (const request of requests) await plane.ready(await plane.submit(request));
}

/** Deletes those that exist, as Argo CD's account, and does not wait. */
export async function discard(plane: Plane, ...requests: any[]): Promise<void> {
  for (const request of requests) {
    const answer = await plane.api.delete(request, AS_ARGO_CD);
    if (answer.status !== 404) accepted(answer);
  }
}

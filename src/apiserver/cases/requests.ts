import { valueAt, type Json, type JsonObject } from '../../core/model/json.js';
import type { Manifest, Xrd } from '../../core/model/objects.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { admit, checkValue, claimCrdFromXrd, crdFromXrd, kindSchemasOf, type KindSchema } from '../schema/index.js';
import { Space } from './space.js';
import { DNS_1035_LABEL } from '../../core/model/names.js';

const LABEL: OpenApiSchema = { type: 'string', maxLength: 63, pattern: DNS_1035_LABEL.pattern };

export interface SampleOptions {
  /** @default the referenceable version */
  readonly version?: string;
  /** Claims in place of composite resources, if the XRD offers one. */
  readonly asClaim?: boolean;
}

const SPACES = new WeakMap<Xrd, Map<string, RequestSpace | undefined>>();

/** The requests of one version of an XRD. */
export class RequestSpace extends Space {
  private constructor(
    readonly kind: KindSchema,
    schema: OpenApiSchema,
  ) {
    super(schema, (body) => admit(kind, withType(kind, body)).problems);
  }

  /** Nothing if the version is not served. */
  static of(xrd: Xrd, { version, asClaim = false }: SampleOptions = {}): RequestSpace | undefined {
    const known = SPACES.get(xrd) ?? new Map<string, RequestSpace | undefined>();
    const key = `${asClaim} ${version ?? ''}`;
    if (!known.has(key)) SPACES.set(xrd, known.set(key, RequestSpace.derive(xrd, version, asClaim)));
    return known.get(key);
  }

  private static derive(xrd: Xrd, version: string | undefined, asClaim: boolean): RequestSpace | undefined {
    const { versions, group } = xrd.spec;
    const wanted = versions.find((it) => (version === undefined ? it.referenceable : it.name === version));
    const kind = kindSchemasOf((asClaim ? claimCrdFromXrd(xrd) : undefined) ?? crdFromXrd(xrd)).find(
      (it) => it.apiVersion === `${group}/${wanted?.name}`,
    );
    if (!kind) return undefined;
    // The XRD's own `spec` has none of Crossplane's fields, which are no part of the contract.
    const own = wanted?.schema?.openAPIV3Schema;
    const maxLength = valueAt(kind.schema, ['properties', 'metadata', 'properties', 'name', 'maxLength']);
    const names = {
      name: { ...LABEL, maxLength: typeof maxLength === 'number' ? maxLength : 63 },
      ...(kind.namespaced && { namespace: { ...LABEL, example: 'team' } }),
    };
    return new RequestSpace(kind, {
      required: ['metadata', 'spec'],
      properties: {
        metadata: { properties: names, required: Object.keys(names) },
        spec: { type: 'object', ...(valueAt(own, ['properties', 'spec']) as OpenApiSchema | undefined) },
      },
      'x-kubernetes-validations': kind.schema['x-kubernetes-validations'] ?? [],
    });
  }

  request(picks: readonly number[]): Manifest {
    return withType(this.kind, this.build(picks));
  }
}

function withType({ apiVersion, kind }: KindSchema, body: Json): Manifest {
  return { apiVersion, kind, ...(body as JsonObject) };
}

/** The smallest valid request, without the fields that have defaults. Nothing if none was found. */
export function sampleRequest(
  xrd: Xrd,
  options: SampleOptions & { readonly name?: string; readonly namespace?: string } = {},
): Manifest | undefined {
  const space = RequestSpace.of(xrd, options);
  const picks = space?.repair(space.plainest);
  if (!space || !picks) return undefined;
  const request = space.request(picks);
  const { name, namespace } = options;
  const metadata = {
    ...(request.metadata as JsonObject),
    ...(name !== undefined && { name }),
    ...(namespace !== undefined && space.kind.namespaced && { namespace }),
  };
  const named = { ...request, metadata };
  return admit(space.kind, named).problems.length === 0 ? named : request;
}

/** The smallest valid value of a schema. Nothing if none was found. */
export function sampleValue(schema: OpenApiSchema): Json | undefined {
  const space = new Space(schema, (value) => checkValue(schema, value));
  const picks = space.repair(space.plainest);
  return picks && space.build(picks);
}

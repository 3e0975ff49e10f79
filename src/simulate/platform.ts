import { declaredFacts, factsOf, type KindFacts } from '../kinds/index.js';
import { groupOf, type Composition, type Manifest, type Xrd } from '../model/objects.js';
import type { SchemaRegistry } from '../schema/index.js';

export interface PlatformParts {
  readonly xrds: readonly Xrd[];
  readonly compositions: readonly Composition[];
  /** Built with the same XRDs. */
  readonly schemas: SchemaRegistry;
  /** EnvironmentConfigs, and any other object that a step requires. */
  readonly environment?: readonly Manifest[];
}

interface Typed {
  readonly apiVersion: string;
  readonly kind: string;
}

/** What a control plane has installed. */
export class LoadedPlatform {
  readonly xrds: readonly Xrd[];
  readonly compositions: readonly Composition[];
  readonly schemas: SchemaRegistry;
  readonly environment: readonly Manifest[];
  readonly #declared: readonly KindFacts[];
  readonly #facts = new Map<string, KindFacts>();

  constructor({ xrds, compositions, schemas, environment = [] }: PlatformParts) {
    this.xrds = xrds;
    this.compositions = compositions;
    this.schemas = schemas;
    this.environment = environment;
    this.#declared = compositions.flatMap((composition) => declaredFacts(composition));
  }

  /** The XRD that defines this kind, as a composite resource or as its claim. */
  xrdOf({ apiVersion, kind }: Typed): Xrd | undefined {
    return this.xrds.find(
      ({ spec }) => (spec.names.kind === kind || spec.claimNames?.kind === kind) && spec.group === groupOf(apiVersion),
    );
  }

  compositionsOf(xrd: Xrd): Composition[] {
    return this.compositions.filter(({ spec: { compositeTypeRef: type } }) => {
      return type.kind === xrd.spec.names.kind && groupOf(type.apiVersion) === xrd.spec.group;
    });
  }

  factsOf(apiVersion: string, kind: string): KindFacts {
    const id = `${apiVersion} ${kind}`;
    let facts = this.#facts.get(id);
    if (!facts) this.#facts.set(id, (facts = factsOf(apiVersion, kind, this.#declared)));
    return facts;
  }
}

import { declaredFacts, factsOf, type KindFacts } from '../../core/kinds/index.js';
import { Memo } from '../../core/memo.js';
import { groupOf, type Composition, type Manifest, type Xrd } from '../../core/model/objects.js';
import type { SchemaRegistry } from '../../apiserver/schema/index.js';
import type { PipelineFunction } from '../functions/function.js';
import type { InstalledFunction } from '../functions/recognition.js';
import type { FunctionAddress } from '../functions/remote/addresses.js';

export interface PlatformParts {
  readonly xrds: readonly Xrd[];
  readonly compositions: readonly Composition[];
  /** Built with the same XRDs. */
  readonly schemas: SchemaRegistry;
  /** EnvironmentConfigs, and any other object that a step requires. */
  readonly environment?: readonly Manifest[];
  /** The Function objects, which tell what a step's function is. */
  readonly installedFunctions?: readonly InstalledFunction[];
  /** The functions that the user has started. */
  readonly running?: readonly FunctionAddress[];
  /** Functions to try before the simulator's own. */
  readonly functions?: readonly PipelineFunction[];
  /** Told the `id` of each branch that a step takes, in any simulation on this platform. */
  readonly onBranch?: (id: object) => void;
  /** Told each kind whose XRD is sought and not found. */
  readonly onUnknownKind?: (group: string, kind: string) => void;
}

/** What a control plane has installed. */
export class LoadedPlatform {
  readonly xrds: readonly Xrd[];
  readonly compositions: readonly Composition[];
  readonly schemas: SchemaRegistry;
  readonly environment: readonly Manifest[];
  readonly installedFunctions: readonly InstalledFunction[];
  readonly running: readonly FunctionAddress[];
  readonly functions: readonly PipelineFunction[];
  readonly onBranch?: (id: object) => void;
  readonly onUnknownKind?: PlatformParts['onUnknownKind'];
  readonly #declared: readonly KindFacts[];
  readonly #byKind = new Map<string, Xrd[]>();
  readonly #facts = new Memo<KindFacts>(Infinity);
  #unwatched: LoadedPlatform = this;

  constructor({ xrds, compositions, schemas, environment = [], functions = [], ...rest }: PlatformParts) {
    this.xrds = xrds;
    this.compositions = compositions;
    this.schemas = schemas;
    this.environment = environment;
    this.installedFunctions = rest.installedFunctions ?? [];
    this.running = rest.running ?? [];
    this.functions = functions;
    this.onBranch = rest.onBranch;
    this.onUnknownKind = rest.onUnknownKind;
    this.#declared = compositions.flatMap((composition) => declaredFacts(composition));
    for (const xrd of xrds) {
      for (const names of [xrd.spec.names, xrd.spec.claimNames]) {
        if (names) this.#byKind.set(names.kind, [...(this.#byKind.get(names.kind) ?? []), xrd]);
      }
    }
  }

  /** A copy in which these parts are replaced. */
  with(parts: Partial<PlatformParts>): LoadedPlatform {
    const { xrds, compositions, schemas, environment, onBranch, onUnknownKind } = this;
    const { installedFunctions, running, functions } = this;
    const own = { xrds, compositions, schemas, environment, onBranch, onUnknownKind };
    return new LoadedPlatform({ ...own, installedFunctions, running, functions, ...parts });
  }

  /** A copy that tells which branches its simulations take. */
  watchedBy(onBranch: PlatformParts['onBranch']): LoadedPlatform {
    const copy = this.with({ onBranch });
    copy.#unwatched = this.#unwatched;
    return copy;
  }

  /** The platform from which `watchedBy` made this one, or else this one. */
  get unwatched(): LoadedPlatform {
    return this.#unwatched;
  }

  /** The XRD that defines this kind, as a composite resource or as its claim. */
  xrdOf({ apiVersion, kind }: Pick<Manifest, 'apiVersion' | 'kind'>): Xrd | undefined {
    const xrd = this.#byKind.get(kind)?.find(({ spec }) => spec.group === groupOf(apiVersion));
    if (!xrd) this.onUnknownKind?.(groupOf(apiVersion), kind);
    return xrd;
  }

  compositionsOf(xrd: Xrd): Composition[] {
    return this.compositions.filter(({ spec: { compositeTypeRef: type } }) => {
      return type.kind === xrd.spec.names.kind && groupOf(type.apiVersion) === xrd.spec.group;
    });
  }

  factsOf(apiVersion: string, kind: string): KindFacts {
    return (this.#facts.start().next(kind).next(apiVersion).result ??= factsOf(apiVersion, kind, this.#declared));
  }
}

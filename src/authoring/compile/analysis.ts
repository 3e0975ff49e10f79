import { childrenOf, isPending, readsIn, type Node, type NodeOf, type Source } from '../expr/nodes.js';
import type { OpenApiSchema } from '../../core/model/openapi.js';
import { compositeSchema } from './composite.js';
import { isNamespaced, isSecret, type ResourceModel, type VariantModel } from './model.js';
import { describePath, objectSchema, STRING, STRING_MAP } from './schema-paths.js';
import { SIGNATURES } from './signatures.js';
import { NO_VALUE_SCHEMA, unifySchemas } from './unify.js';
import { typeOfValue } from '../contract/zod/choices.js';

const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];
const IDENTITY = objectSchema({ name: STRING, key: STRING, id: STRING });

export interface ValueInfo {
  /** Undefined when nothing is known of the type. */
  readonly schema?: OpenApiSchema;
  /** The value can be absent. Pending is not absent. */
  readonly optional: boolean;
}

/** The resource whose state a read waits for, if it waits. */
export function awaitedResource(source: Source): string | undefined {
  if (source.from === 'observed' || source.from === 'connection') return source.resource;
  return source.from === 'item' ? resourceListing(source.list) : undefined;
}

function readsConnection(source: Source): boolean {
  return source.from === 'connection' || (source.from === 'reported' && source.connection === true);
}

/** Whether a read gives something that a provider or an earlier reconcile has reported. */
export function readsStatus({ source, path }: NodeOf<'read'>): boolean {
  if (source.from === 'composite') return (path[0] ?? 'status') === 'status';
  if (source.from === 'item' && readsIn(source.list).some(isReported)) return true;
  return source.from === 'reported' || awaitedResource(source) !== undefined;
}

/** Whether a value can be computed before the template has looked at any resource. */
export function isKnownEarly(node: Node): boolean {
  return !readsIn(node).some(readsStatus);
}

function isReported(read: NodeOf<'read'>): boolean {
  return awaitedResource(read.source) === undefined && readsStatus(read);
}

function resourceListing(list: Node): string | undefined {
  if (list.op === 'read') return awaitedResource(list.source);
  if (list.op === 'shared') return resourceListing(list.value);
  return list.op === 'filter' ? resourceListing(list.list) : undefined;
}

/** A held field is never pending itself, but with `evenIfHeld` it counts: its resource still waits. */
export function canBePending(node: Node, evenIfHeld = false): boolean {
  if (isPending(node)) return true;
  if (node.op === 'held' && !evenIfHeld) return false;
  return node.op === 'read'
    ? awaitedResource(node.source) !== undefined
    : childrenOf(node).some((child) => canBePending(child, evenIfHeld));
}

/** Spares working out the schema of a written-out object, which is always there. */
export function canBeAbsent(node: Node, analysis: Analysis): boolean {
  return node.op !== 'object' && node.op !== 'literal' && analysis.describe(node).optional;
}

/** What synth can tell about a variant's expressions, from the schemas behind them. */
export class Analysis {
  private readonly known: Map<Node, ValueInfo>;
  private readonly dependencies = new Map<ResourceModel, readonly ResourceModel[]>();
  private readonly resources: ReadonlyMap<string, ResourceModel>;
  private readonly request: OpenApiSchema;
  private composite?: OpenApiSchema;

  /** `earlier` is that of the same variant before a pass, and what it has found of a node still holds. */
  constructor(
    readonly variant: VariantModel,
    earlier?: Analysis,
  ) {
    this.known = earlier?.known ?? new Map<Node, ValueInfo>();
    this.resources = new Map(variant.resources.map((resource) => [resource.id, resource]));
    const identity: Record<string, OpenApiSchema> = {
      name: STRING,
      ...(isNamespaced(variant) && { namespace: STRING }),
    };
    const metadata = objectSchema({ ...identity, labels: STRING_MAP, annotations: STRING_MAP }, Object.keys(identity));
    this.request = objectSchema({ metadata, spec: variant.contract.specSchema });
  }

  resource(id: string): ResourceModel | undefined {
    return this.resources.get(id);
  }

  /** The resources that must come before `resource`: those that it reads, and those that it depends on. */
  dependenciesOf(resource: ResourceModel): readonly ResourceModel[] {
    let others = this.dependencies.get(resource);
    if (others) return others;
    const ids = new Set<string | undefined>(resource.dependsOn);
    for (const { source } of readsIn(resource.body)) ids.add(awaitedResource(source));
    this.dependencies.set(resource, (others = this.variant.resources.filter(({ id }) => ids.has(id))));
    return others;
  }

  sourceSchema(source: Source): OpenApiSchema | undefined {
    switch (source.from) {
      case 'request':
        return this.request;
      case 'environment':
        return this.variant.environments.get(source.name);
      case 'composite':
        return (this.composite ??= compositeSchema(this.variant.contract));
      case 'context':
        return undefined;
      case 'reported':
        return source.connection ? STRING_MAP : this.resource(source.resource)?.type.schema;
      case 'observed':
        return this.resource(source.resource)?.type.schema;
      case 'current':
        return this.variant.resources.find(({ type }) => `${type.apiVersion}/${type.kind}` === source.kind)?.type
          .schema;
      case 'connection':
        return STRING_MAP;
      case 'identity':
        return IDENTITY;
      case 'index':
        return { type: 'integer' };
      case 'item':
        return this.describe(source.list).schema?.items;
    }
  }

  isSensitive({ source, path }: NodeOf<'read'>): boolean {
    if (readsConnection(source)) return true;
    if (source.from === 'current') return source.kind === 'v1/Secret' && path[0] !== 'metadata';
    const resource =
      source.from === 'observed' || source.from === 'reported' ? this.resource(source.resource) : undefined;
    if (resource === undefined || !isSecret(resource)) return false;
    // `kubectl apply` keeps a copy of the whole Secret in an annotation.
    const holdsCopy = path.every((step, at) => step === LAST_APPLIED[at]);
    return path[0] !== 'metadata' || (resource.reference !== undefined && holdsCopy);
  }

  describe(node: Node): ValueInfo {
    if (node.op === 'literal') return this.infer(node);
    let info = this.known.get(node);
    if (info === undefined) this.known.set(node, (info = this.infer(node)));
    return info;
  }

  private infer(node: Node): ValueInfo {
    switch (node.op) {
      case 'absent':
        return { schema: NO_VALUE_SCHEMA, optional: true };
      case 'literal':
        return { schema: { type: typeOfValue(node.value), enum: [node.value] }, optional: false };
      case 'list':
        return { schema: { type: 'array', items: this.anyOf(node.items).schema }, optional: false };
      case 'object': {
        const fields = node.entries.map(([key, value]) => [key, this.describe(value).schema ?? {}] as const);
        const present = node.entries.filter(([, value]) => !this.describe(value).optional).map(([key]) => key);
        return { schema: objectSchema(Object.fromEntries(fields), present), optional: false };
      }
      case 'read': {
        const { schema, optional } = describePath(this.sourceSchema(node.source), node.path);
        const waits = awaitedResource(node.source) !== undefined;
        return { schema, optional: !waits && (optional || ['current', 'reported'].includes(node.source.from)) };
      }
      case 'field': {
        const parent = this.describe(node.of);
        const { schema, optional } = describePath(parent.schema, node.path);
        // A status may lack even the fields that its schema requires.
        const isStatus = node.of.op === 'read' && canBePending(node.of);
        return { schema, optional: optional || parent.optional || isStatus };
      }
      case 'call': {
        const { gives, strict, optional } = SIGNATURES[node.name];
        const args = node.args.map((arg) => this.describe(arg));
        const spreads = args.some((arg, at) => at < strict && arg.optional);
        return { schema: gives(args.map((arg) => arg.schema)), optional: optional ?? spreads };
      }
      case 'when':
        return this.anyOf([node.value, node.otherwise]);
      case 'match': {
        const { schema, optional } = this.anyOf(node.cases.map((entry) => entry[1]));
        return { schema, optional: optional || this.describe(node.subject).optional };
      }
      case 'coalesce': {
        const both = [node.value, node.fallback];
        return { schema: this.anyOf(both).schema, optional: both.every((each) => this.describe(each).optional) };
      }
      case 'map':
        return { ...this.describe(node.list), schema: { type: 'array', items: this.describe(node.body).schema } };
      case 'filter':
        return this.describe(node.list);
      case 'raw':
        return { schema: node.schema, optional: node.optional || this.anyOf(node.args).optional };
      case 'collect':
        return { schema: { type: 'array', items: this.describe(node.body).schema }, optional: false };
      case 'lookup': {
        const { schema, optional } = this.describe(node.body);
        return { schema, optional: optional || this.describe(node.key).optional };
      }
      case 'shared':
        return this.describe(node.value);
      case 'required':
      case 'held':
        return { ...this.describe(node.value), optional: node.op === 'held' };
    }
  }

  private anyOf(nodes: readonly Node[]): ValueInfo {
    const infos = nodes.map((node) => this.describe(node));
    return { schema: unifySchemas(infos.map((info) => info.schema)), optional: infos.some((info) => info.optional) };
  }
}

import { canBePending } from '../../compile/analysis.js';
import { isSecret, type ResourceModel, type ResourceType } from '../../compile/model.js';
import { inMetadata } from '../../compile/passes/metadata.js';
import { withDataOnly } from '../../compile/passes/secret-data.js';
import { ANY_KIND, WRITABLE_METADATA, STRING, withSchemaAt } from '../../compile/schema-paths.js';
import { exprOf, nodeOf } from '../../expr/expr.js';
import { mapChildren, read, type Node } from '../../expr/nodes.js';
import { entryAt, withEntry } from '../../expr/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import { queryOf } from './queries.js';
import { refusal } from '../../../core/findings/errors.js';

const MANIFEST = ['spec', 'forProvider', 'manifest'];
export const OBSERVED_MANIFEST = ['status', 'atProvider', 'manifest'];

/** What the Objects of one `Remote` share. */
export interface RemoteTarget {
  readonly type: ResourceType;
  readonly providerConfigRef: object;
  readonly watch: boolean;
  readonly objectNamespace: unknown;
  /** Where a resource goes that states no namespace. */
  readonly namespace: Node | undefined;
  /** The id of that namespace, if the request creates it. */
  readonly ownNamespace: string | undefined;
}

/** The Object that stands for `inner`, under its key. A generated name is the same on both clusters. */
export function wrap(inner: ResourceModel, target: RemoteTarget, query = queryOf(inner)): ResourceModel {
  const { apiVersion, kind, namespaced } = inner.type;
  const stated = entryAt(inner.body, ['metadata', 'namespace']);
  const namespace = stated ?? (namespaced === false ? undefined : target.namespace);
  const ownNamespace = namespaced === false ? undefined : target.ownNamespace;
  check(inner, namespace, ownNamespace !== undefined && JSON.stringify(namespace) === JSON.stringify(target.namespace));

  const name = inner.name ?? read({ from: 'identity', resource: inner.id }, 'name');
  const body = withEntry(inMetadata(withDataOnly(inner).body), ['metadata', 'name'], name);
  const placed = withCurrent(withEntry(body, ['metadata', 'namespace'], namespace), inner, target);
  const fields = placed.op === 'object' ? placed.entries.map(([key, value]) => [key, exprOf(value)] as const) : [];
  const spec = {
    providerConfigRef: target.providerConfigRef,
    watch: target.watch,
    readiness: query === undefined ? { policy: 'SuccessfulCreate' } : { policy: 'DeriveFromCelQuery', celQuery: query },
    forProvider: { manifest: { apiVersion, kind, ...Object.fromEntries(fields) } },
  };
  const metadata = target.objectNamespace === undefined ? undefined : { namespace: target.objectNamespace };
  const manifest = manifestSchema(inner.type);
  const schema = withSchemaAt(withSchemaAt(target.type.schema, MANIFEST, manifest), OBSERVED_MANIFEST, manifest);
  return {
    ...inner,
    type: { ...target.type, schema },
    name: undefined,
    body: nodeOf({ metadata, spec }),
    dependsOn: [...new Set([...inner.dependsOn, ...(ownNamespace === undefined ? [] : [ownNamespace])])],
    readiness: 'remote',
    readyWhen: inner.readyWhen && withCurrent(inner.readyWhen, inner, target),
    connectionKeys: undefined,
  };
}

function manifestSchema({ schema = ANY_KIND }: ResourceType): OpenApiSchema {
  const metadata = withSchemaAt(WRITABLE_METADATA, ['name'], STRING);
  return { ...schema, properties: { ...schema.properties, apiVersion: STRING, kind: STRING, metadata } };
}

/** Redirects `current(Kind)` to the manifest that the Object last observed. */
function withCurrent(node: Node, inner: ResourceModel, target: RemoteTarget): Node {
  if (node.op !== 'read') return mapChildren(node, (child) => withCurrent(child, inner, target));
  const { source, path } = node;
  if (source.from !== 'current' || source.kind !== `${inner.type.apiVersion}/${inner.type.kind}`) return node;
  if (isSecret(inner)) {
    const message = 'A secret value would be written into an Object, where everyone who can read that sees it.';
    throw refusal([], { code: 'secret-leak', message, fix: 'Have the target cluster fetch it from a secret store.' });
  }
  const kind = `${target.type.apiVersion}/${target.type.kind}`;
  return read({ from: 'current', kind }, ...OBSERVED_MANIFEST, ...path);
}

function check({ type, name, body }: ResourceModel, namespace: Node | undefined, inOwnNamespace: boolean): void {
  const refuse = (code: string, message: string, fix: string): never => {
    throw refusal([], { code, message, fix });
  };
  if (type.namespaced === true && namespace === undefined) {
    const fix = 'Give the Remote createNamespace or namespace, or set metadata.namespace.';
    refuse('wrong-scope', `${type.kind} is namespaced, and nothing says in which namespace of the target.`, fix);
  }
  if (type.namespaced === false && namespace !== undefined) {
    refuse('wrong-scope', `${type.kind} is cluster-scoped, but states a namespace.`, 'Remove it.');
  }
  if (name?.op === 'literal' && !inOwnNamespace && (namespace === undefined || namespace.op === 'literal')) {
    const message = `Every request would claim the one name ${JSON.stringify(name.value)} on the target, and overwrite the others.`;
    const fix = `Leave the name out, or use createNamespace. If each request has a target of its own, write text\`${name.value}\`.`;
    refuse('fixed-name', message, fix);
  }
  if ([name, namespace].some((part) => part !== undefined && canBePending(part))) {
    const message =
      'Status decides the remote name or namespace. After a change the old resource would be left behind.';
    refuse('status-decides-existence', message, 'Decide from the spec or the environment.');
  }
  if (type.apiVersion === 'batch/v1' && type.kind === 'Job' && entryAt(body, ['spec', 'ttlSecondsAfterFinished'])) {
    const message = 'The provider creates a Job again that has expired, so this one would run for ever.';
    refuse('invalid-value', message, 'Remove ttlSecondsAfterFinished.');
  }
}

// Dumps of a cluster, derived from a simulation or written by hand.
import { printYaml } from '../../../src/core/manifests/index.js';
import { requestTree, Simulation } from '../../../src/simulator/index.js';
import { loadPlatform } from '../../../src/simulator/platform/load.js';
import { reference } from '../../control-plane/support/layout.js';
import { airframe } from '../../support/cli.js';
import { ROOT } from '../../support/files.js';
import { composition, GROUP, xrd } from './gadget.js';

export const platform = loadPlatform({ cwd: ROOT });

export function product(kind: string, name: string, spec: object, namespace = 'maps'): Simulation {
  const request: any = { apiVersion: 'platform.example.org/v1alpha1', kind, metadata: { name, namespace }, spec };
  return new Simulation(platform, request);
}

export function revisionOf(source: any, name: string, revision = 1): any {
  const labels = { ...source.metadata.labels, 'crossplane.io/composition-name': source.metadata.name };
  const metadata = { ...source.metadata, name, labels };
  return { ...source, kind: 'CompositionRevision', metadata, spec: { ...source.spec, revision } };
}

const healthy = (kind: string, name: string) => ({
  apiVersion: 'pkg.crossplane.io/v1',
  kind,
  metadata: { name },
  spec: { package: `xpkg.crossplane.io/crossplane-contrib/${name}:v1.0.0` },
  status: conditions({ Installed: 'True', Healthy: 'True' }),
});
const PACKAGES = [healthy('Function', 'function-go-templating'), healthy('Provider', 'provider-aws-sqs')];

/** Everything that a cluster would hold once this simulation has come to rest. */
export function dumpOf(root: Simulation): any[] {
  root.converge();
  const objects = requestTree(root).flatMap(({ simulation }) => {
    const request: any = simulation.request;
    const resources = [...simulation.resources.values()].flatMap(({ object, connectionDetails: data }: any) => {
      const secret = (named: any, content = {}) =>
        named ? [{ ...reference('v1', 'Secret', named.name, object.metadata.namespace), data: content }] : [];
      return [
        ...(platform.xrdOf(object) ? [] : [object]),
        ...secret(object.spec?.writeConnectionSecretToRef, data),
        ...secret(object.spec?.forProvider?.passwordSecretRef),
      ];
    });
    const revision = revisionOf(simulation.composition, request.spec.crossplane.compositionRevisionRef.name);
    return [request, ...resources, platform.xrdOf(request), revision];
  });
  return JSON.parse(JSON.stringify([...objects, ...platform.environment, ...PACKAGES]));
}

/** A value is a status, or `[status, message, further fields]`. */
export function conditions(all: Record<string, string | [string, string, object?]>): any {
  return {
    conditions: Object.entries(all).map(([type, value]) => {
      const [status, message, more] = [value].flat() as [string, string?, object?];
      return { type, status, ...(message && { message }), ...more };
    }),
  };
}

export const READY = conditions({ Synced: 'True', Ready: 'True' });

/** A live Gadget `team/one` with these resources, followed by them and by what defines it. */
export function liveGadget(status: any, resources: Record<string, any>, more: any = {}): any[] {
  const resourceRefs = Object.values(resources).map(({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    name: metadata.name,
  }));
  const crossplane = { compositionRef: { name: 'gadget' }, compositionRevisionRef: { name: 'gadget-1' }, resourceRefs };
  const request = {
    apiVersion: `${GROUP}/v1`,
    kind: 'Gadget',
    metadata: { name: 'one', namespace: 'team', uid: 'uid-one', generation: 1, ...more.metadata },
    spec: { ...more.spec, crossplane: { ...crossplane, ...more.crossplane } },
    status,
  };
  const owner = { apiVersion: request.apiVersion, kind: 'Gadget', name: 'one', uid: 'uid-one', controller: true };
  const composed = Object.entries(resources).map(([key, resource]) => ({
    ...resource,
    metadata: {
      namespace: 'team',
      ownerReferences: [owner],
      ...resource.metadata,
      annotations: { 'crossplane.io/composition-resource-name': key, ...resource.metadata.annotations },
    },
  }));
  return [request, ...composed, xrd('Gadget'), revisionOf(composition('gadget'), 'gadget-1'), ...PACKAGES];
}

export const asList = (items: any[]) => printYaml([{ apiVersion: 'v1', kind: 'List', items }]);

export function explainText(objects: any[], target = 'gadget/one', ...flags: string[]) {
  const stdin = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects });
  return airframe(['explain', target, '--from', '-', ...flags], { stdin });
}

export async function explain(objects: any[], target?: string, ...flags: string[]) {
  const { stdout, exitCode } = await explainText(objects, target, '--format=json', ...flags);
  const { findings, ...rest } = JSON.parse(stdout);
  const errors = findings.filter(({ severity }) => severity === 'error');
  return { ...rest, exitCode, stdout, findings, errors, first: findings[0], codes: findings.map(({ code }) => code) };
}

export const child = (tree: any, key: string) => tree.children.find((each) => each.key === key);

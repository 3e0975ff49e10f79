import * as kplus from 'cdk8s-plus-29';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { z } from 'zod';
import { Remote } from 'cdk8s-airframe';
import * as kubernetes from '../../../../imports/kubernetes.m.crossplane.io.js';
import { contract } from '../../../../products/workload/contract.js';
import { toXrd } from '../../../../src/authoring/contract/index.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { converged, desired, load, request, start, synthesise, thing } from '../../../authoring/compile/support.js';
import { example, platform, progress } from '../../../products/remote-platform.js';
import { readinessCases } from '../../../authoring/providers/readiness-cases.js';
import { docExample } from '../../../support/docs.js';
import {
  crdsFor,
  eventually,
  program,
  startApiServer,
  startDaemon,
  type ApiServer,
  type Daemon,
} from '../../support/index.js';
import { realFunction } from '../../support/real-function.js';
import { applied, evaluateQueries, shell } from './support.js';

// One server is both the control plane and the target. It has controllers, and no kubelet.
let server: ApiServer;
let controllers: Daemon;

beforeAll(async () => {
  server = await startApiServer();
  await server.installCrds([...crdsFor([kubernetes.Object.definition]), crdFromXrd(toXrd(contract))]);
  for (const name of ['maps', 'team']) await server.createNamespace(name);
  const flags = [`--kubeconfig=${server.kubeconfig}`, '--secure-port=0', '--leader-elect=false'];
  const wanted = '--controllers=deployment,replicaset,statefulset,daemonset,job,serviceaccount';
  controllers = startDaemon(program('kube-controller-manager'), [...flags, wanted], server.folder);
});
afterAll(async () => {
  await controllers?.stop();
  await server.stop();
});

const inner = (object) => object.spec.forProvider.manifest;
const objectsIn = (resources): any[] => Object.values<any>(resources).filter(({ kind }) => kind === 'Object');
const remoteOf = async (object): Promise<any> => (await server.get(inner(object))).body;
const verdicts = async (objects: any[]) =>
  evaluateQueries(
    await Promise.all(objects.map(async (it) => ({ query: it.spec.readiness.celQuery, object: await remoteOf(it) }))),
  );

/** As the provider does: the manifest goes to the target as the Object stores it. */
async function provide(objects: any[], options: object = {}): Promise<void> {
  for (const object of objects)
    await applied(server, inner(await applied(server, object)), { manager: 'provider', ...options });
}

/** Does the kubelet's part for every pod of a namespace. */
async function runPods(namespace: string, ready: 'True' | 'False'): Promise<void> {
  const { items } = (await server.request('GET', `/api/v1/namespaces/${namespace}/pods`)).body as any;
  for (const { metadata, spec } of items) {
    const phase = spec.restartPolicy === 'Never' ? 'Succeeded' : 'Running';
    const status = {
      phase,
      conditions: [{ type: 'Ready', status: ready, lastTransitionTime: '2020-01-01T00:00:00Z' }],
    };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: metadata.name, namespace }, status };
    await server.apply(pod, { manager: 'kubelet', subresource: 'status' });
  }
}

it("the provider's CEL tells ready from unready for each kind, and refuses a bare field", () => {
  const cases = readinessCases();
  const answers = evaluateQueries(cases);
  expect(cases.map(({ name }, at) => [name, answers[at]])).toEqual(cases.map(({ name, ready }) => [name, { ready }]));
  expect(evaluateQueries([{ query: 'object.done', object: { done: true } }])).toEqual([
    { ready: false, error: 'the query is not statically boolean' },
  ]);
});

it('the target accepts a Workload of every class, under the restricted pod standard too', async () => {
  const sizes = ['small', 'medium', 'large'];
  for (const [at, availability] of ['development', 'standard', 'production'].entries()) {
    for (const size of sizes) {
      const stated = example(
        'workload',
        { size, availability, env: at === 0 ? undefined : { EMPTY: '', FLAG: 'true' } },
        { name: `${size}.${availability}` },
      );
      const [namespace, ...others] = objectsIn(platform.render(stated).resources);
      await provide([namespace]);
      await applied(server, {
        ...inner(namespace),
        metadata: { ...inner(namespace).metadata, labels: { 'pod-security.kubernetes.io/warn': 'restricted' } },
      });
      for (const object of others) {
        const { ok, message, warnings } = await server.apply(inner(await applied(server, object)), { dryRun: true });
        expect([ok, warnings], message).toEqual([true, []]);
      }
    }
  }
});

it('a Workload is ready only while it is rolled out, and counts what the target reports', async () => {
  const simulation = platform.simulate(example('workload')).converge();
  const namespace = simulation.status.namespace as string;
  const deployment = () => simulation.resources['remote/deployment'];
  const until = (ready: 'True' | 'False', wanted: object) =>
    eventually(async () => {
      await runPods(namespace, ready);
      const { status } = await remoteOf(deployment());
      return Object.entries(wanted).every(([field, value]) => status[field] === value);
    }, JSON.stringify(wanted));
  const isReady = async () => (await verdicts([deployment()]))[0];

  await provide(objectsIn(simulation.resources));
  await until('False', { updatedReplicas: 2 });
  expect(await verdicts(objectsIn(simulation.resources))).toEqual([{ ready: true }, { ready: false }, { ready: true }]);
  await until('True', { availableReplicas: 2 });
  expect(await isReady()).toEqual({ ready: true });

  // The old pods still serve, so the Deployment says Available.
  await provide(objectsIn(simulation.update({ image: 'tiles:2' }).converge().resources));
  expect(await isReady()).toEqual({ ready: false });
  await until('True', { observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2 });
  expect(await isReady()).toEqual({ ready: true });

  await until('False', { availableReplicas: undefined });
  expect(await isReady()).toEqual({ ready: false });
});

it('cdk8s-plus constructs arrive through the real function, and are ready once their controllers have finished', async () => {
  const containers = [{ image: 'web', portNumber: 80 }];
  const yaml = synthesise(thing(z.object({})), (variant) => {
    const providerConfig = { kind: 'ProviderConfig', name: 'edge' } as const;
    const remote = new Remote(variant, 'remote', { kind: kubernetes.Object, providerConfig, createNamespace: true });
    const serviceAccount = new kplus.ServiceAccount(remote, 'account');
    const role = new kplus.Role(remote, 'role');
    role.allowRead(
      new kplus.ConfigMap(remote, 'config', { data: { a: 'b' } }),
      new kplus.Secret(remote, 'secret', { stringData: { a: 'b' } }),
    );
    role.bind(serviceAccount);
    new kplus.StatefulSet(remote, 'set', { containers, serviceAccount });
    new kplus.Job(remote, 'job', { containers });
    new kplus.DaemonSet(remote, 'daemon', { containers });
  });
  const all = desired(converged(start(load(yaml), request(), { engine: realFunction.engine })));
  await provide([all['remote/namespace'], ...objectsIn(all)]);
  const waiting = [all['remote/set'], all['remote/job']];
  expect(await verdicts(waiting)).toEqual([{ ready: false }, { ready: false }]);
  await eventually(async () => {
    await runPods(inner(all['remote/namespace']).metadata.name, 'True');
    return (await verdicts([...waiting, all['remote/daemon']])).every(({ ready }) => ready);
  }, 'the StatefulSet, the Job and the DaemonSet');
});

it("the runbook's commands show the message, and let the Objects go", async () => {
  const stated = example('workload');
  const simulation = platform.simulate(stated).converge().fail('remote/service', 'connection refused').converge();
  const objects = objectsIn(simulation.resources);
  for (const object of [stated, ...objects]) await applied(server, object);
  const conditions = simulation.conditions.map((it) => ({ ...it, lastTransitionTime: '2030-01-01T00:00:00Z' }));
  await applied(server, { ...stated, spec: undefined, status: { conditions } }, { subresource: 'status' });
  const printed = shell(
    server,
    docExample('products/workload.md', 'inspect') + docExample('products/workload.md', 'abandon'),
  );
  expect(printed).toContain(progress(simulation).message);
  for (const object of objects)
    expect((await server.get(object)).body).toHaveProperty('spec.managementPolicies', ['Observe']);
});

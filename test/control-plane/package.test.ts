import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, it, onTestFinished } from 'vitest';
import { GO_TEMPLATING } from '../../src/core/model/crossplane.js';
import { composition, distFiles, xrd } from '../analysis/catalog/fixtures.js';
import { airframe } from '../support/cli.js';
import { docExample } from '../support/docs.js';
import { ROOT, scratch } from '../support/files.js';
import { accepted, reference, sharedPlane } from './support/index.js';
import { forward, pathsIn } from './support/layout.js';
import { isTrue } from './support/plane.js';

const namespace = reference('v1', 'Namespace', 'packaged');
// The control plane has the function already, under the name that dist/ gives it. One of another repository is new to it.
const FUNCTION = GO_TEMPLATING.package.replace('crossplane-contrib', 'packaged');

/** Composes a kind whose provider the control plane lacks, and which nothing has activated. */
const RELEASE = `{{- $release := get (.observed.resources | default dict) "release" | default dict }}
apiVersion: helm.m.crossplane.io/v1beta1
kind: Release
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: release
    gotemplating.fn.crossplane.io/ready: "{{ ternary "True" "False" (eq (getResourceCondition "Ready" $release).Status "True") }}"
spec:
  forProvider:
    chart: { name: broker }`;

it('Crossplane installs a pushed package with its dependencies, and requests for its products become Ready', async () => {
  const plane = await sharedPlane();
  const { api } = plane;
  const dist = scratch({
    ...distFiles(xrd({}), composition('packaged', RELEASE)),
    'dist/queue.yaml': readFileSync(join(ROOT, 'dist/queue.k8s.yaml'), 'utf8').replaceAll(
      'platform.example.org',
      'packaged.example.org',
    ),
  });
  const uploads = await forward({ host: '127.0.0.1', port: 0 }, { path: pathsIn(plane.folder).uploads });
  onTestFinished(() => void uploads.close());
  const target = `127.0.0.1:${(uploads.address() as AddressInfo).port}/acme/platform:v1.0.0`;
  const flags = ['--dist', dist, '--dependency', `function-go-templating=${FUNCTION}`, '--push', target];
  const { exitCode, stdout, stderr } = await airframe(['package', '--output', join(dist, 'a.xpkg'), ...flags], {
    env: { HOME: dist },
  });
  expect([exitCode, stderr], stdout).toEqual([0, '']);

  const configuration: any = load(docExample('operate/package.md', 'install').replace('ghcr.io', 'xpkg.crossplane.io'));
  const dependencies = [
    reference('pkg.crossplane.io/v1', 'Function', 'packaged-function-go-templating'),
    reference('pkg.crossplane.io/v1', 'Provider', 'crossplane-contrib-provider-helm'),
  ];
  const requests = [
    { ...reference('shop.example.org/v1', 'Queue', 'broker', 'packaged'), spec: {} },
    {
      ...reference('packaged.example.org/v1alpha1', 'Queue', 'jobs', 'packaged'),
      spec: { availability: 'development' },
    },
  ];
  for (const object of [namespace, configuration]) accepted(await api.apply(object));
  for (const object of [...dependencies, configuration])
    await plane.until(object, (live) => isTrue(live, 'Healthy'), 'to be Healthy');
  for (const request of requests) await plane.submit(request);
  for (const request of requests) await plane.ready(request);
  const kinds = await Promise.all(
    requests.map(async (it) => [...(await plane.composed(it)).values()].map(({ kind }) => kind)),
  );
  expect(kinds).toEqual([['Release'], expect.arrayContaining(['Queue', 'MetricAlarm'])]);

  for (const request of requests) accepted(await api.delete(request));
  for (const request of requests) await plane.gone(request);
  accepted(await api.delete(configuration));
  // Until its revision has left the Lock, Crossplane would install the dependencies again.
  const lock = reference('pkg.crossplane.io/v1beta1', 'Lock', 'lock');
  await plane.until(
    lock,
    ({ packages }) => packages.every(({ kind }) => kind !== 'Configuration'),
    'to lose the package',
  );
  await plane.gone(
    reference('apiextensions.crossplane.io/v2', 'CompositeResourceDefinition', 'queues.shop.example.org'),
  );
  for (const object of [...dependencies, namespace]) accepted(await api.delete(object));
});

import { ApiObject, JsonPatch, Size } from 'cdk8s';
import { allowAbsent, coalesce, concat, entries, map, match, text, token } from 'cdk8s-airframe';
import type { AnyContract, Expr, Input, Variant } from 'cdk8s-airframe';
import { Deployment } from 'cdk8s-airframe/kubernetes';
import * as kplus from 'cdk8s-plus-29';
import type { Construct } from 'constructs';
import type { Availability, Size as SizeClass } from '../shared/classes.js';
import { column } from '../shared/tables.js';

const SIZES = {
  small: { cpuMillis: 250, memoryMib: 256 },
  medium: { cpuMillis: 1000, memoryMib: 1024 },
  large: { cpuMillis: 2000, memoryMib: 4096 },
};

const AVAILABILITY = {
  development: { replicas: 1 },
  standard: { replicas: 2 },
  production: { replicas: 3 },
};

export const SERVER_TABLES = { sizes: SIZES, availability: AVAILABILITY };

interface ServerProps {
  readonly tables: typeof SERVER_TABLES;
  readonly spec: {
    readonly image: Expr<string>;
    readonly port: Expr<number>;
    readonly size: Expr<SizeClass>;
    readonly availability: Expr<Availability>;
    readonly env: Expr<Readonly<Record<string, string>> | undefined>;
  };
  /** The namespace that the scope puts it in. */
  readonly namespace: Input<string>;
  /** Variables from Secrets. They come first, so that the request's can refer to them. */
  readonly secretEnv?: readonly object[];
}

interface Server {
  readonly deployment: kplus.Deployment;
  readonly service: kplus.Service;
  readonly host: Expr<string>;
  readonly availableReplicas: Expr<number>;
}

/** A Deployment and its Service, on whichever cluster `scope` stands for. */
export function addServer(
  variant: Pick<Variant<AnyContract>, 'statusOf'>,
  scope: Construct,
  { tables, spec, namespace, secretEnv = [] }: ServerProps,
): Server {
  const size = match(spec.size, tables.sizes);
  const memory = Size.mebibytes(token(size.memoryMib));
  const port = token(spec.port);
  const deployment = new kplus.Deployment(scope, 'deployment', {
    replicas: token(match(spec.availability, column(tables.availability, 'replicas'))),
  });
  const container = deployment.addContainer({
    image: token(spec.image),
    portNumber: port,
    resources: {
      cpu: { request: kplus.Cpu.millis(token(size.cpuMillis)) },
      memory: { request: memory, limit: memory },
    },
    startup: kplus.Probe.fromTcpSocket({ failureThreshold: 30 }),
    readiness: kplus.Probe.fromTcpSocket(),
    securityContext: {
      capabilities: { drop: [kplus.Capability.ALL] },
      seccompProfile: { type: kplus.SeccompProfileType.RUNTIME_DEFAULT },
    },
  });
  container.mount('/tmp', kplus.Volume.fromEmptyDir(scope, 'tmp', 'tmp'));

  // cdk8s-plus takes no list of unknown length, and its own spreading is a hard rule that small clusters cannot meet.
  const env = concat(
    secretEnv,
    map(entries(spec.env), ({ key, value }) => ({ name: key, value })),
  );
  const spread = {
    topologyKey: 'topology.kubernetes.io/zone',
    maxSkew: 1,
    whenUnsatisfiable: 'ScheduleAnyway',
    labelSelector: { matchLabels: deployment.matchLabels },
  };
  ApiObject.of(deployment).addJsonPatch(
    JsonPatch.add('/spec/template/spec/containers/0/env', env),
    JsonPatch.add('/spec/template/spec/topologySpreadConstraints', [spread]),
  );

  const service = new kplus.Service(scope, 'service', { selector: deployment, ports: [{ port, targetPort: port }] });
  return {
    deployment,
    service,
    host: text`${service.name}.${namespace}.svc`,
    // Kubernetes leaves out a count of zero.
    availableReplicas: coalesce(allowAbsent(variant.statusOf(deployment, Deployment).availableReplicas), 0),
  };
}

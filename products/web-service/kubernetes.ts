import { extendContract, Request, token, Variant, type Product } from 'cdk8s-airframe';
import type * as kplus from 'cdk8s-plus-29';
import { contract as databaseContract } from '../database/contract.js';
import { addServer, SERVER_TABLES } from '../workload/server.js';
import { DATABASE_VARIABLES, type contract } from './contract.js';

export class KubernetesWebService extends Variant<typeof contract> {
  static readonly tables = SERVER_TABLES;
  readonly resources: {
    readonly database: Request<typeof databaseContract>;
    readonly deployment: kplus.Deployment;
    readonly service: kplus.Service;
  };

  constructor(product: Product<typeof contract>, tables = KubernetesWebService.tables) {
    super(product, 'kubernetes');
    const { spec, request } = this;
    const { group } = product.contract;
    // The platform's own Database may have further fields, or another version.
    // oxlint-disable-next-line typescript/consistent-type-assertions
    const installed = product.node.scope?.node.tryFindChild('database') as Product<typeof databaseContract> | undefined;
    const database = new Request(this, 'database', {
      contract: installed?.contract ?? extendContract(databaseContract, { group }),
      spec: { size: spec.size, availability: spec.availability },
    });

    const secretEnv = Object.entries(DATABASE_VARIABLES).map(([name, key]) => ({
      name,
      valueFrom: { secretKeyRef: { name: database.connectionSecretName, key } },
    }));
    const { deployment, service, ...status } = addServer(this, this, {
      tables,
      spec,
      namespace: request.namespace,
      secretEnv,
    });
    deployment.node.addDependency(database);
    // A pod reads its variables once, so a new host has to restart it.
    deployment.podMetadata.addAnnotation(`${group}/database-host`, token(database.status.host));

    this.setStatus({ ...status, databaseHost: database.status.host });
    this.resources = { database, deployment, service };
  }
}

import { Request, token, Variant, type Product } from 'cdk8s-airframe';
import { contract as databaseContract } from '../database/contract.js';
import { addServer } from '../workload/server.js';
import { DATABASE_VARIABLES, type contract } from './contract.js';

export class KubernetesWebService extends Variant<typeof contract> {
  constructor(product: Product<typeof contract>) {
    super(product, 'kubernetes');
    const { spec, request } = this;
    const database = new Request(this, 'database', {
      contract: databaseContract,
      spec: { size: spec.size, availability: spec.availability },
    });

    const secretEnv = Object.entries(DATABASE_VARIABLES).map(([name, key]) => ({
      name,
      valueFrom: { secretKeyRef: { name: database.connectionSecretName, key } },
    }));
    const { deployment, ...status } = addServer(this, this, { spec, namespace: request.namespace, secretEnv });
    deployment.node.addDependency(database);
    // A pod reads its variables once, so a new host has to restart it.
    deployment.podMetadata.addAnnotation('platform.example.org/database-host', token(database.status.host));

    this.setStatus({ ...status, databaseHost: database.status.host });
  }
}

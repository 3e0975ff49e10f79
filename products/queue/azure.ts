import { at, eq, isPresent, match, text, Variant, When, type Product } from 'cdk8s-airframe';
import * as authorization from '../../imports/authorization.azure.m.upbound.io.js';
import * as servicebus from '../../imports/servicebus.azure.m.upbound.io.js';
import { azure } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { azureAlarm, type AzureAlarm } from '../shared/alarms.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import { ALARM_DESCRIPTION, DELIVERIES, LEASE_SECONDS, publish, TABLES } from './promises.js';

const QUEUE = 'messages';

export class AzureQueue extends Variant<typeof contract> {
  static readonly tables = TABLES;
  readonly resources: {
    readonly namespace: servicebus.ServiceBusNamespace;
    readonly queue: servicebus.Queue;
    readonly 'granted/send': authorization.RoleAssignment;
    readonly 'granted/receive': authorization.RoleAssignment;
    readonly alarm: AzureAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AzureQueue.tables) {
    super(product, 'azure');
    const { spec, tags } = this;
    const environment = this.environment(azure);
    const identity = cloudIdentity(this, 'Queue', servicebus.ServiceBusNamespace, environment);
    const grantee = at(environment.identities, this.request.namespace);

    const namespace = new servicebus.ServiceBusNamespace(this, 'namespace', {
      metadata: { externalName: identity.name },
      spec: {
        forProvider: {
          location: environment.location,
          resourceGroupName: environment.resourceGroup,
          // It cannot change to or from Premium, so it cannot follow the class.
          sku: 'Standard',
          // A shared key would still work after the grant is revoked.
          localAuthEnabled: false,
          minimumTlsVersion: '1.2',
          tags,
        },
      },
    });
    const namespaceId = namespace.status.atProvider.id;

    // Every queue has a dead-letter queue built in, which the same roles cover.
    const queue = new servicebus.Queue(this, 'queue', {
      metadata: { externalName: QUEUE },
      spec: {
        forProvider: {
          namespaceId,
          defaultMessageTtl: text`P${match(spec.availability, column(tables.availability, 'retentionDays'))}D`,
          deadLetteringOnMessageExpiration: true,
          maxDeliveryCount: DELIVERIES,
          // The provider compares durations as text, and Azure reports this one in minutes.
          lockDuration: `PT${LEASE_SECONDS / 60}M`,
        },
      },
    });
    const { id } = queue.status.atProvider;

    const granted = new When(this, 'granted', isPresent(grantee));
    this.exemptFromRetention(granted);
    const grant = (key: string, roleDefinitionName: string): authorization.RoleAssignment =>
      new authorization.RoleAssignment(granted, key, {
        metadata: { externalName: identity.idOf(`granted/${key}`) },
        spec: { forProvider: { scope: id, roleDefinitionName, principalId: grantee } },
      });

    this.resources = {
      namespace,
      queue,
      'granted/send': grant('send', 'Azure Service Bus Data Sender'),
      'granted/receive': grant('receive', 'Azure Service Bus Data Receiver'),
      alarm: azureAlarm(this, {
        identity,
        description: ALARM_DESCRIPTION,
        namespace: 'Microsoft.ServiceBus/namespaces',
        metric: 'DeadletteredMessages',
        targetId: namespaceId,
        threshold: 0,
      }),
    };

    this.retainWhen(eq(spec.availability, 'production'));
    const endpoint = text`${identity.name}.servicebus.windows.net`;
    publish(
      this,
      { id, endpoint, sendTo: QUEUE, receiveFrom: QUEUE, deadLetters: `${QUEUE}/$deadletterqueue` },
      grantee,
    );
  }
}

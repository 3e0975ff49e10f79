import { at, eq, isPresent, match, mul, required, text, Variant, When } from 'cdk8s-airframe';
import type { Input, Product } from 'cdk8s-airframe';
import type { Construct } from 'constructs';
import * as pubsub from '../../imports/pubsub.gcp.m.upbound.io.js';
import { gcp } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { gcpAlarm, type GcpAlarm } from '../shared/alarms.js';
import { column } from '../shared/tables.js';
import type { contract } from './contract.js';
import {
  ALARM_DESCRIPTION,
  DAY_SECONDS,
  DEAD_LETTER_SUFFIX,
  DELIVERIES,
  LEASE_SECONDS,
  publish,
  TABLES,
} from './promises.js';

type Member = Input<string | undefined>;

export class GcpQueue extends Variant<typeof contract> {
  static readonly tables = TABLES;
  readonly resources: {
    readonly topic: pubsub.Topic;
    readonly queue: pubsub.Subscription;
    readonly 'dead-topic': pubsub.Topic;
    readonly 'dead-letters': pubsub.Subscription;
    readonly 'forward-from': pubsub.SubscriptionIAMMember;
    readonly 'forward-to': pubsub.TopicIAMMember;
    readonly 'granted/send': pubsub.TopicIAMMember;
    readonly 'granted/receive': pubsub.SubscriptionIAMMember;
    readonly 'granted/dead-letters': pubsub.SubscriptionIAMMember;
    readonly alarm: GcpAlarm;
  };

  constructor(product: Product<typeof contract>, tables = GcpQueue.tables) {
    super(product, 'gcp');
    const { spec, tags: labels } = this;
    const environment = this.environment(gcp);
    const { project } = environment;
    const identity = cloudIdentity(this, 'Queue', pubsub.Topic, environment, { reserve: DEAD_LETTER_SUFFIX.length });
    const { name } = identity;
    const deadName = text`${name}${DEAD_LETTER_SUFFIX}`;
    const grantee = at(environment.identities, this.request.namespace);
    const projectNumber = required(
      environment.projectNumber,
      'A Queue needs projectNumber in the EnvironmentConfig gcp.',
    );
    const days = match(spec.availability, column(tables.availability, 'retentionDays'));

    const topicNamed = (key: string, externalName: Input<string>): pubsub.Topic =>
      new pubsub.Topic(this, key, { metadata: { externalName }, spec: { forProvider: { project, labels } } });
    // By default, a subscription that nobody reads for 31 days is deleted with its messages.
    const settings = { project, ackDeadlineSeconds: LEASE_SECONDS, expirationPolicy: { ttl: '' }, labels };

    const deadTopic = topicNamed('dead-topic', deadName);
    const deadLetters = new pubsub.Subscription(this, 'dead-letters', {
      metadata: { externalName: deadName },
      spec: {
        forProvider: {
          ...settings,
          topic: deadTopic.status.atProvider.id,
          messageRetentionDuration: `${31 * DAY_SECONDS}s`,
        },
      },
    });

    const topic = topicNamed('topic', name);
    const queue = new pubsub.Subscription(this, 'queue', {
      metadata: { externalName: name },
      spec: {
        forProvider: {
          ...settings,
          topic: topic.status.atProvider.id,
          messageRetentionDuration: text`${mul(days, DAY_SECONDS)}s`,
          deadLetterPolicy: { deadLetterTopic: deadTopic.status.atProvider.id, maxDeliveryAttempts: DELIVERIES },
          retryPolicy: { minimumBackoff: '10s', maximumBackoff: '600s' },
        },
      },
    });

    // A topic drops what it gets while it has no subscription, so each grant waits for that.
    const maySend = (
      scope: Construct,
      key: string,
      to: Input<string>,
      member: Member,
      after: pubsub.Subscription,
    ): pubsub.TopicIAMMember =>
      new pubsub.TopicIAMMember(scope, key, {
        spec: { forProvider: { project, topic: to, role: 'roles/pubsub.publisher', member } },
      }).dependsOn(after);
    const mayReceive = (
      scope: Construct,
      key: string,
      from: Input<string>,
      member: Member,
      after: pubsub.Subscription,
    ): pubsub.SubscriptionIAMMember =>
      new pubsub.SubscriptionIAMMember(scope, key, {
        spec: { forProvider: { project, subscription: from, role: 'roles/pubsub.subscriber', member } },
      }).dependsOn(after);

    // Without these two grants to its own account, Pub/Sub forwards no dead letter, and reports no error.
    const pubsubItself = text`serviceAccount:service-${projectNumber}@gcp-sa-pubsub.iam.gserviceaccount.com`;
    const granted = new When(this, 'granted', isPresent(grantee));
    this.exemptFromRetention(granted);

    this.resources = {
      topic,
      queue,
      'dead-topic': deadTopic,
      'dead-letters': deadLetters,
      'forward-from': mayReceive(this, 'forward-from', name, pubsubItself, queue),
      'forward-to': maySend(this, 'forward-to', deadName, pubsubItself, deadLetters),
      'granted/send': maySend(granted, 'send', name, grantee, queue),
      'granted/receive': mayReceive(granted, 'receive', name, grantee, queue),
      'granted/dead-letters': mayReceive(granted, 'dead-letters', deadName, grantee, deadLetters),
      alarm: gcpAlarm(this, {
        identity,
        subject: 'dead letters',
        description: ALARM_DESCRIPTION,
        metric: 'pubsub.googleapis.com/subscription/num_undelivered_messages',
        resource: { type: 'pubsub_subscription', label: 'subscription_id', value: deadName },
        threshold: 0,
      }),
    };

    this.retainWhen(eq(spec.availability, 'production'));
    const { id } = queue.status.atProvider;
    const addresses = {
      sendTo: topic.status.atProvider.id,
      receiveFrom: id,
      deadLetters: deadLetters.status.atProvider.id,
    };
    publish(this, { id, endpoint: 'pubsub.googleapis.com', ...addresses }, grantee);
  }
}

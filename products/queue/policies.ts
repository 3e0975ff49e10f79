import { policy } from 'cdk8s-airframe/policy';
import type * as gcp from '../../imports/pubsub.gcp.m.upbound.io.js';
import type * as azure from '../../imports/servicebus.azure.m.upbound.io.js';
import type * as aws from '../../imports/sqs.aws.m.upbound.io.js';
import { everythingIsKept, grantsAreRevoked, isProduction, isPubsubItself } from '../shared/checks.js';
import type { contract } from './contract.js';

type Queue = typeof contract;

const kind = 'Queue';
const AWS = 'sqs.aws/Queue';
const AZURE = 'servicebus.azure/Queue';
const GCP = 'pubsub.gcp/Subscription';

export const secured = policy<Queue>({
  kind,
  name: "Every queue is encrypted, and admits only the namespace's identity.",
  check({ every, status }) {
    // Azure and GCP always encrypt what they store.
    every<aws.QueueFields>(
      AWS,
      ({ spec: { forProvider: it } }) => it.sqsManagedSseEnabled === true || it.kmsMasterKeyId !== undefined,
    );
    every<aws.QueuePolicyFields>(
      'QueuePolicy',
      ({
        spec: {
          forProvider: { policy: document = '' },
        },
      }) => !document.includes('*'),
    );
    every<azure.ServiceBusNamespaceFields>(
      'ServiceBusNamespace',
      ({ spec }) => spec.forProvider.localAuthEnabled === false,
    );
    for (const grant of ['TopicIAMMember', 'SubscriptionIAMMember']) {
      every<gcp.TopicIAMMemberFields>(
        grant,
        ({
          spec: {
            forProvider: { member },
          },
        }) => member === status.identity || isPubsubItself(member),
      );
    }
  },
});

export const deadLettered = policy<Queue>({
  kind,
  name: 'A message that keeps failing moves to a dead-letter queue, which has an alarm.',
  check({ every, some, variant }) {
    if (variant === 'aws') {
      some<aws.QueueFields>(AWS, ({ spec }) => /deadLetterTargetArn/.test(spec.forProvider.redrivePolicy ?? ''));
      some('MetricAlarm');
    } else if (variant === 'azure') {
      every<azure.QueueFields>(AZURE, ({ spec }) => spec.forProvider.maxDeliveryCount !== undefined);
      some('MonitorMetricAlert');
    } else {
      some<gcp.SubscriptionFields>(GCP, ({ spec }) => spec.forProvider.deadLetterPolicy?.deadLetterTopic !== undefined);
      some<gcp.TopicIAMMemberFields>('TopicIAMMember', ({ spec }) => isPubsubItself(spec.forProvider.member));
      some<gcp.SubscriptionIAMMemberFields>('SubscriptionIAMMember', ({ spec }) =>
        isPubsubItself(spec.forProvider.member),
      );
      some('AlertPolicy');
    }
  },
});

export const lasting = policy<Queue>({
  kind,
  name: 'A queue is not deleted for being idle, and keeps messages for a time that its cloud accepts.',
  check({ every }) {
    every<aws.QueueFields>(AWS, ({ spec }) => (spec.forProvider.messageRetentionSeconds ?? 0) <= 14 * 86_400);
    every<azure.QueueFields>(AZURE, ({ spec }) => spec.forProvider.autoDeleteOnIdle === undefined);
    every<gcp.SubscriptionFields>(GCP, ({ spec }) => spec.forProvider.expirationPolicy?.ttl === '');
    every<gcp.SubscriptionFields>(
      GCP,
      ({ spec }) => Number.parseFloat(spec.forProvider.messageRetentionDuration ?? '0s') <= 31 * 86_400,
    );
  },
});

export const revocable = policy<Queue>({
  kind,
  name: "A workload's access is deleted with its resource, in production too.",
  check: ({ every }) =>
    grantsAreRevoked(every, ['QueuePolicy', 'RoleAssignment', 'TopicIAMMember', 'SubscriptionIAMMember']),
});

export const retained = policy<Queue>({
  kind,
  name: 'A production queue outlives its request.',
  when: isProduction,
  check: everythingIsKept,
});

import { at, eq, isPresent, match, mul, text, toJson, Variant, When, type Product } from 'cdk8s-airframe';
import * as sqs from '../../imports/sqs.aws.m.upbound.io.js';
import { aws } from '../environments.js';
import { cloudIdentity } from '../identity.js';
import { awsAlarm, type AwsAlarm } from '../shared/alarms.js';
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

// Nothing that purges a queue or changes its settings.
const RECEIVE = [
  'sqs:ChangeMessageVisibility',
  'sqs:DeleteMessage',
  'sqs:GetQueueAttributes',
  'sqs:GetQueueUrl',
  'sqs:ReceiveMessage',
];

export class AwsQueue extends Variant<typeof contract> {
  static readonly tables = TABLES;
  readonly resources: {
    readonly queue: sqs.Queue;
    readonly 'dead-letters': sqs.Queue;
    readonly 'granted/queue': sqs.QueuePolicy;
    readonly 'granted/dead-letters': sqs.QueuePolicy;
    readonly alarm: AwsAlarm;
  };

  constructor(product: Product<typeof contract>, tables = AwsQueue.tables) {
    super(product, 'aws');
    const { spec, tags } = this;
    const environment = this.environment(aws);
    const { region } = environment;
    const identity = cloudIdentity(this, 'Queue', sqs.Queue, environment, { reserve: DEAD_LETTER_SUFFIX.length });
    const deadName = text`${identity.name}${DEAD_LETTER_SUFFIX}`;
    const grantee = at(environment.identities, this.request.namespace);
    // An encrypted queue refuses plain HTTP and anonymous calls, so it needs no policy that does.
    const settings = { region, sqsManagedSseEnabled: true, visibilityTimeoutSeconds: LEASE_SECONDS, tags };

    const deadLetters = new sqs.Queue(this, 'dead-letters', {
      metadata: { externalName: identity.idOf('dead-letters') },
      spec: { forProvider: { ...settings, name: deadName, messageRetentionSeconds: 14 * DAY_SECONDS } },
    });

    const queue = new sqs.Queue(this, 'queue', {
      metadata: { externalName: identity.idOf('queue') },
      spec: {
        forProvider: {
          ...settings,
          name: identity.name,
          messageRetentionSeconds: mul(
            match(spec.availability, column(tables.availability, 'retentionDays')),
            DAY_SECONDS,
          ),
          redrivePolicy: toJson({
            deadLetterTargetArn: deadLetters.status.atProvider.arn,
            maxReceiveCount: DELIVERIES,
          }),
        },
      },
    });

    // The queue's own field `policy` keeps its value when it is left out, so it could not revoke.
    const granted = new When(this, 'granted', isPresent(grantee));
    this.exemptFromRetention(granted);
    const grant = (key: string, { status }: sqs.Queue, actions: string[]): sqs.QueuePolicy => {
      const { arn, url: queueUrl } = status.atProvider;
      const statement = {
        Sid: 'Workloads',
        Effect: 'Allow',
        Principal: { AWS: grantee },
        Action: actions,
        Resource: arn,
      };
      const policy = toJson({ Version: '2012-10-17', Statement: [statement] });
      return new sqs.QueuePolicy(granted, key, { spec: { forProvider: { region, queueUrl, policy } } });
    };

    this.resources = {
      queue,
      'dead-letters': deadLetters,
      'granted/queue': grant('queue', queue, [...RECEIVE, 'sqs:SendMessage']),
      'granted/dead-letters': grant('dead-letters', deadLetters, RECEIVE),
      alarm: awsAlarm(this, {
        identity,
        description: ALARM_DESCRIPTION,
        namespace: 'AWS/SQS',
        metric: 'ApproximateNumberOfMessagesVisible',
        dimensions: { QueueName: deadName },
        threshold: 0,
      }),
    };

    this.retainWhen(eq(spec.availability, 'production'));
    const { arn: id, url } = queue.status.atProvider;
    const endpoint = text`sqs.${region}.amazonaws.com`;
    publish(
      this,
      { id, endpoint, sendTo: url, receiveFrom: url, deadLetters: deadLetters.status.atProvider.url },
      grantee,
    );
  }
}

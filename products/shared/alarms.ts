// The key `alarm`: it fires while one metric is above a threshold.
import { text, type Input } from 'cdk8s-airframe';
import * as cloudwatch from '../../imports/cloudwatch.aws.m.upbound.io.js';
import * as insights from '../../imports/insights.azure.m.upbound.io.js';
import * as monitoring from '../../imports/monitoring.gcp.m.upbound.io.js';
import { aws, azure, gcp } from '../environments.js';
import type { CloudIdentity } from '../identity.js';
import type { Owner } from './owner.js';

export type AwsAlarm = cloudwatch.MetricAlarm;
export type AzureAlarm = insights.MonitorMetricAlert;
export type GcpAlarm = monitoring.AlertPolicy;

interface AlarmProps {
  readonly identity: CloudIdentity;
  readonly description: string;
  readonly metric: string;
  readonly threshold: Input<number>;
  /**
   * For a metric that the cloud measures rarely: one sample is enough.
   * @default false, which takes 15 minutes of samples
   */
  readonly sparse?: boolean;
}

export interface AwsAlarmProps extends AlarmProps {
  readonly namespace: string;
  readonly dimensions: Readonly<Record<string, Input<string>>>;
}

export function awsAlarm(owner: Owner, props: AwsAlarmProps): AwsAlarm {
  const environment = owner.environment(aws);
  return new cloudwatch.MetricAlarm(owner, 'alarm', {
    metadata: { externalName: props.identity.name },
    spec: {
      forProvider: {
        region: environment.region,
        alarmDescription: props.description,
        namespace: props.namespace,
        metricName: props.metric,
        dimensions: props.dimensions,
        statistic: 'Average',
        comparisonOperator: 'GreaterThanThreshold',
        threshold: props.threshold,
        period: props.sparse === true ? 86_400 : 300,
        evaluationPeriods: props.sparse === true ? 1 : 3,
        alarmActions: [environment.alarmTopicArn],
        tags: owner.tags,
      },
    },
  });
}

export interface AzureAlarmProps extends AlarmProps {
  readonly namespace: string;
  readonly targetId: Input<string>;
  /**
   * One that Azure lists for the metric.
   * @default 'Average'
   */
  readonly aggregation?: 'Average' | 'Maximum';
}

export function azureAlarm(owner: Owner, props: AzureAlarmProps): AzureAlarm {
  const environment = owner.environment(azure);
  return new insights.MonitorMetricAlert(owner, 'alarm', {
    metadata: { externalName: props.identity.name },
    spec: {
      forProvider: {
        resourceGroupName: environment.resourceGroup,
        description: props.description,
        scopes: [props.targetId],
        frequency: props.sparse === true ? 'PT1H' : 'PT5M',
        windowSize: props.sparse === true ? 'PT6H' : 'PT15M',
        criteria: [
          {
            metricNamespace: props.namespace,
            metricName: props.metric,
            aggregation: props.aggregation ?? 'Average',
            operator: 'GreaterThan',
            threshold: props.threshold,
          },
        ],
        action: [{ actionGroupId: environment.actionGroupId }],
        tags: owner.tags,
      },
    },
  });
}

export interface GcpAlarmProps extends AlarmProps {
  /** Follows the name in the alert's title. */
  readonly subject: string;
  readonly resource: { readonly type: string; readonly label: string; readonly value: Input<string> };
}

export function gcpAlarm(owner: Owner, props: GcpAlarmProps): GcpAlarm {
  const environment = owner.environment(gcp);
  const { type, label, value } = props.resource;
  return new monitoring.AlertPolicy(owner, 'alarm', {
    metadata: { externalName: props.identity.idOf('alarm') },
    spec: {
      forProvider: {
        project: environment.project,
        displayName: text`${props.identity.name} ${props.subject}`,
        combiner: 'OR',
        conditions: [
          {
            displayName: props.description,
            conditionThreshold: {
              filter: text`metric.type="${props.metric}" AND resource.type="${type}" AND resource.labels.${label}="${value}"`,
              aggregations: [
                { alignmentPeriod: props.sparse === true ? '3600s' : '300s', perSeriesAligner: 'ALIGN_MEAN' },
              ],
              comparison: 'COMPARISON_GT',
              thresholdValue: props.threshold,
              duration: props.sparse === true ? '0s' : '900s',
            },
          },
        ],
        notificationChannels: environment.notificationChannels,
        userLabels: owner.tags,
      },
    },
  });
}

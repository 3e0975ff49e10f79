import { describe, expect, it } from 'vitest';
import {
  AVAILABILITIES,
  cloudName,
  CLOUDS,
  environmentWith,
  fields,
  keysOf,
  platform,
  platformWith,
  request,
} from './support.js';

const start = (variant: string, availability = 'standard', from = platform, metadata = {}) =>
  from.simulate(request('Queue', { availability }, metadata), { variant }).converge();
const reported = (result: any, key: string) => result.observed[key].status.atProvider;
const byClass = (variant: string, field: string) =>
  AVAILABILITIES.map((each) => fields(start(variant, each), 'queue')[field]);
const grantsOf = (result: any) => keysOf(result).filter((key) => key.startsWith('granted/'));

it('keeps messages for as long as the class says', () => {
  expect(byClass('aws', 'messageRetentionSeconds')).toEqual([86_400, 345_600, 1_209_600]);
  expect(byClass('azure', 'defaultMessageTtl')).toEqual(['P1D', 'P4D', 'P14D']);
  expect(byClass('gcp', 'messageRetentionDuration')).toEqual(['86400s', '345600s', '1209600s']);
});

it('on AWS, redrives to the queue that the alarm watches, to which workloads cannot send', () => {
  const queue = start('aws');
  const { arn, url } = reported(queue, 'dead-letters');
  expect(JSON.parse(fields(queue, 'queue').redrivePolicy)).toEqual({ deadLetterTargetArn: arn, maxReceiveCount: 5 });
  expect(fields(queue, 'alarm').dimensions).toEqual({ QueueName: fields(queue, 'dead-letters').name });
  const [statement] = JSON.parse(fields(queue, 'granted/dead-letters').policy).Statement;
  expect(statement).toMatchObject({ Principal: { AWS: 'arn:aws:iam::111122223333:role/maps' }, Resource: arn });
  expect(statement.Action).not.toContain('sqs:SendMessage');
  expect(queue.connection).toMatchObject({ sendTo: reported(queue, 'queue').url, deadLetters: url });
});

it('on AWS, the longest name leaves room for that of the dead-letter queue', () => {
  const queue = start('aws', 'standard', platform, { name: 'q'.repeat(63), namespace: 'n'.repeat(63) });
  expect(fields(queue, 'dead-letters').name).toHaveLength(80);
});

it('on Azure, grants roles on the queue alone', () => {
  const queue = start('azure');
  expect(grantsOf(queue).map((key) => fields(queue, key).scope)).toEqual([queue.status.id, queue.status.id]);
  expect(queue.connection).toMatchObject({
    endpoint: `${cloudName(queue, 'namespace')}.servicebus.windows.net`,
    sendTo: cloudName(queue, 'queue'),
  });
});

it("on GCP, lets Pub/Sub forward dead letters, and asks for the project's number", () => {
  const queue = start('gcp');
  const member = 'serviceAccount:service-123456789012@gcp-sa-pubsub.iam.gserviceaccount.com';
  expect(fields(queue, 'queue').deadLetterPolicy.deadLetterTopic).toBe(reported(queue, 'dead-topic').id);
  expect(fields(queue, 'forward-from')).toMatchObject({ member, subscription: cloudName(queue, 'queue') });
  expect(fields(queue, 'forward-to')).toMatchObject({ member, topic: cloudName(queue, 'dead-topic') });
  const lacking = platformWith(environmentWith({ projectNumber: undefined }));
  expect(start('gcp', 'standard', lacking).error).toMatch(/needs projectNumber/);
});

describe.each(CLOUDS)('a production Queue on %s', (cloud) => {
  it('loses its grants in the cloud, and nothing else, when the identity is taken away', () => {
    const live = start(cloud, 'production');
    const [grants, before] = [grantsOf(live), live.cloud.resources.length];
    expect(grants.length).toBeGreaterThan(1);
    live.upgrade(platformWith(environmentWith({ identities: {} }))).converge();
    expect(live.deleted.filter((key) => !key.startsWith('usage:')).toSorted()).toEqual(grants.toSorted());
    expect(live.cloud.resources).toHaveLength(before - grants.length);
    expect(live.status).not.toHaveProperty('identity');
    expect(live.ready).toBe(true);
  });

  it('outlives its request, without its grants', () => {
    const live = start(cloud, 'production');
    const left = live.cloud.resources.length - grantsOf(live).length;
    expect(live.teardown().stuck).toEqual([]);
    expect(live.cloud.resources).toHaveLength(left);
  });
});

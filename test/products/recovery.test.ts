// The recipes of docs/products/database.md, on each cloud.
import { App } from 'cdk8s';
import { Platform, Product } from 'cdk8s-airframe';
import type { Rendered, Simulation } from 'cdk8s-airframe/testing';
import { describe, expect, it } from 'vitest';
import { AwsDatabase } from '../../products/database/aws.js';
import { AzureDatabase } from '../../products/database/azure.js';
import { contract } from '../../products/database/contract.js';
import { GcpDatabase } from '../../products/database/gcp.js';
import { docBlocks } from '../support/docs.js';
import {
  cloudName,
  CLOUDS,
  diff,
  DIST,
  docYaml,
  environmentWith,
  externalName,
  fields,
  messages,
  on,
  parse,
  platform,
  platformWith,
  withSpec,
} from './support.js';

const [PLACES, ROTATE, EXISTING, RESTORE, UPGRADE] = ['request', 'rotate', 'existing', 'restore', 'upgrade'].map(
  (name) => docYaml('products/database.md', name),
);
const VENUES = { ...PLACES, metadata: { ...PLACES.metadata, name: 'venues' } };

const servers = ({ cloud }: Rendered) =>
  cloud.resources.filter(({ kind }) => /^(Instance|FlexibleServer|DatabaseInstance)$/.test(kind));

/** Whether the Secret's password is one that the cloud has set. */
const canLogIn = ({ cloud, connection }: Rendered) =>
  cloud.resources.some(({ password }) => password !== undefined && password === connection?.password);

function diskOf(database: Rendered): number {
  const { allocatedStorage, settings, storageMb } = fields(database);
  return allocatedStorage ?? settings?.diskSize ?? storageMb / 1024;
}

function rotate(database: Simulation): void {
  expect(database.ready).toBe(true);
  expect(canLogIn(database.update(ROTATE.spec).converge())).toBe(true);
}

/** The page's entry, with what the console shows for `old`. */
function adopting(old: Rendered, request: string, withIds: boolean): any[] {
  const keys = Object.keys(EXISTING.data.existing['Database/maps/venues'].ids);
  const ids = withIds ? Object.fromEntries(keys.map((key) => [key, externalName(old, key)])) : undefined;
  return environmentWith({ existing: { [`Database/maps/${request}`]: { name: cloudName(old), ids } } });
}

/** The Database with one mistake: its server has another key. */
function rekeyed(): string {
  const app = new App();
  const product = new Product(new Platform(app, 'platform'), 'database', { contract, defaultVariant: 'aws' });
  for (const variant of [new AwsDatabase(product), new AzureDatabase(product), new GcpDatabase(product)]) {
    variant.pinKey(variant.node.findChild('server'), 'primary');
  }
  return app.synthYaml();
}

it('runs every example of the page', () => {
  expect(docBlocks('products/database.md').map(({ name }) => name)).toEqual([
    'request',
    'rotate',
    'existing',
    'restore',
    'upgrade',
  ]);
});

describe.each(CLOUDS)('on %s', (variant) => {
  const isAws = variant === 'aws';
  const start = (stated = PLACES, options = {}, from = platform) =>
    from.simulate(stated, { variant, ...options }).converge();
  const under = (old: Rendered) => (isAws ? platformWith(adopting(old, 'places', true)) : platform);
  const change = (spec: object) =>
    diff({ requests: [on(variant, PLACES)] }, { requests: [on(variant, withSpec(PLACES, spec))] });

  function retained() {
    const old = start();
    const deleted = old.fork();
    deleted.teardown();
    return { old, cloud: deleted.cloud };
  }

  it('rotates the password', async () => {
    const database = start();
    const before = database.fork();
    expect(canLogIn(database)).toBe(true);
    rotate(database);
    expect(database.connection).toEqual({
      ...before.connection,
      password: expect.not.stringContaining(before.connection!.password!),
    });
    expect(database.deleted).toEqual([]);
    expect((await change(ROTATE.spec)).exitCode).toBe(0);
  });

  it('reattaches a retained database to a request of the same name', () => {
    const { old, cloud } = retained();
    const database = start(PLACES, { cloud, cluster: 'later' }, under(old));
    expect(database.status).toEqual(old.status);
    expect(servers(database)).toHaveLength(1);
    const added = database.cloud.resources.slice(cloud.resources.length).map(({ kind }) => kind);
    expect(added).toEqual(variant === 'gcp' ? ['AlertPolicy'] : []);
    expect(canLogIn(database)).toBe(false);
    rotate(database);
  });

  it('reattaches it to a request of another name, which keeps its entry', async () => {
    const { old, cloud } = retained();
    const environment = adopting(old, 'venues', isAws);
    const database = start(VENUES, { cloud }, platformWith(environment));
    expect(database.status).toEqual(old.status);
    expect(servers(database)).toHaveLength(1);
    expect(JSON.stringify(servers(database))).toContain('"request":"venues"');
    expect(canLogIn(database)).toBe(false);
    rotate(database);

    const removed = await diff({ environment, requests: [on(variant, VENUES)] }, { environment: environmentWith() });
    expect(removed.exitCode).toBe(1);
  });

  it('keeps a new request with the old name off a server that moved', () => {
    const { old, cloud } = retained();
    const reserved = platformWith(environmentWith({ existing: { 'Database/maps/places': { name: 'unused' } } }));
    expect(servers(start(PLACES, { cloud }, reserved)).map(({ name }) => name)).toEqual([cloudName(old), 'unused']);
  });

  it.each(['standard', 'production'])('rebuilds a lost control plane without a second %s server', (availability) => {
    const stated = withSpec(PLACES, { availability });
    const old = start(stated);
    const database = start(stated, { cloud: old.cloud, cluster: 'rebuilt' });
    expect(servers(database)).toHaveLength(1);
    expect(database.ready).toBe(!isAws);
    expect(messages(database).includes('already exists')).toBe(isAws);

    database.upgrade(under(old)).converge();
    expect(servers(database)).toHaveLength(1);
    expect(database.status).toEqual(old.status);
    expect(canLogIn(database)).toBe(false);
    rotate(database);
  });

  it('finds a disk that had grown under the lost control plane', () => {
    const atProvider = {
      aws: { allocatedStorage: 64 },
      azure: { storageMb: 65536 },
      gcp: { settings: { diskSize: 64 } },
    }[variant];
    const old = start().override('server', { status: { atProvider } }).converge();
    const database = start(PLACES, { cloud: old.cloud, cluster: 'rebuilt' }, under(old));
    expect(database.ready).toBe(true);
    // RDS ignores a request for less than it has, so there the class's size stays stated.
    expect(diskOf(database)).toBe(isAws ? 32 : 64);
  });

  it('makes a second server if the new control plane has another `cluster`', () => {
    const renamed = platformWith(environmentWith({ cluster: 'other' }));
    expect(servers(start(PLACES, { cloud: start().cloud }, renamed))).toHaveLength(2);
  });

  it('restores into a new request, and leaves the source alone', async () => {
    const source = start();
    const copy = start(RESTORE, { cloud: source.cloud });
    const [name, { time }] = [cloudName(source), RESTORE.spec.restoreFrom];
    expect(fields(copy)).toMatchObject(
      {
        aws: { restoreToPointInTime: { sourceDbInstanceIdentifier: name, restoreTime: time } },
        azure: {
          createMode: 'PointInTimeRestore',
          sourceServerId: expect.stringMatching(new RegExp(`^/subscriptions/.*/flexibleServers/${name}$`)),
          pointInTimeRestoreTimeInUtc: time,
        },
        gcp: { clone: { sourceInstanceName: name, pointInTime: time } },
      }[variant],
    );
    rotate(copy);
    expect(servers(copy)).toEqual([...servers(source), expect.objectContaining({ name: cloudName(copy) })]);
    expect(copy.resources.connection!.metadata.name).toBe('places-restored-database-connection');
    expect(() => copy.update({ restoreFrom: null })).toThrow(/restoreFrom/);

    const requests = [on(variant, PLACES)];
    const { effects, exitCode } = await diff({ requests }, { requests: [...requests, on(variant, RESTORE)] });
    expect([exitCode, ...new Set(effects.map(({ grade }) => grade))]).toEqual([0, 'created']);
  });

  it('restores from a source that was itself adopted', () => {
    const moved = platformWith(environmentWith({ existing: { 'Database/maps/places': { name: 'legacy' } } }));
    expect(JSON.stringify(fields(start(RESTORE, {}, moved)))).toMatch(/["/]legacy"/);
  });

  describe('reverts a Composition', () => {
    const edited = (from: string | RegExp, to: string) => platformWith(undefined, parse(DIST.replaceAll(from, to)));

    it.each([
      ['that fails', /(?=\{\{- if eq \$spec\.size nil)/g, '{{- fail "broken" }}', 'broken'],
      [
        'that the provider refuses',
        ...(
          {
            aws: ['"storageEncrypted" true', '"storageEncrypted" false'],
            azure: ['"geoRedundantBackupEnabled" false', '"geoRedundantBackupEnabled" true'],
            gcp: ['PD_SSD', 'PD_HDD'],
          } as const
        )[variant],
        'cannot change',
      ],
    ])('%s', (_, from, to, reason) => {
      const database = start();
      const before = database.fork();
      expect(messages(database.upgrade(edited(from, to)).converge())).toContain(reason);
      expect(servers(database)).toEqual(servers(before));
      expect(database.upgrade(platform).converge()).toMatchObject({
        ready: true,
        deleted: [],
        connection: before.connection,
      });
    });

    it('that made the disk larger, which stays so', () => {
      const database = start();
      database
        .upgrade(variant === 'azure' ? edited('"small" 32768', '"small" 65536') : edited(/"small" 32\b/g, '"small" 64'))
        .converge();
      expect(database.upgrade(platform).converge().ready).toBe(true);
      expect(diskOf(database)).toBe(64);
    });

    it("that dropped the server's key", async () => {
      const dist = rekeyed();
      const requests = [on(variant, PLACES)];
      expect((await diff({ requests }, { dist })).lines).toContain('orphaned server ×1');
      const unprotected = [on(variant, withSpec(PLACES, { availability: 'standard' }))];
      expect((await diff({ requests: unprotected }, { dist })).lines).toContain('deleted server ×1');

      const database = start();
      const before = database.fork();
      database.upgrade(platformWith(undefined, parse(dist))).converge();
      expect(database.deleted).toContain('server');
      database.upgrade(under(before)).converge();
      expect(servers(database).map(({ id }) => id)).toEqual(servers(before).map(({ id }) => id));
      expect(database.status).toEqual(before.status);
      rotate(database);
    });
  });

  it('upgrades the major version in place, and never back', async () => {
    const database = start();
    const { connection } = database;
    expect(database.update(UPGRADE.spec).converge()).toMatchObject({ ready: true, deleted: [], connection });
    expect(servers(database).map(({ parameters }) => parameters)).toMatchObject([
      {
        aws: { engineVersion: '17', allowMajorVersionUpgrade: true, parameterGroupName: `${cloudName(database)}-17` },
        azure: { version: '17' },
        gcp: { databaseVersion: 'POSTGRES_17' },
      }[variant],
    ]);
    expect(() => database.update({ postgresVersion: '16' })).toThrow(/postgresVersion/);
    const { effects, exitCode } = await change(UPGRADE.spec);
    expect([exitCode, ...new Set(effects.map(({ grade }) => grade))]).toEqual([0, 'updated']);
  });
});

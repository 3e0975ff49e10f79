// The resident app of the watch keeps what it has compiled. Once that is turned on, it lasts for this file.
import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import { defineContract, Environment, join, map, Resource, text, toJson, type PlatformProps } from 'cdk8s-airframe';
import { Analysis } from '../../../src/authoring/compile/analysis.js';
import { forgetUnused } from '../../../src/core/run-memory.js';
import { NAMES, synthesise } from './support.js';

const FIRST = {
  value: 'one',
  spec: z.array(z.string()) as z.ZodType,
  status: z.string().optional() as z.ZodType,
  environment: z.string() as z.ZodType,
  field: { type: 'string' } as object,
  item: 'inner',
  isRetired: false,
  isWaived: false,
  kinds: [] as PlatformProps['kinds'],
};

const EDITS: Record<string, Partial<typeof FIRST>> = {
  'a value': { value: 'two' },
  'the spec': { spec: z.array(z.string()).optional() },
  'a promise of the status': { status: z.string() },
  'an environment': { environment: z.number() },
  'the schema of a kind': { field: { type: 'boolean' } },
  'the loop that an item is of': { item: 'outer' },
  'a declaration': { isRetired: true },
  'a waiver': { isWaived: true },
  'the facts of a kind': { kinds: [{ group: 'example.net', kind: 'Disk', readiness: 'exists' }] },
};

/** The YAML and the warnings, or else the error. */
function run(edit: Partial<typeof FIRST> = {}): string {
  const { value, spec, status, environment, field, item, isRetired, isWaived, kinds } = { ...FIRST, ...edit };
  const contract = defineContract({ ...NAMES, spec: z.object({ names: spec }), status: z.object({ id: status }) });
  const forProvider = { type: 'object', properties: { value: field }, additionalProperties: { type: 'string' } };
  const properties = { forProvider, managementPolicies: {}, writeConnectionSecretToRef: { type: 'object' } };
  const schema = JSON.stringify({ type: 'object', properties: { spec: { type: 'object', properties }, status: {} } });
  const definition = { apiVersion: 'example.net/v1', kind: 'Disk', plural: 'disks', namespaced: true, schema };
  const warn = vi.spyOn(console, 'warn').mockReturnValue();
  const build = (variant: any): void => {
    const { names } = variant.spec;
    const pairs = map(names, (outer) => toJson(map(names, (inner) => (item === 'inner' ? inner : outer))));
    const { zone } = variant.environment(new Environment('cloud', z.object({ zone: environment })));
    const disk = new Resource<any, any>(variant, 'disk', definition, {
      spec: {
        forProvider: { value, pairs: join(pairs as any, ','), zone: text`${zone as any}` },
        writeConnectionSecretToRef: { name: 'fixed' },
      },
    });
    if (isRetired) variant.retire(disk);
    if (isWaived)
      variant.waive({
        code: 'secret-conflict',
        resource: disk,
        field: 'spec.writeConnectionSecretToRef',
        reason: 'There is one request.',
      });
  };
  try {
    return synthesise(contract, build, { kinds }) + warn.mock.calls.join();
  } catch (error) {
    return String(error);
  } finally {
    warn.mockRestore();
  }
}

it('compiles a variant again only after an edit, and then as if for the first time', () => {
  const first = run();
  const expected = Object.values(EDITS).map(run);
  expect(first).toContain('kind: Composition');
  expect(new Set([first, ...expected]).size).toBe(expected.length + 1);

  forgetUnused();
  run();
  const describe = vi.spyOn(Analysis.prototype, 'describe');
  expect(run()).toBe(first);
  expect(describe).not.toHaveBeenCalled();
  Object.entries(EDITS).forEach(([name, edit], at) => expect(run(edit), name).toBe(expected[at]));
});

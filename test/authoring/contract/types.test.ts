import { expect, test } from 'vitest';
import { typeErrors } from '../../project/adopt/support.js';
import { scratchProject } from '../../support/files.js';

const SOURCE = `
import { classes, defineContract, growOnly, immutable } from 'cdk8s-airframe';
import type { AnyContract, ConnectionKeyOf, SpecInputOf, SpecOf, StatusOf } from 'cdk8s-airframe';
import { z } from 'zod';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
const same = <A, B>(proof: Same<A, B>) => proof;
const names = { group: 'example.org', kind: 'A', version: 'v1' };

const full = defineContract({
  ...names,
  spec: z.object({
    size: growOnly(classes({ small: 'S.', large: 'L.' })),
    version: growOnly(classes({ 15: 'Old.', 16: 'New.' })).default('16'),
    backup: z.object({ window: z.object({ hour: z.int().default(3) }) }),
    notes: z.object({ text: immutable(z.string()).optional() }),
    tags: z.record(z.string(), z.string()),
    rules: z.array(z.object({ port: z.int().default(80) })),
  }),
  status: z.object({ host: z.string() }),
  connection: ['host', 'port'],
});
const bare = defineContract({ ...names, spec: z.object({}) });
export const all: AnyContract[] = [full, bare];

same<SpecOf<typeof full>['version'], '15' | '16'>(true);
same<SpecOf<typeof full>['backup'], { window: { hour: number } }>(true);
same<StatusOf<typeof full>, { host: string }>(true);
same<ConnectionKeyOf<typeof full>, 'host' | 'port'>(true);
same<ConnectionKeyOf<typeof bare>, never>(true);
same<keyof StatusOf<typeof bare>, never>(true);

export const request: SpecInputOf<typeof full> = { size: 'small', notes: {}, tags: {}, rules: [{}] };
// @ts-expect-error notes has no default in it
export const noNotes: SpecInputOf<typeof full> = { size: 'small', tags: {}, rules: [] };
// @ts-expect-error tags is required
export const noTags: SpecInputOf<typeof full> = { size: 'small', notes: {}, rules: [] };
// @ts-expect-error no such class
export const huge: SpecInputOf<typeof full> = { ...request, size: 'huge' };
// @ts-expect-error a boolean cannot grow
growOnly(z.boolean());
// @ts-expect-error a spec is an object
defineContract({ ...names, spec: z.string() });

export const control: number = full.kind;
`;

test("a contract's types follow its schemas", () => {
  expect(typeErrors(scratchProject({ 'main.ts': SOURCE }))).toEqual([
    expect.stringContaining("'string' is not assignable to type 'number'"),
  ]);
});

import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { casesOf } from '../../../../src/apiserver/cases/index.js';
import { compareContracts } from '../../../../src/analysis/diff/contract/compare.js';
import { contractSchemas } from '../../../../src/analysis/diff/contract/versions.js';
import type { ContractChange } from '../../../../src/analysis/diff/report.js';
import { readFiles } from '../../../../src/core/manifests/index.js';
import type { Xrd } from '../../../../src/core/model/objects.js';
import { crdFromXrd } from '../../../../src/apiserver/schema/index.js';
import { showsBreak, storedSpec } from '../../../analysis/diff/oracle.js';
import { airframe } from '../../../support/cli.js';
import { ROOT, scratch, CORPUS } from '../../../support/files.js';
import { startApiServer } from '../../support/index.js';

const FOLDER = CORPUS ? join(CORPUS, 'xrds') : join(ROOT, 'dist');
const XRDS = readFiles([FOLDER], ROOT)
  .filter(({ value }: any) => value.kind === 'CompositeResourceDefinition')
  .map(({ file, value }) => ({ name: file.slice(FOLDER.length + 1), xrd: value as unknown as Xrd }));
const FIELDS_PER_XRD = Number(process.env.DIFF_FIELDS ?? 3);

interface Field {
  parent: any;
  name: string;
}

function fieldsOf(xrd: Xrd): Field[] {
  const below = (parent: any): Field[] => [
    ...Object.keys(parent.properties ?? {}).flatMap((name) => [{ parent, name }, ...below(parent.properties[name])]),
    ...(parent.items ? below(parent.items) : []),
  ];
  const version = xrd.spec.versions.find(({ referenceable }) => referenceable)!;
  const spec: any = version.schema?.openAPIV3Schema.properties?.spec ?? {};
  // Crossplane overwrites its own fields, whatever an XRD says about them.
  const own = Object.keys(contractSchemas(xrd).get(version.name)!.properties!.spec!.properties!);
  return own.flatMap((name) => [{ parent: spec, name }, ...below(spec.properties[name])]);
}

/** Each breaks a field, or returns false where it does not apply. */
const BREAKS: Record<string, (field: Field, schema: any) => unknown> = {
  'field-removed': ({ parent, name }) => delete parent.properties[name],
  'field-required': ({ parent, name }, schema) =>
    !('default' in schema) &&
    !parent.required?.includes(name) &&
    (parent.required = [...(parent.required ?? []), name]),
  'type-changed': ({ parent, name }, schema) =>
    (parent.properties[name] = { type: schema.type === 'boolean' ? 'string' : 'boolean', default: schema.default }),
  'enum-value-removed': (_, schema) => schema.enum?.length > 1 && (schema.enum = schema.enum.slice(0, -1)),
  'bound-tightened': (_, schema) =>
    schema.type === 'string' && !schema.enum && schema.maxLength !== 1 && (schema.maxLength = 1),
  'default-removed': (_, schema) => 'default' in schema && delete schema.default,
};

function* broken(xrd: Xrd): Generator<{ head: Xrd; change: ContractChange | undefined; what: string }> {
  for (const [code, mutate] of Object.entries(BREAKS)) {
    const applies = fieldsOf(structuredClone(xrd)).flatMap((field, at) =>
      mutate(
        { ...field, parent: { ...field.parent, properties: { ...field.parent.properties } } },
        { ...field.parent.properties[field.name] },
      )
        ? [at]
        : [],
    );
    const stride = Math.ceil(applies.length / FIELDS_PER_XRD);
    for (const at of applies.filter((_, index) => index % stride === stride - 1)) {
      const head = structuredClone(xrd);
      const field = fieldsOf(head)[at]!;
      mutate(field, field.parent.properties[field.name]);
      yield {
        head,
        change: compareContracts([xrd], [head]).find((change) => change.code === code),
        what: `${code} ${field.name}`,
      };
    }
  }
}

describe(`the ${XRDS.length} XRDs of ${FOLDER}`, () => {
  it.each(XRDS)('$name has no change against itself, however it is spelt', async ({ xrd }) => {
    const reversed = JSON.stringify(xrd, (key, value) =>
      ['required', 'enum'].includes(key) && Array.isArray(value) ? value.toReversed() : value,
    );
    const cwd = scratch({ 'old/xrd.json': JSON.stringify(xrd), 'dist/xrd.json': reversed });
    const { stdout, exitCode } = await airframe(['diff', '--base', 'old', '--format', 'json'], { cwd });
    expect([exitCode, JSON.parse(stdout).contract]).toEqual([0, []]);
  });

  it('breaks with every breaking edit, nearly always with a witness', () => {
    const missing: string[] = [];
    let total = 0;
    for (const { name, xrd } of XRDS) {
      for (const { head, change, what } of broken(xrd)) {
        total++;
        expect(change?.verdict, `${name} ${what}`).toBe('breaking');
        if (change?.witness) expect(showsBreak(xrd, head, change.witness), `${name} ${what}`).toBe(true);
        else missing.push(`${name} ${what}`);
      }
    }
    console.log(`${total - missing.length} of ${total} breaking edits have a witness. Without:`, missing);
    expect(missing.length / total).toBeLessThan(0.05);
  });

  it.each(XRDS)('$name keeps its requests when it is loosened', ({ xrd }) => {
    const head = structuredClone(xrd);
    for (const { parent, name } of fieldsOf(head)) {
      for (const keyword of ['enum', 'pattern', 'minimum', 'maxLength', 'required', 'x-kubernetes-validations'])
        delete parent.properties[name][keyword];
      if (!parent['x-kubernetes-preserve-unknown-fields']) parent.properties.addedLater = { type: 'string' };
    }
    expect(compareContracts([xrd], [head]).filter(({ verdict }) => verdict !== 'safe')).toEqual([]);
    const [before, after] = [storedSpec(xrd), storedSpec(head)];
    for (const { request } of casesOf(xrd, { limit: 20 }).cases) expect(after(request)).toEqual(before(request));
  });
});

describe('on the real API server', () => {
  let server: Awaited<ReturnType<typeof startApiServer>>;
  beforeAll(async () => {
    server = await startApiServer();
    await server.createNamespace('team');
  });
  afterAll(() => server.stop());

  it('every witness is admitted by the base, and refused or stored otherwise by the head', async () => {
    const trials = XRDS.filter((_, at) => at % 5 === 0).flatMap(({ xrd }) =>
      [...broken(xrd)]
        .filter(({ change }, at) => change?.witness && at % 5 === 0)
        .map((trial) => ({ ...trial, base: xrd })),
    );
    let judged = 0;
    for (const [at, { base, head, change, what }] of trials.entries()) {
      // Each side gets an API group of its own, so that no CRD has to be updated.
      const answers = [];
      for (const [side, xrd] of Object.entries({ base, head })) {
        const group = `${side}${at}.example.org`;
        const crd = crdFromXrd({
          ...xrd,
          metadata: { name: `${xrd.spec.names.plural}.${group}` },
          spec: { ...xrd.spec, group, conversion: undefined },
        });
        // An edit can leave a rule or a default that the server refuses.
        if (!(await server.create(crd as any, { dryRun: true })).ok) break;
        await server.installCrds([crd]);
        const { request } = change!.witness!;
        answers.push(
          await server.create(
            { ...request, apiVersion: request.apiVersion.replace(/^[^/]+/, group) },
            { dryRun: true },
          ),
        );
      }
      const [before, after] = answers;
      if (!before || !after) continue;
      judged++;
      expect(before.ok, `${what}: ${before.message}`).toBe(true);
      expect(after.ok ? after.body.spec : undefined, what).not.toEqual(before.body.spec);
    }
    console.log(`The API server confirmed ${judged} witnesses.`);
    expect(judged).toBeGreaterThan(trials.length / 2);
  });
});

// Compiles one expression over a spec with a field of each type, and runs it.
import { ApiObject } from 'cdk8s';
import { z } from 'zod';
import type * as a from 'cdk8s-airframe';
import { converged, desired, mistakes, simulate, thing } from './support.js';

export const contract = thing(
  z.object({
    word: z.string().default('Maps'),
    size: z.enum(['small', 'large']).default('small'),
    whole: z.int().default(7),
    real: z.number().default(0.5),
    flag: z.boolean().default(true),
    words: z.array(z.string()).default(['b', 'a']),
    ports: z
      .array(z.object({ port: z.int(), name: z.string().optional() }))
      .default([{ port: 80, name: 'web' }, { port: 1000000 }]),
    tags: z.record(z.string(), z.string()).meta({ 'x-kubernetes-map-type': 'atomic' }).default({ z: '1', 'a-b': '2' }),
    maybe: z
      .object({ word: z.string(), whole: z.int(), flag: z.boolean(), words: z.array(z.string()) })
      .partial()
      .optional(),
  }),
);
export type Spec = a.Variant<typeof contract>['spec'];

export function run(value: (spec: Spec) => unknown, spec: object = {}) {
  return simulate(
    contract,
    (variant) => {
      variant.ignore(variant.spec, 'each test reads what it needs');
      new ApiObject(variant, 'out', {
        apiVersion: 'test.example.org/v1',
        kind: 'Out',
        spec: { kept: 1, result: value(variant.spec) },
      });
    },
    spec,
  );
}

export const evaluate = (value: (spec: Spec) => unknown, spec?: object) =>
  desired(converged(run(value, spec))).out.spec.result;

/** What synth reports for the variant that `build` fills. */
export const refusals = (build: (spec: Spec, variant: a.Variant<typeof contract>) => unknown) =>
  mistakes(contract, (variant) => {
    variant.ignore(variant.spec, 'each test reads what it needs');
    build(variant.spec, variant);
  });

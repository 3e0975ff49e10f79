import { App } from 'cdk8s';
import type { z } from 'zod';
import { defineContract, Platform, Product, Variant, type AnyContract, type PlatformProps } from 'cdk8s-airframe';
import { isReportedError } from '../../../src/core/findings/errors.js';
import { distFromTexts } from '../../../src/core/manifests/index.js';
import { SchemaRegistry } from '../../../src/apiserver/schema/index.js';
import { LoadedPlatform, Simulation, type SimulationOptions } from '../../../src/simulator/index.js';
import { ROOT } from '../../support/files.js';

let engine: SimulationOptions['engine'];

/** The cluster tests run these suites again with the real function. */
export function useEngine(other: SimulationOptions['engine']): void {
  engine = other;
}

export const NAMES = { group: 'example.org', kind: 'Thing', version: 'v1' };

export function thing<Spec extends z.ZodObject>(spec: Spec) {
  return defineContract({ ...NAMES, spec });
}

type Build<C extends AnyContract> = (variant: Variant<C>, platform: Platform) => unknown;

export function synthesise<C extends AnyContract>(contract: C, build: Build<C>, props?: PlatformProps): string {
  const app = new App();
  const platform = new Platform(app, 'platform', props);
  build(new Variant(new Product(platform, 'thing', { contract }), 'main'), platform);
  return app.synthYaml();
}

export function load(yaml: string, environment: any[] = []): LoadedPlatform {
  const dist = distFromTexts([['dist.yaml', yaml]]);
  const xrds = dist.xrds.map(({ value }) => value);
  const schemas = new SchemaRegistry({ imports: `${ROOT}/imports`, xrds });
  return new LoadedPlatform({ xrds, compositions: dist.compositions.map(({ value }) => value), schemas, environment });
}

export function templateOf(yaml: string): string {
  return (load(yaml).compositions[0] as any).spec.pipeline[0].input.inline.template;
}

export function request(spec: object = {}, metadata: object = {}): any {
  return {
    apiVersion: 'example.org/v1',
    kind: 'Thing',
    metadata: { name: 'one', namespace: 'team', ...metadata },
    spec,
  };
}

export function start(platform: LoadedPlatform, stated: any, options: SimulationOptions = {}): Simulation {
  return new Simulation(platform, stated, { engine, ...options });
}

export function simulate<C extends AnyContract>(contract: C, build: Build<C>, spec: object = {}): Simulation {
  return start(load(synthesise(contract, build)), request(spec));
}

export function converged(simulation: Simulation): Simulation {
  const { stable, last } = simulation.converge();
  if (last.fatal || !stable) throw new Error(last.fatal?.message ?? 'The request does not converge.');
  return simulation;
}

/** The composed resources as Crossplane applied them, by key. */
export function desired(simulation: Simulation): Record<string, any> {
  return Object.fromEntries([...simulation.resources].map(([key, live]) => [key, live.desired]));
}

export function progress(simulation: Simulation) {
  const { reason, message } = simulation.last!.conditions.find(({ type }) => type === 'ResourcesReady')!;
  return { ready: simulation.ready, reason, message };
}

/** What synth reports for a variant. */
export function mistakes<C extends AnyContract>(contract: C, build: Build<C>, props?: PlatformProps) {
  try {
    synthesise(contract, build, props);
    return [];
  } catch (error) {
    if (isReportedError(error)) return error.findings;
    throw error;
  }
}

export const HOSTILE = [
  '{{ fail "x" }}',
  '}} {{- end -}} */',
  'say "hi" \\ \'there\' `now` %s %d 100%',
  'line\nbreak\r\n\ttab\n---\n# comment\n ',
  '${HOME} $(id) <b>&amp;',
  '😀 é \u007f \u0085 \u009f \u2028 \ufeff \ufffe',
  ...'yes no on off y null ~ 012 0123 0o17 0X1F 1e3 1.10 2031-04-05 = <<'.split(' '),
];

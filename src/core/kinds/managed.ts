import type { KindFacts, NameRule } from './facts.js';

/** `parameters('region', 'settings.tier')` gives those paths below `spec.forProvider`. */
export function parameters(...names: string[]): string[] {
  return names.map(parameter);
}

export function parameter(name: string): string {
  return `spec.forProvider.${name}`;
}

export function hyphenated(maxLength: number, rest: Partial<NameRule> = {}): NameRule {
  return { maxLength, alphabet: 'hyphenated', ...rest };
}

/** The facts of a cloud's kinds, which are keyed `service/Kind`. */
export function managedKinds(cloud: string, kinds: Record<string, Omit<KindFacts, 'group' | 'kind'>>): KindFacts[] {
  return Object.entries(kinds).map(([key, facts]) => {
    const steps = key.split('/');
    return { group: [...steps.slice(0, -1), cloud, 'm.upbound.io'].join('.'), kind: steps.at(-1) ?? key, ...facts };
  });
}

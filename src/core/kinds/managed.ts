import type { CloudValue, KindFacts, NameRule, Transition } from './facts.js';

/** `parameters('region settings.tier')` gives those paths below `spec.forProvider`. */
export function parameters(...names: string[]): string[] {
  return names.flatMap((list) => list.split(' ')).map(parameter);
}

export function parameter(name: string): string {
  return `spec.forProvider.${name}`;
}

/** The values that hold while these fields of `spec.forProvider` are left out. */
export function defaults(values: Readonly<Record<string, CloudValue['value']>>): CloudValue[] {
  return Object.entries(values).map(([name, value]) => ({ field: parameter(name), value }));
}

export function transition(name: string, from: Transition['from'], to: Transition['to']): Transition {
  return { field: parameter(name), from, to };
}

export function hyphenated(maxLength: number, rest: Partial<NameRule> = {}): NameRule {
  return { maxLength, alphabet: 'hyphenated', ...rest };
}

/** The facts of a cloud's kinds, which are keyed `service/Kind`. */
export function managedKinds(
  cloud: string,
  kinds: Record<string, Omit<KindFacts, 'group' | 'kind'>>,
  checkedAgainst?: string,
): KindFacts[] {
  return Object.entries(kinds).map(([key, facts]) => {
    const steps = key.split('/');
    const group = [...steps.slice(0, -1), cloud, 'm.upbound.io'].join('.');
    return { group, kind: steps.at(-1) ?? key, ...(checkedAgainst && { checkedAgainst }), ...facts };
  });
}

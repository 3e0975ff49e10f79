import { z } from 'zod';
import { FindingsError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { referenceableVersion, type Xrd } from '../../core/model/objects.js';
import { checkProps } from './check-props.js';
import { checkLastingDefaults } from '../../apiserver/definition/lasting-defaults.js';
import { checkXrd, withoutRepeats } from '../../apiserver/definition/xrd.js';
import type { AnyContract, Contract, NoStatus, ObjectSchema } from './contract.js';
import { noteMade } from '../call-sites.js';
import { deepFreeze } from './plain-data.js';
import type { ContractProps } from './props.js';
import { buildXrd } from './xrd.js';

/**
 * Defines and checks a product's API. It throws one error that lists every mistake, each with its field and a fix.
 * @example
 * defineContract({ group: 'example.org', kind: 'Queue', version: 'v1', spec: z.object({ fifo: z.boolean() }) });
 */
export function defineContract<
  Spec extends ObjectSchema,
  Status extends ObjectSchema = NoStatus,
  const ConnectionKey extends string = never,
>(props: ContractProps<Spec, Status, ConnectionKey>): Contract<Spec, NoInfer<Status>, NoInfer<ConnectionKey>> {
  const findings = checkProps(props);
  if (findings.length > 0) throw new FindingsError(findings);
  const xrd = deepFreeze(buildXrd(props, findings));
  const isKnown = ({ code, field }: Finding): boolean =>
    props.knownFaults?.some((fault) => fault.code === code && fault.field === field) ?? false;
  for (const finding of withoutRepeats(checkXrd(xrd), findings)) {
    findings.push(isKnown(finding) ? { ...finding, severity: 'warning' } : finding);
  }
  if (hasErrors(findings)) throw new FindingsError(findings.filter(({ severity }) => severity === 'error'));
  findings.push(...checkLastingDefaults(xrd));
  const parts = referenceableVersion(xrd)?.schema?.openAPIV3Schema.properties;
  const contract = Object.freeze({
    group: props.group,
    kind: props.kind,
    plural: xrd.spec.names.plural,
    version: props.version,
    apiVersion: `${props.group}/${props.version}`,
    scope: props.scope ?? 'Namespaced',
    spec: props.spec,
    status: props.status ?? (z.object({}) as ObjectSchema as Status),
    specSchema: parts?.spec ?? {},
    statusSchema: parts?.status ?? Object.freeze({ type: 'object' }),
    connectionKeys: Object.freeze([...(props.connection ?? [])]),
    warnings: deepFreeze(findings),
    _xrd: xrd,
    _props: { ...props },
  });
  noteMade(contract);
  return contract;
}

/**
 * Returns the contract's CompositeResourceDefinition, as a copy that the caller may change.
 * @example toXrd(contract).spec.names.plural;
 */
export function toXrd(contract: AnyContract): Xrd {
  const xrd = (contract as Partial<AnyContract> | undefined)?._xrd;
  if (xrd) return structuredClone(xrd);
  const message = 'toXrd() takes a contract, as defineContract() returns it.';
  throw new FindingsError([{ code: 'not-a-contract', severity: 'error', message }]);
}

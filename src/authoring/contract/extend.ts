import { noteMade } from '../call-sites.js';
import type { z } from 'zod';
import { refusal } from '../../core/findings/errors.js';
import { didYouMean } from '../../core/findings/suggest.js';
import type { AnyContract, ConnectionKeyOf, Contract } from './contract.js';
import { defineContract } from './define.js';
import { withMeanings } from './modifiers.js';

export interface ContractExtensionProps<Fields extends z.ZodRawShape> {
  /** @default the contract's own */
  readonly group?: string;
  /**
   * Further fields of the spec. A field with the name of an existing one replaces it.
   * @default none
   */
  readonly spec?: Fields;
  /**
   * By field and class, new meanings for the values of a `classes()` field.
   * @default none
   */
  readonly meanings?: Readonly<Record<string, Readonly<Record<string, string | undefined>> | undefined>>;
  /**
   * Further annotations of the XRD.
   * @default none
   */
  readonly annotations?: Readonly<Record<string, string>>;
}

/** A contract whose spec has further fields. */
export type ExtendedContract<C extends Contract<z.ZodObject>, Fields extends z.ZodRawShape> = Contract<
  z.ZodObject<Omit<C['spec']['shape'], keyof Fields> & Fields>,
  C['status'],
  ConnectionKeyOf<C>
>;

/**
 * Makes a new contract from one that exists, in another API group or with further fields, and checks it.
 * @example extendContract(contract, { group: 'infra.acme.example', spec: { costCentre: z.string().optional() } });
 */
export function extendContract<C extends Contract<z.ZodObject>, Fields extends z.ZodRawShape = Record<never, never>>(
  contract: C,
  { group = contract.group, spec, meanings = {}, annotations }: ContractExtensionProps<Fields>,
): ExtendedContract<C, Fields> {
  const isSame = group === contract.group && Object.keys({ ...spec, ...meanings, ...annotations }).length === 0;
  if (isSame) return contract as AnyContract as ExtendedContract<C, Fields>;
  const fields: Record<string, z.core.$ZodType> = { ...spec };
  for (const [name, changed] of Object.entries(meanings)) {
    fields[name] = reworded(contract, name, fields[name] ?? contract.spec.shape[name], changed ?? {});
  }
  const { _props: props } = contract;
  const xrd = annotations ? { ...props.xrd, annotations: { ...props.xrd?.annotations, ...annotations } } : props.xrd;
  const extended: AnyContract = defineContract({ ...props, group, xrd, spec: contract.spec.extend(fields) });
  noteMade(extended, contract);
  return extended as ExtendedContract<C, Fields>;
}

function reworded(
  { kind, specSchema }: AnyContract,
  name: string,
  field: z.core.$ZodType | undefined,
  meanings: Readonly<Record<string, string | undefined>>,
): z.core.$ZodType {
  const refuse = (message: string): Error =>
    refusal([kind], {
      code: 'invalid-class',
      message,
      fix: 'Name a field that is made with classes(), and its values.',
    });
  if (field === undefined) {
    throw refuse(`The spec has no field ${name}.${didYouMean(name, Object.keys(specSchema.properties ?? {}))}`);
  }
  const result = withMeanings(field, (earlier) => {
    const names = Object.keys(earlier);
    const unknown = Object.keys(meanings).find((each) => !names.includes(each));
    if (unknown !== undefined) throw refuse(`spec.${name} has no class ${unknown}.${didYouMean(unknown, names)}`);
    return Object.fromEntries(Object.entries(earlier).map(([each, meaning]) => [each, meanings[each] ?? meaning]));
  });
  if (result === undefined) throw refuse(`spec.${name} has no classes.`);
  return result;
}

import { requiredStatusKeys } from '../../contract/structural.js';
import { EMPTY, entryAt } from '../../expr/objects.js';
import type { Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import { formatPath } from '../../../core/model/json.js';
import type { Analysis } from '../analysis.js';
import type { VariantModel } from '../model.js';
import { errorAt } from '../sites.js';

export function checkStatusIsSet(variant: VariantModel): Finding[] {
  const { status = EMPTY } = variant;
  return requiredStatusKeys(variant.contract).flatMap((key) => {
    if (status.op !== 'object' || entryAt(status, [key])) return [];
    const message = `The contract promises ${formatPath(['status', key])}, and this variant never sets it.`;
    const fix = 'Pass it to this.setStatus({ … }).';
    return errorAt({ where: [variant.path], path: ['status', key] }, { code: 'missing-status', message, fix });
  });
}

export function checkConnectionIsSet(variant: VariantModel, analysis: Analysis): Finding[] {
  const { connectionKeys, _xrd } = variant.contract;
  // An XRD's connectionSecretKeys only say which keys Crossplane passes on.
  if (connectionKeys.length === 0 && (variant.connection ? variant.connection.isUnpromised : variant.isPlain))
    return [];
  const promised = [...new Set([...connectionKeys, ...(_xrd.spec.connectionSecretKeys ?? [])])];
  const given = new Map(variant.connection?.values.op === 'object' ? variant.connection.values.entries : []);
  const error = (key: string, code: string, message: string, fix: string): Finding =>
    errorAt({ where: [variant.path, 'setConnection'], path: [key] }, { code, message, fix });
  const lacking = promised.flatMap((key) => {
    const value = given.get(key);
    if (value !== undefined && !analysis.describe(value).optional) return [];
    const message = `The contract promises the connection key ${JSON.stringify(key)}, and this variant ${value ? 'does not always set' : 'never sets'} it.`;
    return error(key, 'missing-connection-key', message, 'Give it a value in this.setConnection({ … }).');
  });
  const extra = [...given.keys()].filter((key) => !promised.includes(key));
  return [
    ...lacking,
    ...extra.map((key) => {
      const message = `The contract has no connection key ${JSON.stringify(key)}.${didYouMean(key, promised)}`;
      return error(key, 'unknown-connection-key', message, "Remove it, or add it to the contract's connection.");
    }),
  ];
}

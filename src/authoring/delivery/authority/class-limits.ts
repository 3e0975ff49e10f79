import type { Finding } from '../../../core/findings/finding.js';
import { didYouMean } from '../../../core/findings/suggest.js';
import type { Json } from '../../../core/model/json.js';
import { referenceableVersion } from '../../../core/model/objects.js';
import type { OpenApiSchema } from '../../../core/model/openapi.js';
import type { CompiledProduct } from '../../compile/compiled-product.js';
import { isNamespaced, requestResource } from '../products.js';
import type { ClassLimitProps } from '../props.js';
import { badSetting } from '../settings.js';
import { literal, specField, type AdmissionPolicy } from './admission.js';

/** Binds everyone, Crossplane too: otherwise a product that nests another would be a way round. */
export function classLimit(
  [name, limit]: [string, ClassLimitProps],
  products: readonly CompiledProduct[],
  findings: Finding[],
): AdmissionPolicy[] {
  const complain = (path: string[], message: string): void => {
    findings.push(badSetting(['policies', 'classLimits', name, ...path], message));
  };
  const namespaced = products.filter(isNamespaced);
  const kinds = namespaced.map(({ xrd }) => xrd.spec.names.kind);
  for (const kind of limit.kinds?.filter((wanted) => !kinds.includes(wanted)) ?? []) {
    complain(['kinds'], `No namespaced product has the kind "${kind}".${didYouMean(kind, kinds)}`);
  }
  const covered = namespaced.filter(({ xrd }) => limit.kinds?.includes(xrd.spec.names.kind) ?? true);
  const where = Object.entries(limit.namespaceLabels).map(([key, value]) => `${key}=${value}`);

  const rules = Object.entries(limit.allow).map(([field, allowed]) => {
    const path = field.split('.');
    const bound = covered.filter((product) => classesAt(product, path));
    const classes = bound.flatMap((product) => classesAt(product, path) ?? []).map(String);
    if (bound.length === 0) complain(['allow', field], `No product has a field spec.${field} with classes.`);
    for (const value of bound.length > 0 ? allowed.filter((one) => !classes.includes(one)) : []) {
      complain(['allow', field], `No product has the class "${value}".${didYouMean(value, classes)}`);
    }
    const [now, before] = [specField('object', path), specField('oldObject', path)];
    // A value that does not change passes, so that a new limit never blocks a live request or its deletion.
    const expression = [
      `!(request.kind.kind in ${literal(bound.map(({ xrd }) => xrd.spec.names.kind))})`,
      `!${now}.hasValue()`,
      `string(${now}.value()) in ${literal(allowed)}`,
      `(oldObject != null && ${now} == ${before})`,
    ].join(' ||\n');
    const message = `In a namespace labelled ${where.join(', ')}, spec.${field} must be ${allowed.join(' or ')}.`;
    return { bound, validation: { expression, message } };
  });
  const resources = rules.flatMap(({ bound }) => bound.map(requestResource));
  if (resources.length === 0) return [];
  return [
    {
      name: `classes.${name}`,
      resources,
      operations: ['CREATE', 'UPDATE'],
      namespaceSelector: { matchLabels: { ...limit.namespaceLabels } },
      validations: rules.map(({ validation }) => validation),
    },
  ];
}

function classesAt({ xrd }: CompiledProduct, path: readonly string[]): Json[] | undefined {
  const root = referenceableVersion(xrd)?.schema?.openAPIV3Schema;
  return ['spec', ...path].reduce<OpenApiSchema | undefined>((schema, key) => schema?.properties?.[key], root)?.enum;
}

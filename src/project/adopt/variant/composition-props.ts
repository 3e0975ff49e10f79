import { CHANNEL_LABEL, HARMLESS_STEPS_ANNOTATION, VARIANT_LABEL } from '../../../core/model/conventions.js';
import { mapOf, textOf, type JsonObject } from '../../../core/model/json.js';
import { call, data, object, type SourceCode } from '../../codegen/layout.js';
import { stringLiteral } from '../../codegen/source-text.js';
import type { Conversion } from '../conversion.js';

const NOT_KEPT = [
  'kubectl.kubernetes.io/last-applied-configuration',
  VARIANT_LABEL,
  CHANNEL_LABEL,
  HARMLESS_STEPS_ANNOTATION,
];

/** The call of the variant's constructor, which keeps all by which a request or a cluster knows the Composition. */
export function superCall({ id, composition }: Conversion): SourceCode {
  const kept = (map: unknown): JsonObject | undefined => {
    const entries = Object.entries(mapOf(map)).filter(([key]) => !NOT_KEPT.includes(key));
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const { metadata } = composition;
  const props = {
    compositionName: metadata.name,
    channel: metadata.labels?.[CHANNEL_LABEL],
    labels: kept(metadata.labels),
    annotations: kept(metadata.annotations),
    connectionSecretNamespace: textOf(mapOf(composition.spec).writeConnectionSecretsToNamespace) || undefined,
    conventions: 'crossplane',
  };
  const members = Object.entries(props).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, data(value)] as const],
  );
  return call('super', 'product', stringLiteral(id), object(members, members.length > 2));
}

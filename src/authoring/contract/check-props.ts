import { z } from 'zod';
import type { Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';

/** A strict object schema whose error for an unknown key suggests the closest known one. */
function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys
            .map((key) => `There is no setting ${JSON.stringify(key)}.${didYouMean(key, Object.keys(shape))}`)
            .join(' ')
        : undefined,
  });
}

const text = z.string();
const texts = z.array(text);
const strings = z.record(text, text);
const json = z.record(text, z.json());
const reference = settings({ name: text });
const names = {
  singular: text.optional(),
  listKind: text.optional(),
  shortNames: texts.optional(),
  categories: texts.optional(),
};

const ownSetting = z.undefined('This has a setting of its own: spec, status or rules.').optional();
const rule = settings({
  rule: text,
  ...z
    .object({ message: text, messageExpression: text, reason: text, fieldPath: text, optionalOldSelf: z.boolean() })
    .partial().shape,
});

const versionSettings = z.object({
  description: text,
  columns: z.array(
    settings({
      name: text,
      jsonPath: text,
      type: text.optional(),
      description: text.optional(),
      format: text.optional(),
      priority: z.int32().optional(),
    }),
  ),
  rules: z.array(rule),
  maxNameLength: z.int().min(1),
  subresources: json,
  root: z
    .object({
      properties: z.object({ spec: ownSetting, status: ownSetting }).catchall(z.json()).optional(),
      'x-kubernetes-validations': ownSetting,
    })
    .catchall(z.json()),
});

const version = settings({
  name: text,
  ...versionSettings
    .extend({ spec: z.unknown(), status: z.unknown(), deprecated: z.union([z.boolean(), text]), served: z.boolean() })
    .partial().shape,
});

const xrd = settings({
  name: text,
  labels: strings,
  annotations: strings,
  defaultCompositionRef: reference,
  enforcedCompositionRef: reference,
  defaultCompositionUpdatePolicy: z.enum(['Automatic', 'Manual']),
  defaultCompositionRevisionSelector: json,
  metadata: settings({ labels: strings, annotations: strings }).partial(),
  conversion: json,
  claimNames: settings({ kind: text, plural: text, ...names }),
  connectionSecretKeys: texts,
  defaultCompositeDeletePolicy: z.enum(['Background', 'Foreground']),
}).partial();

const PROPS = settings({
  group: text,
  kind: text,
  version: text,
  spec: z.unknown().optional(),
  status: z.unknown().optional(),
  connection: z.array(text.regex(/^[^,]*$/, 'A Secret cannot have a key with a comma.')).optional(),
  scope: z.enum(['Namespaced', 'Cluster', 'LegacyCluster']).optional(),
  plural: text.optional(),
  ...names,
  ...versionSettings.partial().shape,
  versions: z.array(z.preprocess((entry) => (typeof entry === 'string' ? { name: entry } : entry), version)).optional(),
  xrd: xrd.optional(),
  knownFaults: z.array(settings({ code: text, field: text })).optional(),
});

/** What the type checker would say of the props, for when it did not run or was given a variable. */
export function propProblems(props: unknown): { path: FieldPath; message: string; unknownKeys?: string[] }[] {
  return (PROPS.safeParse(props).error?.issues ?? []).map((issue) => ({
    path: issue.path as FieldPath,
    message: issue.message,
    ...(issue.code === 'unrecognized_keys' && { unknownKeys: issue.keys }),
  }));
}

export function checkProps(props: unknown): Finding[] {
  return propProblems(props).map(({ path, message }) => ({
    code: 'invalid-setting',
    severity: 'error',
    where: ['defineContract'],
    field: formatPath(path),
    message,
  }));
}

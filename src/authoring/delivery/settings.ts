import { z } from 'zod';
import { FindingsError } from '../../core/findings/errors.js';
import type { Finding } from '../../core/findings/finding.js';
import { formatPath, type FieldPath } from '../../core/model/json.js';
import { DEFAULT_DIST } from '../../core/project-paths.js';
import type { ControlPlaneProps } from './props.js';
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME } from '../../core/model/names.js';

/** The props, checked and with their defaults. */
export type Settings = ControlPlaneProps &
  Required<Pick<ControlPlaneProps, 'path' | 'branch' | 'argoCdNamespace' | 'crossplaneNamespace'>>;

const text = z.string().regex(/^\S(.*\S)?$/, 'Expected one line of text, with no space around it');
const texts = z.array(text);
const dnsLabel = (max: number): z.ZodString =>
  z
    .string()
    .refine(
      (name) => name.length <= max && DNS_LABEL.test(name),
      `Expected at most ${max} lower-case letters, digits and inner hyphens`,
    );
const objectName = z.string().refine(DNS_SUBDOMAIN.test, 'Expected a Kubernetes name');
const labelKey = z.string().refine(QUALIFIED_NAME.test, 'Expected a label key');
const labels = z.record(labelKey, z.string().refine(LABEL_VALUE.test, 'Expected a label value'));
const filled = <T extends z.ZodType<object>>(record: T): T =>
  record.refine((value) => Object.keys(value).length > 0, 'Expected at least one entry');

// An AppProject reads its sources as patterns.
const repoUrl = z
  .string()
  .regex(/^[^\s*?![\]{}]+$/, 'Expected the URL of one repository')
  .refine((url) => !/^https?:\/\/[^/]*:[^/]*@/i.test(url), "Expected no credential: that belongs in Argo CD's Secret");
const repoPath = text.refine((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path), 'Expected a path inside the repository');

const secretRef = z.strictObject({ namespace: dnsLabel(63), name: objectName, key: text });
const fromSecret = { source: z.literal('Secret'), secretRef };
const name = objectName.optional();
const aws = { provider: z.literal('aws'), name, assumeRoleArn: text.optional() };
const azure = { provider: z.literal('azure'), name };
const gcp = { provider: z.literal('gcp'), name, projectId: text };
const cluster = { provider: z.enum(['kubernetes', 'helm']), name };
const providerConfig = z.discriminatedUnion('provider', [
  z.discriminatedUnion('source', [
    z.strictObject({ ...aws, source: z.literal('IRSA'), roleArn: text }),
    z.strictObject({ ...aws, source: z.literal('PodIdentity') }),
    z.strictObject({ ...aws, ...fromSecret }),
  ]),
  z.discriminatedUnion('source', [
    z.strictObject({
      ...azure,
      source: z.literal('OIDCTokenFile'),
      clientId: text,
      tenantId: text,
      subscriptionId: text,
    }),
    z.strictObject({ ...azure, ...fromSecret }),
  ]),
  z.discriminatedUnion('source', [
    z.strictObject({ ...gcp, source: z.literal('InjectedIdentity'), serviceAccount: text.optional() }),
    z.strictObject({ ...gcp, ...fromSecret }),
  ]),
  z.discriminatedUnion('source', [
    z.strictObject({ ...cluster, ...fromSecret }),
    z.strictObject({ ...cluster, source: z.literal('InjectedIdentity'), clusterRole: text.optional() }),
  ]),
  z.strictObject({
    provider: z.literal('imported'),
    name,
    definition: z.looseObject({ apiVersion: text, kind: text, schema: z.string() }),
    spec: z.record(z.string(), z.json()),
  }),
  z.strictObject({
    provider: z.literal('opentofu'),
    name,
    backend: z.strictObject({
      type: z
        .string()
        .regex(/^(?!local$)[a-z][a-z0-9]*$/, 'Expected a remote backend, such as s3: the provider keeps no state'),
      settings: z.record(z.string().regex(/^[a-z_][a-z0-9_]*$/), z.union([z.string(), z.number(), z.boolean()])),
      inModule: z.boolean().optional(),
    }),
    configuration: z.string().optional(),
    files: z.record(text, secretRef).optional(),
    serviceAccountAnnotations: z.record(labelKey, z.string()).optional(),
    podLabels: labels.optional(),
  }),
]);

// `<team>.<environment>` names an Application, and Argo CD can use that as a label value.
const PROPS = z.strictObject({
  repoUrl,
  path: repoPath.optional(),
  branch: text.optional(),
  environments: filled(
    z.record(
      dnsLabel(20),
      z.strictObject({
        targetRevision: text,
        clouds: z.array(z.enum(['aws', 'azure', 'gcp'])).optional(),
        providerConfigs: z.array(providerConfig).optional(),
        environmentConfigs: z.record(objectName, z.record(z.string(), z.json())).optional(),
      }),
    ),
  ),
  teams: z
    .record(
      dnsLabel(32),
      z.strictObject({
        namespaces: filled(z.record(dnsLabel(63), labels)),
        repoUrl: repoUrl.optional(),
        path: repoPath.optional(),
        targetRevision: text.optional(),
        requesters: texts.optional(),
        viewers: texts.optional(),
      }),
    )
    .optional(),
  curators: texts.optional(),
  viewers: texts.optional(),
  policies: z
    .strictObject({
      gitOnly: z.boolean().optional(),
      gitWriters: texts.min(1).optional(),
      breakGlass: texts.optional(),
      lockVariant: z
        .union([
          z.boolean(),
          z.strictObject({ chooseVariant: z.boolean().optional(), chooseChannel: z.boolean().optional() }),
        ])
        .optional(),
      protectRequests: z.boolean().optional(),
      classLimits: z
        .record(
          dnsLabel(63),
          z.strictObject({
            namespaceLabels: filled(labels),
            allow: filled(z.record(text, texts.min(1))),
            kinds: texts.min(1).optional(),
          }),
        )
        .optional(),
    })
    .optional(),
  packages: z.record(text, z.union([text, z.literal(false)])).optional(),
  registry: z
    .strictObject({
      mirror: z.string().regex(/^[\w-]+(\.[\w-]+)+(:\d+)?(\/[\w.-]+)*$/, 'Expected HOST or HOST/PATH, with no scheme'),
      pullSecret: objectName.optional(),
    })
    .optional(),
  argoCdNamespace: dnsLabel(63).optional(),
  crossplaneNamespace: dnsLabel(63).optional(),
});

/** Types miss a key that arrives through a spread, and no type knows a legal name. Values are never quoted back. */
export function checkedSettings(props: ControlPlaneProps): Settings {
  const { error } = PROPS.safeParse(props);
  if (error) {
    throw new FindingsError(
      error.issues.map((issue) => {
        const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
        return badSetting(issue.path as FieldPath, `${message}.`);
      }),
    );
  }
  return {
    ...props,
    path: props.path ?? DEFAULT_DIST,
    branch: props.branch ?? 'HEAD',
    argoCdNamespace: props.argoCdNamespace ?? 'argocd',
    crossplaneNamespace: props.crossplaneNamespace ?? 'crossplane-system',
  };
}

export function badSetting(path: FieldPath, message: string, more: Partial<Finding> = {}): Finding {
  return {
    code: 'invalid-setting',
    severity: 'error',
    where: ['control plane'],
    ...(path.length > 0 && { field: formatPath(path) }),
    message,
    ...more,
  };
}

import { ControlPlane, type Platform, type ProviderConfigProps } from 'cdk8s-airframe';

interface Accounts {
  readonly aws: string;
  readonly azureSubscription: string;
  readonly azureClient: string;
}

/** The accounts and repositories are examples. */
function providerConfigs(environment: string, accounts: Accounts): ProviderConfigProps[] {
  const projectId = `example-${environment}`;
  return [
    { provider: 'aws', source: 'IRSA', roleArn: `arn:aws:iam::${accounts.aws}:role/crossplane` },
    {
      provider: 'azure',
      source: 'OIDCTokenFile',
      tenantId: '00000000-0000-0000-0000-000000000000',
      subscriptionId: accounts.azureSubscription,
      clientId: accounts.azureClient,
    },
    {
      provider: 'gcp',
      source: 'InjectedIdentity',
      projectId,
      serviceAccount: `crossplane@${projectId}.iam.gserviceaccount.com`,
    },
    {
      provider: 'opentofu',
      backend: {
        type: 's3',
        settings: { bucket: `example-${environment}-state`, key: 'tofu', region: 'eu-west-1', use_lockfile: true },
      },
      serviceAccountAnnotations: { 'eks.amazonaws.com/role-arn': `arn:aws:iam::${accounts.aws}:role/opentofu` },
    },
  ];
}

export function addControlPlane(platform: Platform): ControlPlane {
  return new ControlPlane(platform, {
    repoUrl: 'https://git.example.org/platform/airframe.git',
    environments: {
      staging: {
        targetRevision: 'main',
        providerConfigs: providerConfigs('staging', {
          aws: '111111111111',
          azureSubscription: '11111111-0000-0000-0000-000000000001',
          azureClient: '11111111-0000-0000-0000-000000000002',
        }),
      },
      production: {
        targetRevision: 'v1.0.0',
        providerConfigs: providerConfigs('production', {
          aws: '222222222222',
          azureSubscription: '22222222-0000-0000-0000-000000000001',
          azureClient: '22222222-0000-0000-0000-000000000002',
        }),
      },
    },
    packages: {
      // The version that the types were imported from deletes the working directories of running applies.
      'provider-opentofu': 'v1.1.10',
      // In v1.2.1, the users of one namespace's provider config also hold any other config of that name.
      'provider-kubernetes': 'v1.3.1',
    },
    curators: ['platform-team'],
    viewers: ['auditors'],
    teams: {
      maps: {
        repoUrl: 'https://git.example.org/maps/requests.git',
        path: 'environments',
        namespaces: { maps: {}, 'maps-sandbox': { 'platform.example.org/tier': 'sandbox' } },
        requesters: ['maps-developers'],
      },
    },
    policies: {
      gitOnly: true,
      breakGlass: ['platform-break-glass'],
      lockVariant: { chooseVariant: true },
      protectRequests: true,
      classLimits: {
        sandbox: {
          namespaceLabels: { 'platform.example.org/tier': 'sandbox' },
          allow: { size: ['small'], availability: ['development', 'standard'] },
        },
      },
    },
  });
}

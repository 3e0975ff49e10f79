import { ControlPlane, type Platform } from 'cdk8s-airframe';

/** What a cluster needs besides the products. Replace the placeholders and the zeros before you apply it. */
export function addControlPlane(platform: Platform): ControlPlane {
  return new ControlPlane(platform, {
    repoUrl: 'https://git.example.org/replace-me/platform.git',
    environments: {
      staging: {
        targetRevision: 'main',
        // Only those that a product uses are written to dist/.
        providerConfigs: [
          { provider: 'aws', source: 'IRSA', roleArn: 'arn:aws:iam::000000000000:role/replace-me' },
          {
            provider: 'azure',
            source: 'OIDCTokenFile',
            tenantId: '00000000-0000-0000-0000-000000000000',
            subscriptionId: '00000000-0000-0000-0000-000000000000',
            clientId: '00000000-0000-0000-0000-000000000000',
          },
          { provider: 'gcp', source: 'InjectedIdentity', projectId: 'replace-me' },
          // Where state is kept: any backend that has workspaces and locks.
          { provider: 'opentofu', backend: { type: 'pg', settings: { schema_name: 'replace-me' } } },
        ],
      },
    },
    // The imported versions delete the directories of running applies, and confuse configs of different namespaces.
    packages: { 'provider-opentofu': 'v1.1.10', 'provider-kubernetes': 'v1.3.1' },
    // This team's requests for staging are the files in requests/maps/staging/.
    teams: { maps: { namespaces: { maps: {} } } },
    policies: { gitOnly: true, lockVariant: { chooseVariant: true }, protectRequests: true },
  });
}

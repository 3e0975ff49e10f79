/** The part of a Deployment that the policies of Workload and WebService look at. */
export interface DeploymentFields {
  readonly spec?: {
    readonly replicas?: number;
    readonly template: { readonly spec?: { readonly containers: readonly Container[] } };
  };
}

interface Container {
  readonly env?: readonly { readonly name: string; readonly value?: string; readonly valueFrom?: object }[];
  readonly resources?: { readonly limits?: Readonly<Record<string, unknown>> };
  readonly readinessProbe?: object;
  readonly securityContext?: { readonly runAsNonRoot?: boolean; readonly allowPrivilegeEscalation?: boolean };
}

export function containersOf({ spec }: DeploymentFields): readonly Container[] {
  return spec?.template.spec?.containers ?? [];
}

export function isContained(deployment: DeploymentFields): boolean {
  return containersOf(deployment).every(
    ({ securityContext, resources }) =>
      securityContext?.runAsNonRoot === true &&
      securityContext.allowPrivilegeEscalation === false &&
      resources?.limits?.memory !== undefined,
  );
}

export function isRedundant(deployment: DeploymentFields): boolean {
  const isProbed = containersOf(deployment).every(({ readinessProbe }) => readinessProbe !== undefined);
  return isProbed && (deployment.spec?.replicas ?? 1) >= 3;
}

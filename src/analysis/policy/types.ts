/** Any Kubernetes object. */
export interface AnyResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
}

type Fields = Readonly<Record<string, unknown>>;

/** The spec of a contract, with its defaults. Any other type stands for itself. */
type SpecOf<Contract> = Contract extends { readonly spec: { readonly _zod: { readonly output: infer Spec } } }
  ? Spec
  : Contract;

type StatusOf<Contract> = Contract extends { readonly status: { readonly _zod: { readonly output: infer Status } } }
  ? Status
  : Fields;

/** The request of one case. */
export interface PolicyRequest<Contract = Fields> {
  readonly request: AnyResource;
  /** With its defaults. */
  readonly spec: SpecOf<Contract>;
  readonly variant: string;
}

/**
 * A `kind` is `Bucket`, or has the start of its API group in front: `s3.aws/Bucket`. The type argument is an
 * imported `…Fields` type. Resources have their schema's defaults, and those of nested requests count too.
 */
export interface PolicyChecks {
  /** Each resource of the kind passes the test. */
  readonly every: <Kind = Fields>(kind: string, test: (resource: AnyResource & Kind) => boolean) => void;
  /** A resource of the kind is composed, and passes the test. */
  readonly some: <Kind = Fields>(kind: string, test?: (resource: AnyResource & Kind) => boolean) => void;
  /** Any other condition, with what to say if it does not hold. */
  readonly ensure: (holds: boolean, message: string) => void;
}

/** One case on one variant, once it is Ready. */
export interface PolicyCase<Contract = Fields> extends PolicyRequest<Contract>, PolicyChecks {
  /** By key. */
  readonly resources: Readonly<Record<string, AnyResource & Fields>>;
  readonly status: StatusOf<Contract>;
  /** The connection Secret in plain text, with simulated values. */
  readonly connection: Readonly<Record<string, string>>;
}

export interface PolicyProps<Contract = Fields> {
  /** The rule as a sentence, which a finding quotes. */
  readonly name: string;
  /** The kind of the product's requests. @default every product */
  readonly kind?: string;
  /** @default every variant */
  readonly variants?: readonly string[];
  /** @default every case */
  readonly when?: (request: PolicyRequest<Contract>) => boolean;
  /** Makes its checks. Returning false or throwing is a violation too. */
  readonly check: (outcome: PolicyCase<Contract>) => boolean | void;
}

/** A rule that `airframe verify` checks for every case. */
export type Policy = PolicyProps<unknown>;

// A symbol, not instanceof: a file of policies loads its own copy of this module.
export const POLICY = Symbol.for('cdk8s-airframe.Policy');

export function isPolicy(value: unknown): value is Policy {
  return typeof value === 'object' && value !== null && POLICY in value;
}

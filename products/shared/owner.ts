import type { AnyContract, Variant } from 'cdk8s-airframe';
import type { Construct } from 'constructs';

/**
 * A variant of any product. The shared parts are functions and not constructs, so that their resources keep short
 * keys directly below it.
 */
export type Owner = Construct & Pick<Variant<AnyContract>, 'tags' | 'environment'>;

import { Construct } from 'constructs';
import { CompileError, FindingsError, isReportedError, refusal } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { formatFindings } from '../../core/findings/text.js';
import type { KindFacts } from '../../core/kinds/index.js';
import type { Composition, Xrd } from '../../core/model/objects.js';
import { noteMade, watchConstructs } from '../call-sites.js';
import type { CompiledProduct } from '../compile/compiled-product.js';
import { checkApp } from './app-checks.js';
import { reportOrigins, withLines } from './origins.js';
import { checkTags } from './tags.js';

export interface PlatformProps {
  /**
   * Added to every variant's `tags`, such as a cost centre.
   * @default none
   */
  readonly tags?: Readonly<Record<string, string>>;
  /**
   * Facts about kinds that Airframe does not know, and corrections to the facts that it has.
   * @default none
   */
  readonly kinds?: readonly KindFacts[];
}

/** @internal */
export interface ProductCompilation {
  readonly product: CompiledProduct;
  readonly findings: readonly Finding[];
}

type Decorator = (manifest: Xrd | Composition) => Record<string, string>;

/**
 * Holds the products, and the settings that they share.
 * @example new Platform(new App(), 'platform', { tags: { owner: 'platform-team' } });
 */
export class Platform extends Construct {
  /** @internal */
  readonly _props: PlatformProps;
  private readonly compilers: (() => ProductCompilation)[] = [];
  private readonly decorators: Decorator[] = [];
  private compiled?: readonly CompiledProduct[];

  constructor(scope: Construct, id: string, props: PlatformProps = {}) {
    super(scope, id);
    watchConstructs(this.node.root);
    noteMade(this);
    checkTags(props.tags ?? {}, [id]);
    this._props = props;
  }

  /** @internal */
  _addProduct(id: string, compile: () => ProductCompilation): void {
    this._requireOpen(id);
    this.compilers.push(compile);
  }

  /** @internal */
  _requireOpen(newcomer: string): void {
    if (this.compiled === undefined) return;
    const message = 'The platform has been synthesised already, so this would be left out.';
    throw refusal([newcomer], {
      code: 'too-late',
      message,
      fix: 'Create every product and variant before the first synth.',
    });
  }

  /**
   * Adds annotations to every XRD and Composition.
   * @internal
   */
  _decorate(decorator: Decorator): void {
    this.decorators.push(decorator);
  }

  /** @internal */
  _decorated<T extends Xrd | Composition>(manifest: T): T {
    const added = this.decorators.flatMap((decorate) => Object.entries(decorate(manifest)));
    if (added.length === 0) return manifest;
    const annotations = { ...manifest.metadata.annotations, ...Object.fromEntries(added) };
    return { ...manifest, metadata: { ...manifest.metadata, annotations } };
  }

  /**
   * Compiles every product once, so that one run reports every mistake.
   * @internal
   */
  _compiledProducts(): readonly CompiledProduct[] {
    try {
      return (this.compiled ??= this.compile());
    } catch (error) {
      throw isReportedError(error) ? new CompileError(withLines(this, error.findings)) : error;
    }
  }

  private compile(): CompiledProduct[] {
    const compilations = this.compilers.map((compile) => compile());
    const products = compilations.map(({ product }) => product);
    const findings = [...compilations.flatMap((each) => each.findings), ...clashes(products), ...checkApp(this)];
    if (hasErrors(findings)) throw new FindingsError(findings);
    warnInApp(withLines(this, findings));
    reportOrigins(this);
    return products;
  }
}

/** Shows warnings while the user's app runs. `cdk8s synth` runs it without our command line, so nobody else would. */
export function warnInApp(warnings: readonly Finding[]): void {
  // oxlint-disable-next-line no-console
  if (warnings.length > 0) console.warn(formatFindings(warnings));
}

/** Reports kinds and names that two products share: the API server would keep only one of them. */
function clashes(products: readonly CompiledProduct[]): Finding[] {
  const owners = new Map<string, string>();
  return products.flatMap(({ name, xrd, variants }) => {
    const { group, names } = xrd.spec;
    const claims = [
      `the kind ${names.kind} of ${group}`,
      ...new Set(
        [names.plural, names.singular ?? names.kind.toLowerCase(), ...(names.shortNames ?? [])].map(
          (word) => `the name ${word}.${group}`,
        ),
      ),
      ...variants.map(({ composition }) => `the Composition name ${composition.metadata.name}`),
    ];
    return claims.flatMap((claim): Finding[] => {
      const owner = owners.get(claim);
      owners.set(claim, name);
      if (owner === undefined) return [];
      const message = `${owner} already has ${claim}.`;
      return [
        { code: 'duplicate-name', severity: 'error', where: [name], message, fix: 'Change it in the newer one.' },
      ];
    });
  });
}

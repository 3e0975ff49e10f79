// The documents of a Configuration package, made from `dist/`.
import { FindingsError, InputError } from '../../core/findings/errors.js';
import { hasErrors, type Finding } from '../../core/findings/finding.js';
import { didYouMean } from '../../core/findings/suggest.js';
import { printYaml, readDist, type Located } from '../../core/manifests/index.js';
import { listOf, mapOf, textOf } from '../../core/model/json.js';
import { DNS_SUBDOMAIN } from '../../core/model/names.js';
import { groupOf, nameOf, type Manifest } from '../../core/model/objects.js';
import { order } from '../../core/model/ordering.js';
import { withoutVersion } from '../../core/model/package-reference.js';
import { installedFrom, manifestsOf, noProducts, platformOf } from '../../simulator/platform/load.js';
import {
  dependsOn,
  installedPackages,
  isPackageObject,
  readChoices,
  type Choices,
  type Dependency,
} from './dependencies.js';
import { resolveFunctions } from './functions.js';
import { leftOutOf, type LeftOut } from './left-out.js';
import { resolveProviders } from './providers.js';
import { refusals, strayCompositions } from './refusals.js';

const ACTIVATION = { apiVersion: 'apiextensions.crossplane.io/v1alpha1', kind: 'ManagedResourceActivationPolicy' };

export interface ConfigurationSources {
  readonly cwd: string;
  readonly dist: string;
  readonly crds: readonly string[];
  /** @default the API group of the products */
  readonly name?: string;
  /** `NAME=REFERENCE` or `NAME=none`, for an API group or a function. */
  readonly dependency?: readonly string[];
}

export interface Configuration {
  readonly name: string;
  /** The content of `package.yaml`. */
  readonly stream: string;
  readonly xrds: number;
  readonly compositions: number;
  readonly dependencies: readonly Dependency[];
  /** The name of each function in `dist/`, and the name that the packaged steps use for it. */
  readonly functions: Readonly<Record<string, string>>;
  readonly leftOut: readonly LeftOut[];
  readonly findings: readonly Finding[];
}

/** Throws the findings if the package could not work once it is installed. */
export function buildConfiguration(sources: ConfigurationSources): Configuration {
  const { cwd, crds } = sources;
  const choices = readChoices(sources.dependency ?? []);
  const dist = readDist(sources.dist, cwd);
  if (dist.xrds.length === 0) throw noProducts(sources.dist, 'There is no XRD here, so there is nothing to package.');
  const name = checkedName(sources.name ?? dist.xrds.map(({ value }) => value.spec.group).toSorted()[0] ?? '');
  // Refuses a document that is no object.
  manifestsOf(dist.others);
  const others = dist.others as readonly Located<Manifest>[];
  const operations = others.filter(({ value }) => groupOf(value.apiVersion) === 'ops.crossplane.io');
  const policies = others.filter(({ value }) => value.kind === ACTIVATION.kind);
  const held = [...dist.xrds, ...dist.compositions, ...operations] as readonly Located<Manifest>[];

  const findings = refusals(dist, platformOf(installedFrom(dist, []), sources));
  const installed = installedPackages(others, findings);
  const functions = resolveFunctions(held, { installed, choices }, findings);
  const providers = resolveProviders(dist, { cwd, crds, installed, choices }, findings);
  refuseUnused(choices, [...functions.names.keys()]);
  const dependencies = dependsOn([...providers.wanted, ...functions.wanted], findings);
  const needsConfiguration = dependencies.some(({ kind }) => kind === 'Configuration');
  findings.push(...strayCompositions(dist, needsConfiguration));
  if (hasErrors(findings)) throw new FindingsError(findings);

  const isDependency = (object: Manifest): boolean =>
    isPackageObject(object) &&
    dependencies.some((it) => it.package === withoutVersion(textOf(mapOf(object.spec).package)));
  const rest = leftOutOf(
    others.filter((it) => !operations.includes(it) && !policies.includes(it)),
    isDependency,
  );
  const stated = policies.flatMap(({ value }) => listOf(mapOf(value.spec).activate).map(textOf));
  const activate = [...new Set([...stated, ...providers.activate])].toSorted();
  const identity = (object: Manifest): string => `${object.kind} ${nameOf(object)}`;
  const documents = [
    {
      apiVersion: 'meta.pkg.crossplane.io/v1',
      kind: 'Configuration',
      metadata: { name },
      spec: { crossplane: { version: '>=v2.0.0' }, dependsOn: dependencies },
    },
    // An object can belong to one package only, so the policy has the package's name.
    ...(activate.length > 0 ? [{ ...ACTIVATION, metadata: { name }, spec: { activate } }] : []),
    ...functions.objects.toSorted((left, right) => order(identity(left), identity(right))),
  ];
  return {
    name,
    stream: printYaml(documents),
    xrds: dist.xrds.length,
    compositions: dist.compositions.length,
    dependencies,
    functions: Object.fromEntries(functions.names),
    leftOut: rest.leftOut,
    findings: [...findings, ...rest.findings],
  };
}

function checkedName(name: string): string {
  if (DNS_SUBDOMAIN.test(name)) return name;
  const message = 'This cannot be the name of a package.';
  throw new InputError({
    code: 'invalid-usage',
    where: ['--name'],
    message,
    found: name,
    expected: DNS_SUBDOMAIN.expected,
  });
}

/** A group that no step spells out may still be composed, but a function's name can only be a mistake. */
function refuseUnused(choices: Choices, known: readonly string[]): void {
  const unused = [...choices.keys()].find((name) => !known.includes(name) && !name.includes('.'));
  if (unused === undefined) return;
  const message = `No step uses a function called ${unused}.${didYouMean(unused, known)}`;
  throw new InputError({ code: 'invalid-usage', where: ['--dependency'], message });
}

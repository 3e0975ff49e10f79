import { resolve } from 'node:path';
import type { Finding } from '../../core/findings/finding.js';
import { RECORD_FILE } from '../importer/record.js';
import { undoInterrupted, writeFolder } from '../../core/manifests/index.js';
import { DEFAULT_ENVIRONMENT, IMPORTS, PRODUCTS } from '../../core/project-paths.js';
import { choicesOf, existingIn, NOTHING, type Choices, type Existing, type Flags } from './choices.js';
import { copyOf, type Copy } from './copy.js';
import { dependencyFor } from './dependency.js';
import { Target } from './existing.js';
import { requireGroup } from './group.js';
import { importsFor } from './imports.js';
import { folderOf, requestFile, usesOpenTofu, withComposed } from './products.js';
import { exampleFiles, librariesOf, projectFiles, testFiles } from './scaffold.js';
import { PACKAGE_NAME, readShipped } from './shipped.js';
import { addedSteps, createdSteps } from './steps.js';
import { PLATFORM_FILE, SETTINGS_FILE, wiringOf, type Style } from './wiring.js';

/** What a new repository on a Git host may have already. */
const DISPENSABLE = ['README.md', '.gitignore', '.gitattributes'];

const COMPARE = 'If synth or verify fails, compare it with that of a new project: airframe init OTHER_DIR.';

const OPENTOFU: Finding = {
  code: 'needs-provider-config',
  severity: 'warning',
  message: 'OpenTofu needs a state backend and a safe version of its provider, which your ControlPlane may lack.',
  fix: `Copy the lines for opentofu from node_modules/${PACKAGE_NAME}/templates/products/control-plane.ts.`,
};

export interface InitResult {
  readonly findings: readonly Finding[];
  readonly summary: string;
  /** The new files, relative to the project. */
  readonly added: readonly string[];
}

interface Job {
  readonly target: Target;
  readonly flags: Flags;
  /** With the products that the chosen ones compose. */
  readonly choices: Choices;
  readonly cwd: string;
}

/** Writes a new project, or products into one that exists. It writes all or nothing, and replaces no one's file. */
export async function init(folder: string, flags: Flags, cwd: string): Promise<InitResult> {
  const target = new Target(resolve(cwd, folder), folder);
  undoInterrupted(target.path);
  const existing = flags.add ? existingIn(target) : NOTHING;
  const named = choicesOf(flags, target, existing);
  const job = { target, flags, cwd, choices: { ...named, products: withComposed(named.products) } };
  requireGroup(job.choices);
  return flags.add ? add(job, named.products, existing) : create(job);
}

async function create({ target, flags, choices, cwd }: Job): Promise<InitResult> {
  const dependency = await dependencyFor(target.path, flags.from, cwd);
  const style: Style = { ...choices, isCopy: () => choices.copy, isModule: true, hasSettings: true };
  const { files } = productFiles(choices, target, style, true);
  const texts = new Map([...files, ...projectFiles(target.path, dependency, choices, style, files)]);
  texts.set(DEFAULT_ENVIRONMENT, readShipped(DEFAULT_ENVIRONMENT));
  const kept = DISPENSABLE.filter((name) => target.has(name));
  const fix = 'Check that it ignores node_modules/, and not dist/ or imports/.';
  const findings = kept.includes('.gitignore') ? [target.kept('.gitignore', fix)] : [];
  for (const name of kept) texts.delete(name);
  const record = choices.copy ? [`${IMPORTS}/${RECORD_FILE}`] : [];
  target.refuse(
    [...texts.keys(), ...dependency.files.keys(), ...record].filter((name) => target.has(name)),
    'Choose a new folder, or pass --add to put products into this project.',
  );
  const added = write(target, texts, dependency.files, choices.copy);
  return { findings: [...findings, ...dependency.findings], summary: createdSteps(target.shown, choices), added };
}

async function add(
  { target, flags, choices: all, cwd }: Job,
  named: readonly string[],
  existing: Existing,
): Promise<InitResult> {
  const manifest = target.manifest();
  const installed = { ...manifest.dependencies, ...manifest.devDependencies };
  const dependency = PACKAGE_NAME in installed ? undefined : await dependencyFor(target.path, flags.from, cwd);

  const hasSource = (product: string): boolean => target.has(`${folderOf(product)}index.ts`);
  const has = (product: string): boolean =>
    hasSource(product) || existing.products.includes(product) || target.has(requestFile(product));
  // With --copy, a product that the project takes from the library becomes its own.
  const isNew = (product: string): boolean =>
    flags.copy && named.includes(product) ? !hasSource(product) : !has(product);
  const fix = 'The project has this product already. Choose another with --products.';
  target.refuse(
    named
      .filter((product) => !isNew(product))
      .map((product) => (hasSource(product) ? `${PRODUCTS}/${product}` : product)),
    fix,
  );

  const choices = { ...all, products: all.products.filter(isNew) };
  const style: Style = {
    ...choices,
    isCopy: (product) => hasSource(product) || (choices.copy && isNew(product)),
    isModule: manifest.type === 'module',
    hasSettings: target.has(SETTINGS_FILE) && target.has(PLATFORM_FILE) && !flags.group && !flags.clouds,
  };
  const { files, findings: apart } = productFiles(choices, target, style, 'vitest' in installed);
  const differing = [...files]
    .filter(([name, text]) => target.has(name) && !target.holds(name, text))
    .map(([name]) => name);
  target.refuse(
    differing.filter((name) => name.startsWith(`${PRODUCTS}/`)),
    'Move these away.',
  );
  const findings = [
    ...apart,
    ...differing.map((name) => target.kept(name, COMPARE)),
    ...lacking(choices, style, target, existing),
  ];

  const texts = new Map(
    [...files, [DEFAULT_ENVIRONMENT, readShipped(DEFAULT_ENVIRONMENT)] as const].filter(([name]) => !target.has(name)),
  );
  const others = new Map([...(dependency?.files ?? [])].filter(([name]) => !target.has(name)));
  const added = write(target, texts, others, choices.copy);

  const libraries = Object.entries(librariesOf(files)).filter(([name]) => !(name in installed));
  const app = [PLATFORM_FILE, `${PRODUCTS}/main.ts`].find((name) => target.has(name));
  const summary = addedSteps(target.shown, choices, {
    ...wiringOf(choices.products, style, app === undefined ? '.' : PRODUCTS),
    app,
    hasSettings: style.hasSettings,
    missing: [...(dependency ? [dependency.spec] : []), ...libraries.map(([name, range]) => `${name}@${range}`)],
    needsTsx: !('tsx' in installed),
    needsOptions: target.read('tsconfig.json')?.includes('skipLibCheck') === false,
  });
  return { findings: [...findings, ...(dependency?.findings ?? [])], summary, added };
}

/** What the new products need from files that the project has, and that init therefore leaves alone. */
function lacking({ products, clouds }: Choices, style: Style, target: Target, { environments }: Existing): Finding[] {
  const needsOpenTofu = products.some(usesOpenTofu);
  const needed = [...(style.hasSettings ? [] : clouds), ...(needsOpenTofu ? ['modules'] : [])];
  const isIncomplete = target.has(DEFAULT_ENVIRONMENT) && needed.some((name) => !environments.includes(name));
  return [
    ...(isIncomplete ? [target.kept(DEFAULT_ENVIRONMENT, COMPARE)] : []),
    ...(needsOpenTofu && !target.read(`${PRODUCTS}/control-plane.ts`)?.includes('opentofu') ? [OPENTOFU] : []),
  ];
}

function productFiles({ products, group, copy }: Choices, target: Target, style: Style, withTests: boolean): Copy {
  const copies = copy ? products.map((product) => copyOf(product, target, style.isModule)) : [];
  return {
    files: new Map([
      ...copies.flatMap(({ files }) => [...files]),
      ...products.flatMap((product) => [
        ...exampleFiles(product, group),
        ...(withTests ? testFiles(product, style) : []),
      ]),
    ]),
    findings: copies.flatMap(({ findings }) => findings),
  };
}

function write(
  target: Target,
  texts: ReadonlyMap<string, string>,
  others: ReadonlyMap<string, Uint8Array>,
  withImports: boolean,
): string[] {
  const imports = withImports ? [...importsFor(texts, target.path)] : [];
  const foreign = imports.filter(([name, text]) => !target.acceptsImport(name, text)).map(([name]) => name);
  target.refuse(foreign, 'Move these away: airframe import did not write them.');
  return writeFolder(target.path, new Map<string, string | Uint8Array>([...texts, ...imports, ...others])).added;
}

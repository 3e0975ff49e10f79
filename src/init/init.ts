import { resolve } from 'node:path';
import type { Finding } from '../findings/finding.js';
import { writeFolder } from '../manifests/index.js';
import { choicesOf, type Choices, type Flags } from './choices.js';
import { dependencyFor } from './dependency.js';
import { Target } from './existing.js';
import { requireGroup } from './group.js';
import { importsFor } from './imports.js';
import { productSources, requestFile, usageOf, type ProductSources } from './products.js';
import { ENVIRONMENT, environmentFor, librariesOf, projectFiles, testFile, testFiles } from './scaffold.js';
import { PACKAGE_NAME, SHIPPED_GROUP } from './shipped.js';
import { addedSteps, createdSteps } from './steps.js';

/** What a new repository on a Git host may have already. */
const DISPENSABLE = ['README.md', '.gitignore', '.gitattributes'];

export interface InitResult {
  readonly findings: readonly Finding[];
  readonly summary: string;
}

interface Job extends Choices {
  readonly target: Target;
  readonly sources: ProductSources;
}

/** Writes a new project, or products into one that exists. It writes all or nothing, and replaces no one's file. */
export async function init(folder: string, flags: Flags, cwd: string): Promise<InitResult> {
  const target = new Target(resolve(cwd, folder), folder);
  const choices = choicesOf(flags, target.path);
  const sources = productSources(choices.products, choices.clouds);
  requireGroup(choices.group, sources);
  return (flags.add ? add : create)({ ...choices, target, sources }, flags.from, cwd);
}

async function create(job: Job, from: string | undefined, cwd: string): Promise<InitResult> {
  const { target, sources, clouds } = job;
  const dependency = await dependencyFor(target.path, from, cwd);
  const texts = new Map([...productFiles(job, true), ...projectFiles(target.path, dependency, sources, clouds)]);
  const kept = DISPENSABLE.filter((name) => target.has(name));
  const fix = 'Check that it ignores node_modules/, and not dist/ or imports/.';
  const findings = kept.includes('.gitignore') ? [target.kept('.gitignore', fix)] : [];
  for (const name of kept) texts.delete(name);
  target.refuse(
    [...texts.keys(), ...dependency.files.keys()].filter((name) => target.has(name)),
    'Choose a new folder, or pass --add to put products into this project.',
  );
  write(target, texts, dependency.files);
  const summary = createdSteps(target.shown, { ...job, products: sources.products });
  return { findings: [...findings, ...dependency.findings], summary };
}

async function add(job: Job, from: string | undefined, cwd: string): Promise<InitResult> {
  const { target, sources } = job;
  const manifest = target.manifest();
  const installed = { ...manifest.dependencies, ...manifest.devDependencies };
  const dependency = PACKAGE_NAME in installed ? undefined : await dependencyFor(target.path, from, cwd);
  // ts-node finds no `./aws.js` in a CommonJS project.
  const styled = (text: string): string =>
    manifest.type === 'module' ? text : text.replace(/( from '\.[^']*)\.js';$/gm, "$1';");

  const index = (product: string): string => `products/${product}/index.ts`;
  const own = job.products.flatMap((product) => [index(product), `products/${product}/contract.ts`]);
  const added = sources.products.filter((product) => !target.has(index(product)));
  const taken = own.filter(
    (name) =>
      target.has(name) &&
      (name.endsWith('/index.ts') || !target.holds(name, styled(productFiles(job, false).get(name) ?? ''))),
  );
  target.refuse(taken, 'Choose another product with --products, or move these away.');

  // A product that is there already keeps the variants that it has.
  const had = sources.products.filter((product) => !added.includes(product));
  const isHad = (name: string): boolean =>
    had.some((each) => name.startsWith(`products/${each}/`) || [testFile(each), requestFile(each)].includes(name));
  const wanted = [...productFiles(job, 'vitest' in installed)].filter(([name]) => !isHad(name));
  const fix = 'If synth or verify fails, compare it with that of a new project: airframe init OTHER_DIR.';
  const differing = wanted.filter(([name, text]) => target.has(name) && !target.holds(name, styled(text)));
  const texts = wanted.filter(([name]) => !target.has(name)).map(([name, text]) => [name, styled(text)] as const);
  write(target, new Map(texts), new Map([...(dependency?.files ?? [])].filter(([name]) => !target.has(name))));

  const libraries = Object.entries(librariesOf(sources)).filter(([name]) => !(name in installed));
  const folder = target.has('products/main.ts') ? 'products' : '.';
  const summary = addedSteps(
    target.shown,
    { ...job, products: added },
    {
      missing: [...(dependency ? [dependency.spec] : []), ...libraries.map(([name, range]) => `${name}@${range}`)],
      needsTsx: !('tsx' in installed),
      needsOptions: target.read('tsconfig.json')?.includes('skipLibCheck') === false,
      app: folder === '.' ? undefined : 'products/main.ts',
      imports: added.map((product) => styled(usageOf(product, folder).imports)),
      statements: added.map((product) => usageOf(product, folder).statement),
    },
  );
  return { findings: [...differing.map(([name]) => target.kept(name, fix)), ...(dependency?.findings ?? [])], summary };
}

function productFiles({ sources, clouds, group }: Job, withTests: boolean): Map<string, string> {
  const files = [...sources.files, ...(withTests ? testFiles(sources, clouds) : [])];
  files.push([ENVIRONMENT, environmentFor(clouds)]);
  return new Map(files.map(([name, text]) => [name, text.replaceAll(SHIPPED_GROUP, group)]));
}

function write(target: Target, texts: ReadonlyMap<string, string>, others: ReadonlyMap<string, Uint8Array>): void {
  const imports = [...importsFor(texts, target.path)];
  const foreign = imports.filter(([name, text]) => !target.acceptsImport(name, text)).map(([name]) => name);
  target.refuse(foreign, 'Move these away: airframe import did not write them.');
  writeFolder(target.path, new Map<string, string | Uint8Array>([...texts, ...imports, ...others]));
}

import { resolve } from 'node:path';
import type { Finding } from '../../core/findings/finding.js';
import { RECORD_FILE } from '../importer/record.js';
import { undoInterrupted, writeFolder } from '../../core/manifests/index.js';
import { DEFAULT_ENVIRONMENT, IMPORTS } from '../../core/project-paths.js';
import { choicesOf, type Choices, type Flags } from './choices.js';
import { dependencyFor } from './dependency.js';
import { Target } from './existing.js';
import { requireGroup } from './group.js';
import { importsFor } from './imports.js';
import { productSources, requestFile, usageOf, type ProductSources } from './products.js';
import { environmentFor, librariesOf, projectFiles, testFile, testFiles, usesOpenTofu } from './scaffold.js';
import { PACKAGE_NAME, SHIPPED_GROUP } from './shipped.js';
import { addedSteps, createdSteps } from './steps.js';

/** What a new repository on a Git host may have already. */
const DISPENSABLE = ['README.md', '.gitignore', '.gitattributes'];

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

interface Job extends Choices {
  readonly target: Target;
  readonly sources: ProductSources;
}

/** Writes a new project, or products into one that exists. It writes all or nothing, and replaces no one's file. */
export async function init(folder: string, flags: Flags, cwd: string): Promise<InitResult> {
  const target = new Target(resolve(cwd, folder), folder);
  undoInterrupted(target.path);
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
    [...texts.keys(), ...dependency.files.keys(), `${IMPORTS}/${RECORD_FILE}`].filter((name) => target.has(name)),
    'Choose a new folder, or pass --add to put products into this project.',
  );
  const added = write(target, texts, dependency.files);
  const summary = createdSteps(target.shown, { ...job, products: sources.products });
  return { findings: [...findings, ...dependency.findings], summary, added };
}

async function add(job: Job, from: string | undefined, cwd: string): Promise<InitResult> {
  const { target, sources } = job;
  const manifest = target.manifest();
  const installed = { ...manifest.dependencies, ...manifest.devDependencies };
  const dependency = PACKAGE_NAME in installed ? undefined : await dependencyFor(target.path, from, cwd);
  // ts-node finds no `./aws.js` in a CommonJS project.
  const styled = (text: string): string =>
    manifest.type === 'module' ? text : text.replace(/( from '\.[^']*)\.js';$/gm, "$1';");

  const files = new Map([...productFiles(job, 'vitest' in installed)].map(([name, text]) => [name, styled(text)]));
  const differs = (name: string): boolean => target.has(name) && !target.holds(name, files.get(name) ?? '');
  const has = (product: string): boolean => target.has(`products/${product}/index.ts`);
  target.refuse(
    job.products
      .filter((each) => has(each) || differs(`products/${each}/contract.ts`))
      .map((each) => `products/${each}`),
    'Choose another product with --products, or move these away.',
  );

  // A product that is there already keeps the variants that it has.
  const [had, added] = [sources.products.filter(has), sources.products.filter((each) => !has(each))];
  const isHad = (name: string): boolean =>
    had.some((each) => name.startsWith(`products/${each}/`) || [testFile(each), requestFile(each)].includes(name));
  const wanted = [...files].filter(([name]) => !isHad(name));
  const fix = 'If synth or verify fails, compare it with that of a new project: airframe init OTHER_DIR.';
  const findings = wanted.filter(([name]) => differs(name)).map(([name]) => target.kept(name, fix));
  const texts = new Map(wanted.filter(([name]) => !target.has(name)));
  if (usesOpenTofu(texts)) findings.push(OPENTOFU);
  const written = write(target, texts, new Map([...(dependency?.files ?? [])].filter(([name]) => !target.has(name))));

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
  return { findings: [...findings, ...(dependency?.findings ?? [])], summary, added: written };
}

function productFiles({ sources, clouds, group }: Job, withTests: boolean): Map<string, string> {
  const files = [...sources.files, ...(withTests ? testFiles(sources, clouds) : [])];
  files.push([DEFAULT_ENVIRONMENT, environmentFor(clouds)]);
  return new Map(files.map(([name, text]) => [name, text.replaceAll(SHIPPED_GROUP, group)]));
}

function write(target: Target, texts: ReadonlyMap<string, string>, others: ReadonlyMap<string, Uint8Array>): string[] {
  const imports = [...importsFor(texts, target.path)];
  const foreign = imports.filter(([name, text]) => !target.acceptsImport(name, text)).map(([name]) => name);
  target.refuse(foreign, 'Move these away: airframe import did not write them.');
  return writeFolder(target.path, new Map<string, string | Uint8Array>([...texts, ...imports, ...others])).added;
}

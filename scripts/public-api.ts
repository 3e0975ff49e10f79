// Describes what users can depend on. `npm run api:record` saves it in api/, and a test compares the two.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import type { Command } from 'commander';
import { createProgram } from '../src/cli/program.js';

const ROOT = resolve(import.meta.dirname, '..');

/** The text of each file of api/, from the built lib/ and the commands. */
export function describePublicApi(): Map<string, string> {
  const files = new Map([['commands.txt', describeCommands()]]);
  for (const [entry, types] of entryPoints()) {
    files.set(`${entry === '.' ? 'index' : entry.slice(2)}.txt`, extract(types).report);
  }
  return files;
}

/** The declaration file in lib/ of each key in the `exports` of package.json. */
export function entryPoints(): Map<string, string> {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const entries = Object.entries<{ types?: string }>(exports);
  return new Map(entries.flatMap(([entry, { types }]) => (types ? [[entry, join(ROOT, types)] as const] : [])));
}

interface Extraction {
  /** The declarations without comments. */
  readonly report: string;
  /** The declarations with their doc comments, as one .d.ts file. */
  readonly rollup: string;
}

/** Each recorded line that `current` lacks, after the heading of its declaration or command. Additions are fine. */
export function findBreaks(recorded: string, current: string): string[] {
  const standing = new Set(qualifiedLines(current));
  return qualifiedLines(recorded).filter((line) => !standing.has(line));
}

function qualifiedLines(text: string): string[] {
  const parents: { indent: number; line: string }[] = [];
  return text
    .split('\n')
    .filter((line) => !/^[\s}\]);]*$/.test(line))
    .map((line) => {
      const indent = line.search(/\S/);
      while ((parents.at(-1)?.indent ?? -1) >= indent) parents.pop();
      parents.push({ indent, line: line.trim() });
      return parents.map((parent) => parent.line).join(' › ');
    });
}

/**
 * Copies the products' declarations to where the library and the providers' types are other packages, so that the
 * report only names those. The library has its own record, and a provider's types follow that provider.
 */
function apartFromImports(folder: string): string {
  const modules = join(folder, 'node_modules');
  cpSync(join(ROOT, 'lib/imports'), join(modules, 'providers'), { recursive: true });
  cpSync(join(ROOT, 'lib/products'), join(folder, 'products'), { recursive: true });
  symlinkSync(ROOT, join(modules, 'cdk8s-airframe'));
  for (const name of ['cdk8s-plus-29', 'constructs', 'zod'])
    symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));
  writeFileSync(join(folder, 'package.json'), '{ "name": "products", "type": "module" }');
  for (const name of readdirSync(join(folder, 'products'), { recursive: true, encoding: 'utf8' })) {
    const file = join(folder, 'products', name);
    if (name.endsWith('.d.ts'))
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll('../../imports/', 'providers/'));
  }
  return join(folder, 'products/index.d.ts');
}

/** What an entry point declares. */
export function extract(entry: string): Extraction {
  const folder = mkdtempSync(join(tmpdir(), 'airframe-api-'));
  const silent = { default: { logLevel: ExtractorLogLevel.None, addToApiReportFile: false } };
  try {
    const declarations = dirname(entry) === join(ROOT, 'lib/products') ? apartFromImports(folder) : entry;
    const config = ExtractorConfig.prepare({
      configObjectFullPath: undefined,
      packageJsonFullPath: join(ROOT, 'package.json'),
      configObject: {
        projectFolder: ROOT,
        mainEntryPointFilePath: declarations,
        newlineKind: 'lf',
        compiler: {
          overrideTsconfig: {
            compilerOptions: { module: 'nodenext', target: 'es2023', types: ['node'], skipLibCheck: true },
            files: [declarations],
          },
        },
        apiReport: {
          enabled: true,
          includeForgottenExports: true,
          reportFileName: 'entry',
          reportFolder: folder,
          reportTempFolder: folder,
        },
        dtsRollup: { enabled: true, untrimmedFilePath: join(folder, 'entry.d.ts') },
        messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
      },
    });
    Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
    const [, code = ''] = /```ts\n(.*)```/s.exec(readFileSync(join(folder, 'entry.api.md'), 'utf8')) ?? [];
    const report = `${code.replace(/^ *(\/\/|import ).*\n/gm, '').trim()}\n`;
    // Each product has a `contract`. Their numbers would shift with every new product.
    return {
      report: declarations === entry ? report : report.replace(/(?<=[a-zA-Z])_\d+\b/g, ''),
      rollup: readFileSync(join(folder, 'entry.d.ts'), 'utf8'),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function describeCommands(): string {
  const nowhere = { write: () => true };
  const io = { cwd: ROOT, env: {}, stdin: Readable.from([]), stdout: nowhere, stderr: nowhere, exitCode: 0 };
  return createProgram(io).commands.map(describeCommand).join('\n');
}

/** One fact on a line, so that a new choice or a flag that is no longer required only adds lines. */
function describeCommand(command: Command): string {
  const positional = command.registeredArguments.flatMap(({ variadic }, at) => [
    `  argument ${at + 1}`,
    ...(variadic ? ['    takes several'] : []),
  ]);
  const options = command.options.flatMap((option) => [
    `  ${option.long}${option.required ? ' VALUE' : ''}`,
    ...(option.short ? [`    also ${option.short}`] : []),
    ...(option.variadic ? ['    takes several'] : []),
    ...(option.mandatory ? [] : ['    optional']),
    ...(typeof option.defaultValue === 'string' ? [`    default ${option.defaultValue}`] : []),
    ...(option.argChoices ?? []).map((choice) => `    choice ${choice}`),
  ]);
  return `${[`airframe ${command.name()}`, ...positional, ...options].join('\n')}\n`;
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, text] of describePublicApi()) writeFileSync(join(ROOT, 'api', name), text);
}

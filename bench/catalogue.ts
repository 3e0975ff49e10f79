import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles } from '../src/core/manifests/index.js';
import { CLI, ROOT, scratch } from './harness.js';

/** A project with a copy of the whole catalogue, or `only` one product with an app for it, committed on `main`. */
export function committedCatalogue(only?: { readonly name: string; readonly app: string }): string {
  const cwd = scratch({ 'package.json': '{ "type": "module" }\n', '.gitignore': 'node_modules\n' });
  for (const path of ['products', 'imports', 'examples', 'cdk8s.yaml']) {
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });
  }
  if (only) {
    writeFileSync(join(cwd, 'products/main.ts'), only.app);
    const files = listFiles(['examples/requests', 'products'], cwd, /\.yaml$|^policies\.ts$/);
    for (const file of files) if (!file.includes(only.name)) rmSync(join(cwd, file));
  }
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/cdk8s-airframe'));
  for (const name of ['cdk8s', 'cdk8s-plus-29', 'constructs', 'tsx', 'zod']) {
    symlinkSync(join(ROOT, 'node_modules', name), join(cwd, 'node_modules', name));
  }
  const git = (...args: string[]): unknown =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.org', ...args], { cwd });
  execFileSync(process.execPath, [CLI, 'synth'], { cwd });
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '--no-gpg-sign', '-m', 'The catalogue');
  return cwd;
}

/** Gives the Database or the Cache on AWS another instance size. */
export function resize(cwd: string, size: string, product = 'database'): void {
  const file = join(cwd, `products/${product}/aws.ts`);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/\.t4g\.\w+/, `.t4g.${size}`));
}

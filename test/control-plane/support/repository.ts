import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SETTINGS = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org'];

/** A Git repository that Argo CD reads. What is committed here is pushed. */
export class Repository {
  constructor(readonly folder: string) {
    if (existsSync(folder)) return;
    mkdirSync(folder, { recursive: true });
    this.git('init', '--initial-branch=main');
  }

  git(...args: string[]): string {
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
    return execFileSync('git', [...SETTINGS, ...args], {
      cwd: this.folder,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  has(path: string): boolean {
    return existsSync(join(this.folder, path));
  }

  /** Writes texts and objects, removes what is `null`, and commits the whole folder. Returns the commit. */
  commit(files: Record<string, string | object | null> = {}): string {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.folder, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path, { recursive: true });
      else writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
    }
    this.git('add', '--all');
    this.git('commit', '--allow-empty', '--message=Change');
    return this.git('rev-parse', 'HEAD');
  }
}

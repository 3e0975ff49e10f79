import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { edit } from '../../cluster/project/init/support.js';
import { airframe } from '../../support/cli.js';
import { ROOT, writeFiles } from '../../support/files.js';
import { bootstrap, type CloudContents, type Plane, startPlane } from '../support/index.js';
import { Repository } from '../support/repository.js';

const urlOf = (team: string) => `https://git.example.org/${team}/requests.git`;

/** A product that composes one ConfigMap, so that a scenario waits for Argo CD and not for a cloud. */
const NOTE = `import { ApiObject } from 'cdk8s';
import { defineContract, Product, Variant, type Platform } from 'cdk8s-airframe';
import { z } from 'zod';

const texts = z.array(z.string());
const spec = z.object({
  list: texts.default(['apps']),
  set: texts.meta({ 'x-kubernetes-list-type': 'set' }).default(['apps']),
  map: z.record(z.string(), z.string()).optional(),
  ports: z.array(z.object({ port: z.int().default(80) })).optional(),
});
const contract = defineContract({ group: 'platform.example.org', kind: 'Note', version: 'v1', spec });

export function addNote(platform: Platform): void {
  const product = new Product(platform, 'note', { contract, defaultVariant: 'main' });
  for (const variant of [new Variant(product, 'main'), new Variant(product, 'other')]) {
    for (const field of spec.keyof().options) variant.ignore(variant.spec[field], 'Only stored.');
    new ApiObject(variant, 'text', { apiVersion: 'v1', kind: 'ConfigMap', data: { text: 'one' } });
  }
}
`;

/** What `airframe init` makes, as a Git repository that outlives a control plane. So do its teams' repositories. */
export class Project {
  readonly #root = mkdtempSync(join(tmpdir(), 'airframe-project-'));
  readonly #repositories = new Map<string, Repository>();
  readonly git = new Repository(join(this.#root, 'platform'));
  readonly folder = this.git.folder;

  async init(): Promise<void> {
    await this.airframe('init', '.', '--clouds', 'aws', '--products', 'database');
    // In place of `npm install`.
    const modules = join(this.folder, 'node_modules');
    mkdirSync(modules);
    for (const name of readdirSync(join(ROOT, 'node_modules')))
      symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));
    symlinkSync(ROOT, join(modules, 'cdk8s-airframe'));
    const [, url] = /repoUrl: '(.*)'/.exec(readFileSync(join(this.folder, 'products/control-plane.ts'), 'utf8'))!;
    this.#repositories.set(url!, this.git);
    await this.publish();
  }

  /** Adds the Note, and teams that each have a repository and these namespaces. */
  async grow(plane: Plane, teams: Record<string, string[]>): Promise<void> {
    const settings = Object.entries(teams).map(([team, names]) => {
      this.#repositories.set(urlOf(team), new Repository(join(this.#root, team)));
      const namespaces = Object.fromEntries(names.map((name) => [name, {}]));
      return `${team}: ${JSON.stringify({ repoUrl: urlOf(team), path: '.', namespaces, requesters: [team] })}, `;
    });
    this.edit('products/control-plane.ts', 'teams: { ', `teams: { ${settings.join('')}`);
    this.edit('products/control-plane.ts', 'chooseVariant: true', 'chooseVariant: true, chooseChannel: true');
    this.edit('products/main.ts', 'addControlPlane(platform);', 'addNote(platform);\naddControlPlane(platform);');
    appendFileSync(join(this.folder, 'products/main.ts'), "import { addNote } from './note.js';\n");
    writeFiles(this.folder, { 'products/note.ts': NOTE });
    // The Note's set stands for a released field, which synth lets pass when it has no dist/ to compare with.
    rmSync(join(this.folder, 'dist'), { recursive: true });
    await this.publish();
    await this.install(plane);
  }

  async start(cloud: CloudContents = []): Promise<Plane> {
    const plane = await startPlane({ project: this.folder, environment: false, cloud });
    await this.install(plane);
    return plane;
  }

  /** Runs the documented bootstrap, which is to be repeated for a new product. */
  private async install(plane: Plane): Promise<void> {
    for (const [url, { folder }] of this.#repositories) {
      const served = plane.repository(url).folder;
      rmSync(served, { recursive: true });
      symlinkSync(folder, served);
    }
    await bootstrap(plane, 'staging');
  }

  team(name: string): Repository {
    return this.#repositories.get(urlOf(name))!;
  }

  edit(file: string, before: string, after: string): void {
    edit(join(this.folder, file), before, after);
  }

  /** Runs a command that must succeed. */
  async airframe(...args: string[]): Promise<string> {
    const { exitCode, stdout, stderr } = await airframe(args, { cwd: this.folder });
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  }

  /** Synthesises and commits. */
  async publish(): Promise<void> {
    await this.airframe('synth');
    this.git.commit();
  }

  remove(): void {
    rmSync(this.#root, { recursive: true, force: true });
  }
}

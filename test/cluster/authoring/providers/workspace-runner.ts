import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT, writeFiles } from '../../../support/files.js';
import { program, type ApiServer } from '../../support/index.js';
import { applied, environmentOf } from './support.js';

const REPOSITORY = 'git::https://git.example.org/platform/modules.git?ref=';
export const VARIABLES = '-var-file=workspace.tfvars.json';

/**
 * Does with a Workspace what provider-opentofu does, with the real tofu. A local repository stands for the Git host,
 * and the test's API server is the state backend.
 */
export class WorkspaceRunner {
  /** The commit that holds examples/modules and `files`. */
  readonly commit: string;
  readonly #repository: string;
  readonly #secrets = new Map<string, Record<string, string>>();

  constructor(
    private readonly server: ApiServer,
    files: Record<string, string>,
  ) {
    this.#repository = join(server.folder, 'modules');
    cpSync(join(ROOT, 'examples/modules'), this.#repository, { recursive: true });
    writeFiles(this.#repository, files);
    const git = (...args: string[]) =>
      this.#git(this.#repository, '-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args);
    git('init');
    git('add', '.');
    git('commit', '-m', 'Add the modules');
    this.commit = git('rev-parse', 'HEAD').trim();
    // The branch moves on, and a pinned Workspace must not follow it.
    git('rm', '-r', '.');
    git('commit', '-m', 'Remove the modules');
  }

  /** A fresh download of the module, with the state of the Workspace as the API server stores it. */
  async open(manifest: object) {
    const { metadata, spec } = await applied(this.server, manifest);
    const { module, entrypoint, varmap = {}, env: variables = [] } = spec.forProvider;
    const checkout = mkdtempSync(join(this.server.folder, 'workspace-'));
    this.#git(checkout, 'clone', this.#repository, '.');
    this.#git(checkout, 'checkout', module.replace(REPOSITORY, ''));
    const cwd = join(checkout, entrypoint);
    const backend = { kubernetes: { secret_suffix: 'state', config_path: this.server.kubeconfig } };
    writeFileSync(join(cwd, 'backend.tf.json'), JSON.stringify({ terraform: { backend } }));
    writeFileSync(join(cwd, 'workspace.tfvars.json'), JSON.stringify(varmap));
    const env = environmentOf(this.server);
    for (const { name, secretKeyRef } of variables)
      env[name] = this.#secrets.get(secretKeyRef.name)![secretKeyRef.key]!;

    const tofu = (...args: string[]): string => {
      const { status, stdout, stderr } = spawnSync(program('tofu'), args, {
        cwd,
        env: { ...env, TF_CLI_ARGS: '-no-color' },
        encoding: 'utf8',
      });
      if (status !== 0) throw Object.assign(new Error(stderr), { synced: syncedMessage(stderr) });
      return stdout;
    };
    tofu('init', '-input=false');
    const state = metadata.annotations['crossplane.io/external-name'];
    tofu('workspace', 'select', '-or-create', state);

    const apply = () => {
      const log = tofu('apply', '-auto-approve', '-input=false', VARIABLES);
      const all = Object.entries<any>(JSON.parse(tofu('output', '-json')));
      const outputs = Object.fromEntries(
        all.filter(([, { sensitive }]) => !sensitive).map(([name, { value }]) => [name, value]),
      );
      const connectionDetails = Object.fromEntries(
        all.map(([name, { value }]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
      );
      if (spec.writeConnectionSecretToRef) this.#secrets.set(spec.writeConnectionSecretToRef.name, connectionDetails);
      return { log, outputs, report: { status: { atProvider: { outputs } }, connectionDetails } };
    };
    return { cwd, env, state, tofu, apply, destroy: () => tofu('destroy', '-auto-approve', '-input=false', VARIABLES) };
  }

  #git(cwd: string, ...args: string[]): string {
    return execFileSync('git', args, { cwd, env: environmentOf(this.server), encoding: 'utf8', stdio: 'pipe' });
  }
}

/** The form in which the provider reports an error. */
function syncedMessage(stderr: string): string {
  const summary = /Error: (.+)/.exec(stderr)?.[1];
  const encoded = gzipSync(stderr).toString('base64');
  return `OpenTofu encountered an error. Summary: ${summary}. To see the full error run: echo "${encoded}" | base64 -d | gunzip`;
}

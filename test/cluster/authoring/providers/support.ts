import { execFileSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { program, type ApiServer } from '../../support/index.js';

/** Applies as Crossplane does, and gives the object as it is stored. */
export async function applied(server: ApiServer, object: any, options: object = {}): Promise<any> {
  const response = await server.apply(object, { manager: 'crossplane', ...options });
  expect(response.ok, `${object.kind} ${object.metadata.name}: ${response.message}`).toBe(true);
  return response.body;
}

/** An environment in which kubectl and tofu know only the test's own server. */
export function environmentOf(server: ApiServer): Record<string, string> {
  const folders = ['kubectl', 'tofu'].map((name) => dirname(program(name)));
  return { PATH: [...folders, process.env.PATH].join(delimiter), HOME: server.folder, KUBECONFIG: server.kubeconfig };
}

export function shell(server: ApiServer, script: string, cwd = server.folder, env: object = {}): string {
  return execFileSync('sh', ['-ec', script], { cwd, env: { ...environmentOf(server), ...env }, encoding: 'utf8' });
}

/** What provider-kubernetes makes of each query and object, by the real cel-go. */
export function evaluateQueries(
  questions: readonly { query: string; object: object }[],
): { ready: boolean; error?: string }[] {
  const options = {
    cwd: join(import.meta.dirname, 'cel'),
    input: JSON.stringify(questions),
    encoding: 'utf8',
  } as const;
  return JSON.parse(execFileSync('go', ['run', '-buildvcs=false', '.'], options));
}

import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { printYaml } from '../../../src/core/manifests/index.js';
import { ROOT, scratch } from '../../support/files.js';
import { diffIn } from './support.js';

function database(variant: string, spec: object) {
  const crossplane = { compositionRef: { name: `${variant}.databases.platform.example.org` } };
  const metadata = { name: 'places', namespace: 'maps' };
  return {
    apiVersion: 'platform.example.org/v1alpha1',
    kind: 'Database',
    metadata,
    spec: { size: 'small', crossplane, ...spec },
  };
}

function diffOfDatabase(before: unknown[], after: unknown[], edit = (text: string) => text) {
  const cwd = scratch({ 'old/requests/all.yaml': printYaml(before), 'requests/all.yaml': printYaml(after) });
  for (const folder of ['dist', 'old/dist'])
    for (const name of ['database', 'network'])
      cpSync(join(ROOT, `dist/${name}.k8s.yaml`), join(cwd, folder, `${name}.yaml`));
  for (const folder of ['imports', 'examples']) symlinkSync(join(ROOT, folder), join(cwd, folder));
  const file = join(cwd, 'dist/database.yaml');
  writeFileSync(file, edit(readFileSync(file, 'utf8')));
  return diffIn(cwd);
}

describe.each(['aws', 'azure', 'gcp'])('the Database on %s', (variant) => {
  const [standard, production] = ['standard', 'production'].map((availability) => [
    database(variant, { availability }),
  ]) as [unknown[], unknown[]];

  it('has no effect from a refactoring', async () => {
    const result = await diffOfDatabase(production, production, (text) => text.replace(/\$xr\b/g, '$$composite'));
    expect(result).toMatchObject({ lines: [], findings: [], exitCode: 0 });
    expect(result.head.digest).not.toBe(result.base.digest);
  });

  it('reports a refused change once', async () => {
    const { lines } = await diffOfDatabase(standard, standard, (text) =>
      text.replace(/"(region|location)" \$\w+\.(region|location)/g, '"$1" "elsewhere"'),
    );
    expect(lines).toContainEqual(expect.stringMatching(/^refused server spec.forProvider.(region|location)/));
    expect(lines.join()).not.toContain('failed');
  });

  it('grows in place', async () => {
    const { effects, exitCode } = await diffOfDatabase(standard, [
      database(variant, { availability: 'standard', size: 'large' }),
    ]);
    expect(effects).toContainEqual(expect.objectContaining({ grade: 'updated', key: 'server', holdsData: true }));
    expect(exitCode).toBe(0);
  });

  it('is deleted with its request, and orphaned in production', async () => {
    expect((await diffOfDatabase(standard, [])).lines).toContain('deleted server ×1');
    const { lines, exitCode } = await diffOfDatabase(production, []);
    expect(lines).toContain('orphaned server ×1');
    expect(lines.join()).not.toContain('usage');
    expect(exitCode).toBe(1);
  });
});

import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { ROOT, scratch, writeFiles } from '../../support/files.js';
import { tree } from './support.js';

const init = (cwd: string, ...args: string[]) => airframe(['init', ...args], { cwd });

describe('airframe init', () => {
  it('writes a repository for the group, with the first cloud as the default, and says what is next', async () => {
    const cwd = scratch();
    const result = await init(cwd, "new/Ops' $Platform", '--clouds', 'GCP, azure', '--group', 'acme.example');
    expect(result).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`cd 'new/Ops'\\'' $Platform'\n  npm install`),
    });
    const files = tree(join(cwd, "new/Ops' $Platform"));
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining([
        '.gitignore',
        '.oxlintrc.json',
        '.github/workflows/airframe.yml',
        'test/database.test.ts',
      ]),
    );
    expect(JSON.parse(files['package.json']!)).toMatchObject({
      name: 'ops-platform',
      dependencies: { 'cdk8s-airframe': `file:${ROOT}` },
    });
    expect(files['products/settings.ts']).toMatch(/group: 'acme\.example',[^]*clouds: \['gcp', 'azure'\],/);
    expect(files['products/platform.ts']).toMatch(
      / from 'cdk8s-airframe\/products';[^]*new Database\(platform, settings\);/,
    );
    expect(files['examples/requests/database.yaml']).toContain('apiVersion: acme.example/v1alpha1');
    expect(Object.values(files).join()).not.toContain('platform.example.org');
    expect(Object.keys(files).filter((name) => /^(imports|products\/database)\//.test(name))).toEqual([]);
  });

  it('with --copy, writes the source as it is, and imports the kinds that it uses', async () => {
    const cwd = scratch();
    await init(cwd, '.', '--copy', '--clouds', 'gcp');
    const files = tree(cwd);
    expect(tree(join(cwd, 'products/database'))).toEqual(tree(join(ROOT, 'products/database')));
    expect(files['products/platform.ts']).toContain("import { Database } from './database/index.js';");
    const { sources, kinds } = JSON.parse(files['imports/imports.json']!);
    expect(Object.keys(sources).filter((source) => !/^xpkg\.\S+:v\d/.test(source))).toEqual([]);
    expect(Object.keys(kinds)).toContain('databaseinstances.sql.gcp.m.upbound.io');
    expect(Object.keys(kinds).join()).not.toMatch(/storage|redis/);
  });

  it.each([
    [['--clouds', 'aws,gpc'], 'Did you mean "gcp"?'],
    [['--clouds', ''], 'one or more of aws, azure, gcp'],
    [['--products', '../database'], 'one or more of bucket, cache'],
    [['--group', "x'.example"], 'Kubernetes refuses the group'],
    [['--group', 'platform'], 'Kubernetes refuses the group'],
    [['--group', 'apps.k8s.io'], 'belongs to Kubernetes'],
    [['--group', `${'a'.repeat(50)}.example`], 'Choose a shorter group'],
    [['--from', 'cdk8s-airframe@1'], 'Airframe is not there'],
    [['--add'], 'no project to add to'],
  ])('refuses %j, and writes nothing', async (args, message) => {
    const cwd = scratch();
    expect(await init(cwd, 'new', ...args)).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
    expect(readdirSync(cwd)).toEqual([]);
  });

  it.each([
    'package.json',
    'products/database/aws.ts',
    'imports/rds.aws.m.upbound.io.ts',
    'imports/imports.json',
    'test',
  ])('leaves a folder as it is when %s is in the way', async (name) => {
    const cwd = scratch({ [name]: 'mine' });
    expect(await init(cwd, '.', '--copy')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(name) });
    expect(tree(cwd)).toEqual({ [name]: 'mine' });
    expect(readdirSync(cwd)).toHaveLength(1);
  });

  it('writes neither over a file nor through a broken link', async () => {
    const cwd = scratch({ file: 'mine' });
    expect(await init(cwd, 'file')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('This is a file') });
    symlinkSync('elsewhere', join(cwd, 'cdk8s.yaml'));
    expect(await init(cwd, '.')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('cdk8s.yaml') });
    expect(readdirSync(cwd)).toEqual(['cdk8s.yaml', 'file']);
  });

  it('starts in a new clone, and keeps its files', async () => {
    const theirs = { '.git/HEAD': 'ref', '.gitignore': 'dist\n', 'README.md': 'mine', LICENSE: 'mine' };
    const cwd = scratch(theirs);
    expect(await init(cwd, '.')).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('not dist/') });
    expect(tree(cwd)).toMatchObject({ ...theirs, 'cdk8s.yaml': expect.stringContaining('tsx') });
  });
});

describe('airframe init --add', () => {
  it.each([
    [[], "import { Cache } from 'cdk8s-airframe/products';"],
    [['--copy'], "import { Cache } from './cache/index.js';"],
  ])('after %j gives what a new project with both products has, and edits no code', async (mode, line) => {
    const cwd = scratch();
    const flags = ['--clouds', 'gcp,azure', '--group', 'acme.example', ...mode];
    await init(cwd, 'both', ...flags, '--products', 'database,cache');
    await init(cwd, 'one', ...flags);
    const before = tree(join(cwd, 'one'));
    expect(await init(cwd, 'one', '--add', '--products', 'cache')).toMatchObject({
      exitCode: 0,
      stderr: '',
      stdout: expect.stringContaining(`products/platform.ts:\n\n  ${line}\n  new Cache(platform, settings);`),
    });
    const { 'package.json': manifest, 'products/platform.ts': platform } = before;
    expect(tree(join(cwd, 'one'))).toEqual({
      ...tree(join(cwd, 'both')),
      'package.json': manifest,
      'products/platform.ts': platform,
    });
    expect(await init(cwd, 'one', '--add', '--products', 'cache')).toMatchObject({ exitCode: 2 });
  });

  it('copies a product that the project imports, and imports one beside copies, when told to', async () => {
    const cwd = scratch();
    await init(cwd, '.');
    expect((await init(cwd, '.', '--add', '--copy')).stdout).toContain("from './database/index.js'");
    expect((await init(cwd, '.', '--add', '--no-copy', '--products', 'cache')).stdout).toContain(
      'cdk8s-airframe/products',
    );
    expect(['database', 'cache'].map((name) => existsSync(join(cwd, 'products', name)))).toEqual([true, false]);
  });

  it('keeps a composed product and a shared file that were changed, and names what to install', async () => {
    const cwd = scratch();
    await init(cwd, '.', '--copy', '--clouds', 'aws');
    const changed = {
      'products/database/aws.ts': '// mine\n',
      'products/identity.ts': '// mine\n',
      'products/control-plane.ts': '// mine\n',
    };
    writeFiles(cwd, changed);
    const { stdout, stderr } = await init(cwd, '.', '--add', '--products', 'web-service,cache,cluster');
    expect(stdout).toMatch(/^Added a copy of cache, cluster, web-service for [^]*npm install 'cdk8s-plus-\d+@/);
    expect(stderr).toContain('products/identity.ts');
    expect(stderr).toContain('OpenTofu needs a state backend');
    expect(tree(cwd)).toMatchObject(changed);
    expect(tree(cwd)['products/cache/aws.ts']).toContain("from './airframe/identity.js';");
  });

  it('follows a CommonJS project, whose package.json was saved on Windows', async () => {
    const cwd = scratch({ 'package.json': '\ufeff{\r\n  "name": "app"\r\n}\r\n', 'tsconfig.json': '{}' });
    const { stdout } = await init(cwd, '.', '--add', '--copy', '--clouds', 'aws');
    expect(stdout).toContain("from './products/database/index';");
    expect(stdout).toContain("new Database(platform, { group: 'platform.example.org', clouds: ['aws'] });");
    expect(stdout).toContain('skipLibCheck');
    expect(tree(cwd)['products/database/index.ts']).toContain("from './aws';");
    expect(existsSync(join(cwd, 'imports/rds.aws.m.upbound.io.ts'))).toBe(true);
    expect(existsSync(join(cwd, 'test'))).toBe(false);
  });
});

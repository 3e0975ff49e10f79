import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openTofuSpec } from '../../../../src/authoring/delivery/packages/opentofu.js';
import { ROOT, scratch } from '../../../support/files.js';
import { program } from '../../support/index.js';

it.each(['templates/.github/workflows/airframe.yml', '.github/workflows/ci.yml'])('actionlint accepts %s', (file) => {
  const { status, stdout } = spawnSync(program('actionlint'), [file], { cwd: ROOT, encoding: 'utf8' });
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});

it.each([false, true])("OpenTofu reads a backend's settings as they were given (inModule: %s)", (inModule) => {
  const path = 'a "b" \\ ${c} $${d} %{e}\té\b\n.tfstate';
  const spec: any = openTofuSpec({ provider: 'opentofu', backend: { type: 'local', settings: { path }, inModule } });
  const cwd = scratch({
    'main.tf': spec.configuration ?? 'terraform {\n  backend "local" {}\n}\n',
    'backend.hcl': spec.backendFile ?? '',
  });
  execFileSync(program('tofu'), ['init', '-input=false', '-backend-config=backend.hcl'], { cwd, stdio: 'pipe' });
  expect(JSON.parse(readFileSync(join(cwd, '.terraform/terraform.tfstate'), 'utf8')).backend.config.path).toBe(path);
});

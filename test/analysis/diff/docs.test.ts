import { execSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { airframe } from '../../support/cli.js';
import { docExample } from '../../support/docs.js';
import { writeFiles } from '../../support/files.js';
import { diffIn, filesOf, repository, request, server, withTemplate } from './support.js';

const example = (name: string) => docExample('check/diff.md', name);

it('does what docs/check/diff.md shows', async () => {
  const requests = [request('orders'), request('places')];
  const cwd = repository(filesOf({ requests }));
  writeFiles(cwd, filesOf({ requests, ...withTemplate(server({ storage: 10, class: 't.medium' })) }));
  const args = example('run').trim().split(' ').slice(1);
  expect(await airframe(args, { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(example('report')),
  });

  writeFiles(cwd, { 'acknowledgements.yaml': example('acknowledgement') });
  const { exitCode, head, effects } = await diffIn(cwd, args.slice(1));
  expect(example('acknowledgement')).toContain(effects[0].id);
  expect(exitCode).toBe(0);
  // macOS has shasum in place of sha256sum.
  const script = `command -v sha256sum >/dev/null && S=sha256sum || S='shasum -a 256'; ${example('digest').replaceAll('sha256sum', '$S')}`;
  expect(`sha256:${execSync(script, { cwd }).toString().slice(0, 64)}`).toBe(head.digest);
});

import { expect, it } from 'vitest';
import { conditions, explain, explainText, liveGadget } from './dumps.js';
import { queue, tofuError } from './gadget.js';

const TOKEN = 'eXampleTokenOfTheClusterAdmin0123';
const SECRET = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', namespace: 'team' },
  data: {
    password: btoa('tr0ub4dor"3'),
    kubeconfig: btoa(`users:\n- user: {t: ${TOKEN}}`),
    host: btoa('db.example.org'),
  },
};

/** The request repeats the error, as a hand-written template may. */
function failingWith(message: string): any[] {
  const jobs = { ...queue('jobs'), status: conditions({ Synced: ['False', message] }) };
  jobs.spec.forProvider.vars = [
    { key: 'admin_password', value: 'inline-value' },
    { key: 'secretKey', value: 'password' },
  ];
  return [...liveGadget(conditions({ Synced: 'True', Ready: ['False', message] }), { jobs }), SECRET];
}

const found = async (message: string) => (await explain(failingWith(message))).first.found;
const SUMMARY = 'OpenTofu encountered an error. Summary: Invalid value.';

it("decodes OpenTofu's output", async () => {
  expect(await found(`observe failed: ${tofuError('\nError: Invalid value\n\n  on main.tf line 1\n')}`)).toBe(
    `observe failed: ${SUMMARY}\nError: Invalid value\n  on main.tf line 1`,
  );
});

it('decodes what there is of output that was cut off, and says when it cannot', async () => {
  const lines = Array.from({ length: 40 }, (_, at) => `line ${at ** 5}`).join('\n');
  expect(await found(tofuError(lines).slice(0, -90))).toMatch(/^OpenTofu.*\nline 0\nline 1\n[^]*cut off here\.\)$/);
  expect(await found(tofuError('x').replace(/H4sI.{16}/, 'H4sI////////////////'))).toBe(
    `${SUMMARY}\n(The full error is left out: it cannot be decoded.)`,
  );
});

it('bounds what it unpacks and what it prints', async () => {
  expect(await found(tofuError(Buffer.alloc(1024 * 1024, 'a')))).toContain('it is larger than 256 KiB');
  expect((await found(tofuError('line\n'.repeat(500)))).split('\n').slice(59)).toEqual([
    'line',
    '(The rest is left out.)',
  ]);
});

it.each(['text', 'json', 'github'])('prints no secret and no control character as %s', async (format) => {
  const leaks = `tr0ub4dor"3 tr0ub4dor\\"3 ${SECRET.data.password} ${TOKEN} inline-value ${btoa('inline-value')} map[token:varpass] postgres://app:urlpass@db.example.org\n  var.api_token is "varpass" password=varpass`;
  const message = `\u001B[31m\u0007\r\u009B\u202E ${leaks} ${tofuError(leaks)}`;
  const { stdout, stderr } = await explainText(failingWith(message), 'gadget/one', `--format=${format}`);
  expect(stdout + stderr).not.toMatch(
    new RegExp(`tr0ub4dor|${SECRET.data.password}|${TOKEN}|inline-value|${btoa('inline-value')}|urlpass|varpass|H4sI`),
  );
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u);
  expect(stdout).toContain('postgres://app:(hidden)@db.example.org');
});

it("lets no line of a provider's pass for one of the report", async () => {
  const { stdout } = await explainText(failingWith('no\nGadget team/one is Ready.'));
  expect(stdout).not.toMatch(/^Gadget team\/one is Ready/m);
});

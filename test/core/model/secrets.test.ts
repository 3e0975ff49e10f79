import { expect, it } from 'vitest';
import { hideInError, hideInText, isPlainEntry, isSecretName } from '../../../src/core/model/secrets.js';

it.each(
  'ENCRYPTION_KEY DB_PASS DBPASS MYSQL_PWD PGPASSWORD adminPassword SECRET_KEY_BASE signingKey tls.key apiKey AccountKey JWT_SECRET_2 passphrase SENTRY_DSN attribute.auth_string'.split(
    ' ',
  ),
)('takes %s for the name of a secret', (name) => expect(isSecretName(name)).toBe(true));

it.each('key bypass passwordVersion secretName kmsKeyId PUBLIC_KEY topologyKey authEnabled keyVault monkey'.split(' '))(
  'does not take %s for one',
  (name) => expect(isSecretName(name)).toBe(false),
);

it('judges a name alike when it is new, remembered and forgotten', () => {
  const names = Array.from({ length: 3000 }, (_, at) => `app${at}${at % 2 ? 'Password' : 'Version'}`);
  const twice = names.flatMap((name) => [name, name]);
  for (const name of [...twice, ...names]) expect(isSecretName(name)).toBe(name.endsWith('Password'));
});

it.each([
  ['postgres://app:p@ss@db:5432/x', 'postgres://app:(hidden)@db:5432/x'],
  [
    'jdbc:postgresql://db/x?user=app&password=s3cret&ssl=true',
    'jdbc:postgresql://db/x?user=app&password=(hidden)&ssl=true',
  ],
  ['jdbc:oracle:thin:app/s3cret@db:1521/x', 'jdbc:oracle:thin:app/(hidden)@db:1521/x'],
  ['Server=db;Pwd={a;b};User Id=app', 'Server=db;Pwd=(hidden);User Id=app'],
  ['AccountName=a;AccountKey=abc+/==;Suffix=net', 'AccountName=a;AccountKey=(hidden);Suffix=net'],
  ["host=db password='a b' sslmode=require", 'host=db password=(hidden) sslmode=require'],
  ['app:s3cret@tcp(db:3306)/x', 'app:(hidden)@tcp(db:3306)/x'],
  ['Input{MasterUserPassword:"a b", Port:"1"}', 'Input{MasterUserPassword:(hidden), Port:"1"}'],
  ['var.db_password is "a b", and the token is wrong', 'var.db_password is (hidden), and the token is wrong'],
  ['run --db-password s3cret --port 1', 'run --db-password (hidden) --port 1'],
  ['{"user": "a", "token": "b c"}', '{"user": "a", "token": (hidden)}'],
  ['db:\n  password: s3cret\n  port: 1', 'db:\n  password: (hidden)\n  port: 1'],
  ['Authorization: Bearer s3cret-s3cret', 'Authorization: (hidden) (hidden)'],
  ['-H authorization:Token s3cret-s3cret', '-H authorization:Token (hidden)'],
  [`use ghp_${'a'.repeat(36)} here`, 'use (hidden) here'],
  ['eyJhbGc.eyJzdWI.c2ln', '(hidden)'],
  ['https://hooks.slack.com/services/T0/B0/abc', 'https://hooks.slack.com/services/(hidden)'],
  ['https://example.org:8443/a?b=c', 'https://example.org:8443/a?b=c'],
])('shows %j as %j', (text, shown) => expect(hideInText(text)).toBe(shown));

it.each([
  ['+ password      = "a b"\n+ port = 1', '+ password      = (hidden)\n+ port = 1'],
  ['~ "db_password" = "a" -> "b"', '~ "db_password" = (hidden)'],
  ['token = <<-EOT\n│  a\n│ EOT\nport = 1', 'token = (hidden)\nport = 1'],
  ['map[password:s3cret port:1]', 'map[password:(hidden) port:1]'],
  ['{Password:(*string)("a b")}', '{Password:(*string)((hidden))}'],
  ['refused apiKey: s3cret here', 'refused apiKey: (hidden) here'],
  ['[{"name":"DB_PASSWORD","value":"a b"}]', '[{"name":"DB_PASSWORD","value":(hidden)}]'],
  ['<Password>s3cret</Password>', '<Password>(hidden)</Password>'],
  ['https://b/k?X-Amz-Signature=ab12&a=b', 'https://b/k?X-Amz-Signature=(hidden)&a=b'],
])('shows the error %j as %j', (text, shown) => expect(hideInError(text)).toBe(shown));

it.each([
  'cannot get credentials secret: Secret "login" not found',
  'api error ExpiredToken: The security token is expired',
  'is invalid: spec.forProvider.adminPassword: Required value',
  'may not secretsmanager:GetSecretValue on arn:aws:secretsmanager:eu-west-1:1:secret:login',
  'rpc error: code = Unavailable desc = dial tcp 10.0.0.1:9443',
])('leaves the error %j as it is', (text) => expect(hideInError(text)).toBe(text));

it.each([
  'use private_key=-----BEGIN RSA PRIVATE KEY-----\ns3cret\n-----END RSA PRIVATE KEY-----',
  'use authToken: Bearer s3cret-s3cret',
  '-H authorization:Token s3cret-s3cret',
])('hides more of %j than the mark of its secret', (text) => {
  expect(hideInText(text) + hideInError(text)).not.toContain('s3cret');
});

it('shows of a Secret only what says where to connect', () => {
  const entries = {
    host: 'db',
    sslmode: 'require',
    url: 's3://b',
    note: 'a',
    password: 'a',
    webhookUrl: 'https://a',
    uri: `https://a/${'x'.repeat(24)}`,
  };
  expect(Object.entries(entries).flatMap(([key, text]) => (isPlainEntry(key, text) ? key : []))).toEqual([
    'host',
    'sslmode',
    'url',
  ]);
});

import { refusal } from '../../../core/findings/errors.js';

// go-getter reads `//` as a subdirectory and `?` as its options.
const URL_FORM = /^(https|ssh):\/\/([\w.-]+@)?[\w.-]+(:\d+)?(\/[\w.~%+-]+)+$/;
const SCP_FORM = /^[\w.-]+@[\w.-]+:[\w.~-]+(\/[\w.~-]+)*$/;
const DIRECTORY = /^(?!(.*\/)?\.+(\/|$))[\w.-]*[\w-](\/[\w.-]*[\w-])*$/;

const MISTAKES: readonly (readonly [sign: RegExp, message: string, fix: string])[] = [
  [/^\w+:\/\/[^/]*:[^/]*@/, 'The URL holds a password.', 'Put .git-credentials into the provider config.'],
  [/[?#]/, 'The URL selects a revision or sets options.', 'Pass a full SHA as the commit of the TofuWorkspace.'],
  [/(?<!:)\/\//, 'With //subdirectory the provider drops the sibling modules.', 'Pass it as directory.'],
  [/^git::/, 'Airframe adds the git:: prefix itself.', 'Remove it.'],
];

export function checkRepository(repository: string, where: readonly string[]): void {
  if (URL_FORM.test(repository) || SCP_FORM.test(repository)) return;
  const [, message = 'This is not the URL of a Git repository.', fix = 'Correct it.'] =
    MISTAKES.find(([sign]) => sign.test(repository)) ?? [];
  const expected = 'https://HOST/PATH, ssh://USER@HOST/PATH or USER@HOST:PATH';
  throw refusal(where, { code: 'invalid-source', field: 'repository', message, expected, fix });
}

export function checkDirectory(directory: string, where: readonly string[]): void {
  if (DIRECTORY.test(directory)) return;
  throw refusal(where, {
    code: 'invalid-source',
    field: 'directory',
    message: 'This is not a folder inside the repository.',
    found: JSON.stringify(directory),
    expected: 'a relative path such as modules/network, without "." or ".."',
    fix: 'Correct it, or leave it out for a module at the root.',
  });
}

import { explainTokens } from '../../authoring/expr/token-text.js';
import type { Finding } from '../../core/findings/finding.js';
import { userFrame } from '../../core/findings/user-frame.js';
import { COMPILE_ERROR } from '../../core/findings/errors.js';

/** An error that ended the app. */
export interface Crash {
  readonly name?: string;
  readonly message: string;
  readonly stack?: string;
  readonly findings?: readonly Finding[];
}

export function findingsOf(crash: Crash, cwd: string): readonly Finding[] {
  const place = crash.name === COMPILE_ERROR ? {} : userFrame(crash.stack ?? '', cwd);
  if (crash.findings) return crash.findings.map((finding) => ({ ...place, ...finding }));
  const message = crash.name && crash.name !== 'Error' ? `${crash.name}: ${crash.message}` : crash.message;
  const fix = crash.message.includes('already a Construct with name')
    ? { fix: 'Two constructs in one scope would share a key. Give the second another id.' }
    : {};
  return [{ code: 'app-failed', severity: 'error', ...place, ...explainTokens(message), ...fix }];
}

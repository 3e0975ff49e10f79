import type { Host } from '../../core/host.js';
import { LIMITS } from '../../core/manifests/limits.js';
import { send, urlError } from './http.js';

/** The content of a CRD file at a URL. */
export async function download(url: URL, env: Host['env']): Promise<Uint8Array> {
  const { status, headers, body } = await send(url, { mostBytes: LIMITS.fileBytes }, env);
  if (status !== 200) {
    const fix =
      status === 429 || status >= 500
        ? 'Try again later.'
        : 'Check the URL. If it needs a login, download the file yourself and import that.';
    throw urlError('download-failed', url, `The server answered with status ${status}.`, fix);
  }
  if (headers.get('content-type')?.startsWith('text/html') && /^\s*</.test(body.toString('utf8', 0, 200))) {
    throw urlError('download-failed', url, 'This is a web page, not a CRD file.', "Use the file's raw URL.");
  }
  return body;
}

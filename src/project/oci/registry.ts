import { createHash } from 'node:crypto';
import type { Host } from '../../core/host.js';
import { InputError } from '../../core/findings/errors.js';
import { parseJson, valueAt } from '../../core/model/json.js';
import { formatReference, type PackageReference } from '../../core/model/package-reference.js';
import { DOCKER_HUB, storedLogin } from './credentials.js';
import { isLoopback, send, urlError, type Reply, type Request } from './http.js';

export const XPKG_ANNOTATION = 'io.crossplane.xpkg';
/** For a token, and for the answer to an upload. */
const REPLY_BYTES = 1024 * 1024;
/** A gateway and the registry behind it can each ask once. */
const MOST_CHALLENGES = 2;

/** A blob or a manifest. */
export interface Content {
  readonly mediaType: string;
  readonly digest: string;
  readonly bytes: Uint8Array;
}

export interface Image {
  readonly manifest: Content;
  readonly config: Content;
  readonly layer: Content;
}

export function digestOf(content: Uint8Array, algorithm = 'sha256'): string {
  return `${algorithm}:${createHash(algorithm).update(content).digest('hex')}`;
}

/** The OCI distribution API, for one repository. */
export class Registry {
  private readonly authorizations = new Map<string, string>();
  private readonly base: URL;
  private reached = false;

  constructor(
    private readonly reference: PackageReference,
    private readonly env: Host['env'],
    private readonly purpose: 'pull' | 'push' = 'pull',
  ) {
    const host = /^(index\.)?docker\.io$/.test(reference.registry) ? DOCKER_HUB : reference.registry;
    const base = `https://${host}/v2/${reference.repository}/`;
    if (!URL.canParse(base)) throw this.error('invalid-package', `${host} is not a valid address.`);
    this.base = new URL(base);
  }

  error(code: string, message: string, details: { found?: string; expected?: string; fix?: string } = {}): InputError {
    return new InputError({ code, file: formatReference(this.reference), message, ...details });
  }

  /** A manifest or a blob, checked against its digest: the one asked for, or for a tag the one the registry states. */
  async read(area: 'manifests' | 'blobs', name: string, request: Request): Promise<Buffer> {
    const reply = await this.expect(200, `./${area}/${name}`, request);
    const expected = name.includes(':') ? name : (reply.headers.get('docker-content-digest') ?? '');
    const algorithm = /^(sha256|sha512):/.exec(expected)?.[1];
    const found = algorithm && digestOf(reply.body, algorithm);
    if (!found || found === expected) return reply.body;
    throw this.error('digest-mismatch', 'What the registry sent does not match its digest.', {
      found,
      expected,
      fix: 'Try again. If it stays so, the registry or a proxy holds damaged or altered content.',
    });
  }

  /** Uploads the blobs, and then the manifest under the reference's tag. Until then the tag stays as it was. */
  async push({ config, layer, manifest }: Image): Promise<void> {
    const mostBytes = REPLY_BYTES;
    for (const { bytes, digest } of [layer, config]) {
      const { headers, url: from } = await this.expect(202, './blobs/uploads/', { method: 'POST', mostBytes });
      const location = headers.get('location');
      if (location === null || !URL.canParse(location, from.href)) {
        throw this.error('registry-error', 'The registry names no place to upload to.');
      }
      const { href, search } = new URL(location, from);
      const body = { mediaType: 'application/octet-stream', bytes };
      // The registry's own query stays as it is, as it may be signed.
      await this.expect(201, `${href}${search === '' ? '?' : '&'}digest=${digest}`, {
        method: 'PUT',
        body,
        mostBytes,
        from,
      });
    }
    const reply = await this.expect(201, `./manifests/${this.reference.tag}`, {
      method: 'PUT',
      body: manifest,
      mostBytes,
    });
    const found = reply.headers.get('docker-content-digest') ?? manifest.digest;
    if (found === manifest.digest || !found.startsWith('sha256:')) return;
    throw this.error('digest-mismatch', 'The registry stored another image than it was sent.', {
      found,
      expected: manifest.digest,
    });
  }

  /** The reply with this status, once the challenges on the way are met. */
  private async expect(status: number, path: string, request: Request): Promise<Reply> {
    let reply = await this.ask(path, request);
    for (let turn = 0; reply.status === 401 && turn < MOST_CHALLENGES; turn++) {
      this.authorizations.set(reply.url.origin, await this.answer(reply));
      const asked = reply.url.origin;
      reply = await this.ask(path, request);
      if (reply.url.origin === asked) break;
    }
    if (reply.status !== status) throw this.refusal(reply);
    return reply;
  }

  private async ask(path: string, request: Request): Promise<Reply> {
    try {
      const reply = await send(new URL(path, this.base), { ...request, authorizations: this.authorizations }, this.env);
      this.reached = true;
      return reply;
    } catch (error) {
      // As with docker, a registry on this machine may speak plain HTTP. OpenSSL then sees no TLS version.
      const plain = error instanceof InputError && /wrong.version.number|packet.length.too.long/i.test(error.message);
      if (!plain || this.reached || !isLoopback(this.base) || this.base.protocol === 'http:') throw error;
      this.base.protocol = 'http:';
      return this.ask(path, request);
    }
  }

  /** The Authorization header that meets a challenge. Only the login for the host that asks is ever used. */
  private async answer(challenge: Reply): Promise<string> {
    const header = challenge.headers.get('www-authenticate') ?? '';
    const login = storedLogin(challenge.url.host, this.env);
    const bearer = /(?:^|,)\s*Bearer\s(.*)/i.exec(header)?.[1];
    if (bearer === undefined) {
      if (login === undefined) throw this.refusal(challenge);
      return login;
    }
    const parameter = (name: string): string | undefined => {
      const match = new RegExp(`(?:^|[\\s,])${name}=(?:"([^"]*)"|([^\\s,]+))`, 'i').exec(bearer);
      return match?.[1] ?? match?.[2];
    };
    const [realm = '', service] = [parameter('realm'), parameter('service')];
    if (!URL.canParse(realm)) throw this.error('registry-error', 'The registry names no server to get a token from.');
    const url = new URL(realm);
    if (service) url.searchParams.set('service', service);
    const scope = `repository:${this.reference.repository}`;
    // Some registries name only `pull` in the challenge to an upload.
    url.searchParams.set(
      'scope',
      this.purpose === 'push' ? `${scope}:pull,push` : (parameter('scope') ?? `${scope}:pull`),
    );

    const authorizations = new Map(login === undefined ? [] : [[url.origin, login]]);
    const reply = await send(url, { authorizations, mostBytes: REPLY_BYTES, from: challenge.url }, this.env);
    if (reply.status !== 200) throw this.refusal(reply);
    const body = parseJson(reply.body.toString());
    const token = valueAt(body, ['token']) || valueAt(body, ['access_token']);
    if (typeof token === 'string' && /^[!-~]+$/.test(token)) return `Bearer ${token}`;
    throw urlError('registry-error', url, 'The token server sent no token.');
  }

  private refusal({ status, body, url }: Reply): InputError {
    const said = valueAt(parseJson(body.toString()), ['errors', 0, 'message']);
    const found = `status ${status} from ${url.host}${typeof said === 'string' ? `: ${said.slice(0, 200)}` : ''}`;
    if (status === 401 || status === 403) {
      const when = this.purpose === 'push' ? 'To log in with the right to push' : 'If the package is private';
      const fix = `Check the name. ${when}, run: docker login ${this.reference.registry}`;
      return this.error('access-denied', 'The registry refuses access to this package.', { found, fix });
    }
    if (this.purpose === 'push' && status < 500 && status !== 429) {
      const fix = 'Check that the repository exists and takes uploads, and that the tag is new if tags cannot change.';
      return this.error('registry-error', 'The registry refuses the upload.', { found, fix });
    }
    if (status === 404) {
      return this.error('no-such-package', 'The registry does not have this.', { found, fix: 'Check name and tag.' });
    }
    return this.error('registry-error', 'The registry failed.', { found, fix: 'Try again later.' });
  }
}

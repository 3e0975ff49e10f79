import { Agent, request } from 'node:https';
import { createInterface } from 'node:readline';
import { type Crd, groupOf } from '../../../src/core/model/objects.js';
import { eventually } from './programs.js';

export interface Answer {
  ok: boolean;
  status: number;
  body: any;
  /** Why the server refused; empty when it did not. */
  message: string;
  warnings: string[];
}

export interface CallOptions {
  dryRun?: boolean;
  manager?: string;
  subresource?: string;
  /** Of a deletion. */
  propagation?: 'Foreground' | 'Background' | 'Orphan';
  as?: { user: string; groups?: string[] };
}

interface RequestOptions extends Pick<CallOptions, 'as'> {
  body?: unknown;
  contentType?: string;
}

interface Resource {
  name: string;
  kind: string;
  namespaced: boolean;
}

/** Talks to one API server. A refusal is an answer, not an exception. */
export class ApiClient {
  readonly #agent: Agent;
  readonly #resources = new Map<string, Resource[]>();

  constructor(
    readonly url: string,
    private readonly token: string,
    private readonly ca: Buffer,
  ) {
    this.#agent = new Agent({ keepAlive: true, maxSockets: 8, ca });
  }

  request(method: string, path: string, { body, contentType, as }: RequestOptions = {}): Promise<Answer> {
    const payload = body === undefined || typeof body === 'string' ? (body ?? '') : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': contentType ?? 'application/json',
      'content-length': Buffer.byteLength(payload),
      ...(as && { 'impersonate-user': as.user }),
      ...(as?.groups && { 'impersonate-group': as.groups }),
    };
    return new Promise((done, fail) => {
      const call = request(`${this.url}${path}`, { method, headers, agent: this.#agent }, (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk) => chunks.push(chunk)).on('error', fail);
        response.on('end', () => {
          const text = Buffer.concat(chunks).toString();
          const parsed = response.headers['content-type']?.includes('json') ? JSON.parse(text) : text;
          const status = response.statusCode ?? 0;
          const warnings = response.headersDistinct.warning ?? [];
          done({
            ok: status < 300,
            status,
            body: parsed,
            message: status < 300 ? '' : (parsed.message ?? text),
            warnings,
          });
        });
      });
      call.on('error', (error: NodeJS.ErrnoException) => {
        // The server closes an idle connection, which goes unnoticed while a test keeps this process busy.
        const wasIdle = call.reusedSocket && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
        if (wasIdle) done(this.request(method, path, { body, contentType, as }));
        else fail(error);
      });
      call.end(payload);
    });
  }

  /** Forced server-side apply, as Crossplane writes. */
  async apply(object: any, options: CallOptions = {}): Promise<Answer> {
    const path = `${await this.#path(object, options)}&force=true`;
    return this.request('PATCH', path, { ...options, body: object, contentType: 'application/apply-patch+yaml' });
  }

  async create(object: any, options: CallOptions = {}): Promise<Answer> {
    return this.request('POST', await this.#path(object, options, false), { ...options, body: object });
  }

  /** Replaces the stored object, whatever its version unless `object` names one. */
  async update(object: any, options: CallOptions = {}): Promise<Answer> {
    const resourceVersion = object.metadata.resourceVersion ?? (await this.get(object)).body.metadata?.resourceVersion;
    const body = { ...object, metadata: { ...object.metadata, resourceVersion } };
    return this.request('PUT', await this.#path(object, options), { ...options, body });
  }

  async get(object: any, options: CallOptions = {}): Promise<Answer> {
    return this.request('GET', await this.#path(object, options), options);
  }

  /** A JSON merge patch. */
  async patch(object: any, body: object, options: CallOptions = {}): Promise<Answer> {
    const contentType = 'application/merge-patch+json';
    return this.request('PATCH', await this.#path(object, options), { ...options, body, contentType });
  }

  /** The objects of a kind, in `metadata.namespace` or else in all namespaces. */
  async list(type: any): Promise<any[]> {
    return (await this.#list(type)).items;
  }

  /** Reports each object of a kind and then each change, in order, until the function that it returns is called. */
  async watch(type: any, report: (object: any, event: 'ADDED' | 'MODIFIED' | 'DELETED') => void): Promise<() => void> {
    const abort = new AbortController();
    const path = await this.#collection(type);
    const relist = async (): Promise<string> => {
      const { items, version } = await this.#list(type);
      for (const item of items) report(item, 'ADDED');
      return version;
    };
    let version: string | undefined = await relist();
    const follow = () =>
      new Promise((done) => {
        const options = { headers: { authorization: `Bearer ${this.token}` }, ca: this.ca, signal: abort.signal };
        const call = request(`${this.url}${path}?watch=true&resourceVersion=${version}`, options, (response) => {
          const lines = createInterface({ input: response.on('close', done) }).on('error', done);
          lines.on('line', (line) => {
            // A refusal or an expired version is no event, and the next round lists again.
            const { type: event, object } =
              response.statusCode === 200 && line.endsWith('}}') ? JSON.parse(line) : ({} as any);
            version = object?.metadata.resourceVersion;
            if (version) report(object, event);
          });
        });
        call.on('error', done).end();
      });
    void (async () => {
      while (!abort.signal.aborted) {
        version ??= await relist().catch(() => undefined);
        if (version) await follow();
        await new Promise((done) => setTimeout(done, 200));
      }
    })();
    return () => abort.abort();
  }

  async delete(object: any, options: CallOptions = {}): Promise<Answer> {
    const policy = options.propagation ? `&propagationPolicy=${options.propagation}` : '';
    return this.request('DELETE', `${await this.#path(object, options)}${policy}`, options);
  }

  async createNamespace(name: string): Promise<void> {
    const answer = await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    if (!answer.ok) throw new Error(answer.message);
  }

  /** Creates or replaces CRDs, and returns once their kinds can be used. */
  async installCrds(crds: readonly Crd[]): Promise<void> {
    for (const crd of crds) {
      let answer = await this.create(crd);
      if (answer.status === 409) answer = await this.apply(crd);
      if (!answer.ok) throw new Error(`The API server refused the CRD ${crd.metadata.name}: ${answer.message}`);
    }
    for (const { spec } of crds) {
      for (const version of spec.versions.filter(({ served }) => served)) {
        // Discovery lists a kind only once its CRD is Established.
        const listed = async () =>
          (await this.#resource(`${spec.group}/${version.name}`, spec.names.kind)) !== undefined;
        await eventually(listed, `the kind ${spec.names.kind}`);
      }
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  async #resource(apiVersion: string, kind: string): Promise<Resource | undefined> {
    const find = () => this.#resources.get(apiVersion)?.find((one) => one.kind === kind && !one.name.includes('/'));
    if (!find()) this.#resources.set(apiVersion, (await this.request('GET', root(apiVersion))).body.resources ?? []);
    return find();
  }

  async #served(apiVersion: string, kind: string): Promise<Resource> {
    const resource = await this.#resource(apiVersion, kind);
    if (!resource) throw new Error(`The API server does not serve ${kind} of ${apiVersion}. Install its CRD first.`);
    return resource;
  }

  async #collection({ apiVersion, kind, metadata }: any): Promise<string> {
    const { name, namespaced } = await this.#served(apiVersion, kind);
    return `${root(apiVersion)}${namespaced && metadata?.namespace ? `/namespaces/${metadata.namespace}` : ''}/${name}`;
  }

  async #list(type: any): Promise<{ items: any[]; version: string }> {
    const { ok, body, message } = await this.request('GET', await this.#collection(type));
    if (!ok) throw new Error(`The API server did not list ${type.kind}: ${message}`);
    // The items of a built-in kind do not name it.
    const items = body.items.map((item) => ({ apiVersion: type.apiVersion, kind: type.kind, ...item }));
    return { items, version: body.metadata.resourceVersion };
  }

  async #path({ apiVersion, kind, metadata }: any, options: CallOptions, named = true): Promise<string> {
    const resource = await this.#served(apiVersion, kind);
    const steps = [
      ...(resource.namespaced ? ['namespaces', metadata?.namespace || 'default'] : []),
      resource.name,
      ...(named ? [metadata?.name] : []),
      ...(options.subresource ? [options.subresource] : []),
    ];
    const query = `fieldValidation=Strict&fieldManager=${encodeURIComponent(options.manager ?? 'airframe-test')}`;
    return `${root(apiVersion)}/${steps.map(encodeURIComponent).join('/')}?${query}${options.dryRun ? '&dryRun=All' : ''}`;
  }
}

function root(apiVersion: string): string {
  return `/${groupOf(apiVersion) === '' ? 'api' : 'apis'}/${apiVersion}`;
}

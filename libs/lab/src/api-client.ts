import { Agent, request as send } from 'node:https';
import { text } from 'node:stream/consumers';

export interface KubeObject {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly metadata: {
    readonly name?: string;
    readonly namespace?: string;
    readonly uid?: string;
    readonly resourceVersion?: string;
    readonly [field: string]: unknown;
  };
  readonly spec?: Record<string, unknown>;
  readonly status?: Record<string, unknown>;
  readonly items?: KubeObject[];
  readonly [field: string]: unknown;
}

export interface RequestOptions {
  readonly token?: string;
  readonly contentType?: string;
  readonly headers?: Readonly<Record<string, string>>;
}

export interface ApiClient {
  /** Answers with any status. The calls below throw unless it is 2xx. */
  request(
    method: string,
    path: string,
    body?: unknown,
    options?: RequestOptions,
  ): Promise<{ status: number; body: KubeObject }>;
  /** Creates the object's namespace too, where that is missing. */
  create(object: KubeObject): Promise<KubeObject>;
  get(path: string): Promise<KubeObject>;
  /** An array is sent as a JSON Patch and anything else as a merge patch, unless `type` says otherwise. */
  patch(path: string, body: unknown, type?: keyof typeof patchTypes): Promise<KubeObject>;
  /** Succeeds when the object is gone already. */
  remove(path: string): Promise<void>;
  /** A token for an existing service account. */
  tokenFor(namespace: string, serviceAccount: string): Promise<string>;
}

const patchTypes = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

const clusterScoped =
  /^(Node|Namespace|PersistentVolume|VolumeAttachment|CSINode|CSIDriver|CustomResourceDefinition|Cluster.*|.*Class|Validating.*|Mutating.*)$/;

export function createApiClient(url: string, ca: string, token: string): ApiClient & { close(): void } {
  const agent = new Agent({ keepAlive: true, ca, maxSockets: 32 });

  const request: ApiClient['request'] = async (method, path, body, options = {}) => {
    const payload = body === undefined ? '' : JSON.stringify(body);
    const headers = {
      authorization: `Bearer ${options.token ?? token}`,
      'content-type': options.contentType ?? 'application/json',
      'content-length': Buffer.byteLength(payload),
      'user-agent': 'lab',
      ...options.headers,
    };
    return new Promise((resolve, reject) => {
      const outgoing = send(url + path, { method, agent, headers, timeout: 120_000 }, (response) => {
        const isJson = response.headers['content-type']?.includes('json');
        text(response)
          .then((answer) => (isJson ? JSON.parse(answer) : answer) as KubeObject)
          .then((answer) => resolve({ status: response.statusCode ?? 0, body: answer }), reject);
      });
      outgoing.on('timeout', () => outgoing.destroy(new Error(`${method} ${path} timed out`)));
      outgoing.on('error', reject).end(payload);
    });
  };

  const succeed = async (...call: Parameters<ApiClient['request']>): Promise<KubeObject> => {
    const { status, body } = await request(...call);
    if (status < 300) return body;
    throw new Error(`${call[0]} ${call[1]} answered ${status}: ${JSON.stringify(body.message ?? body)}`);
  };

  const knownNamespaces = new Map<string, Promise<unknown>>();
  const ensureNamespace = (name: string): Promise<unknown> => {
    const created =
      knownNamespaces.get(name) ?? request('POST', '/api/v1/namespaces', { metadata: { name } });
    knownNamespaces.set(name, created);
    return created;
  };

  return {
    request,
    async create(object) {
      const { namespace, name = '' } = object.metadata;
      if (namespace) await ensureNamespace(namespace);
      if (object.kind === 'Namespace' && knownNamespaces.has(name))
        return succeed('PUT', pathOf(object), object);
      return succeed('POST', collectionOf(object), object);
    },
    get: (path) => succeed('GET', path),
    patch: (path, body, type = Array.isArray(body) ? 'json' : 'merge') =>
      succeed('PATCH', path, body, { contentType: patchTypes[type] }),
    async remove(path) {
      const { status, body } = await request('DELETE', path, { propagationPolicy: 'Background' });
      if (status < 300 || status === 404) return;
      throw new Error(`DELETE ${path} answered ${status}: ${JSON.stringify(body.message)}`);
    },
    async tokenFor(namespace, serviceAccount) {
      const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccount}/token`;
      return (await succeed('POST', path, { spec: {} })).status?.token as string;
    },
    close: () => agent.destroy(),
  };
}

/** The API path of an object that carries its apiVersion and kind. */
export function pathOf(object: KubeObject): string {
  return `${collectionOf(object)}/${object.metadata.name ?? ''}`;
}

function collectionOf({ apiVersion = 'v1', kind = '', metadata }: KubeObject): string {
  const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = clusterScoped.test(kind) ? '' : `/namespaces/${metadata.namespace ?? 'default'}`;
  const plural = `${kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie')}s`;
  return `${root}${scope}/${plural}`;
}

/** Values by key, both in base64, as etcd's JSON gateway has them. */
export type EtcdContents = ReadonlyMap<string, string>;

/** What an API server keeps about itself, and goes on rewriting. */
const housekeeping =
  /^\/registry\/(masterleases|leases\/kube-system|ranges|servicecidrs|ipaddresses\/10\.96\.0\.1$)/;
/** etcd's limit. */
const changesPerTransaction = 128;

async function call(port: number, method: string, body: object): Promise<unknown> {
  const reply = await fetch(`http://127.0.0.1:${port}/v3/kv/${method}`, {
    method: 'POST',
    body: JSON.stringify(body),
  });
  if (!reply.ok) throw new Error(`etcd answered ${reply.status} to ${method}: ${await reply.text()}`);
  return reply.json();
}

export async function readEtcd(port: number, keysOnly = false): Promise<EtcdContents> {
  const range = { key: btoa('/registry/'), range_end: btoa('/registry0'), keys_only: keysOnly };
  const { kvs } = (await call(port, 'range', range)) as { kvs: { key: string; value: string }[] };
  return new Map(
    kvs.filter(({ key }) => !housekeeping.test(atob(key))).map(({ key, value }) => [key, value]),
  );
}

/** Goes beneath the API server, so that no finalizer, webhook or grace period can keep an object. */
export async function restoreEtcd(port: number, wanted: EtcdContents): Promise<void> {
  // Without values first: a suite can leave more than etcd's gateway gives in one reply.
  const extra = [...(await readEtcd(port, true)).keys()].filter((key) => !wanted.has(key));
  await commit(
    port,
    extra.map((key) => ({ request_delete_range: { key } })),
  );
  const present = await readEtcd(port);
  const changed = [...wanted].filter(([key, value]) => present.get(key) !== value);
  await commit(
    port,
    changed.map(([key, value]) => ({ request_put: { key, value } })),
  );
}

async function commit(port: number, changes: object[]): Promise<void> {
  while (changes.length > 0) await call(port, 'txn', { success: changes.splice(0, changesPerTransaction) });
}

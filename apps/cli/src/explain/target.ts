import { UsageError } from '../terminal/failure';

const shortNames = {
  Node: 'no',
  Pod: 'po',
  Deployment: 'deploy',
  DaemonSet: 'ds',
  StatefulSet: 'sts',
  ReplicaSet: 'rs',
  ReplicationController: 'rc',
  Job: 'job',
  CronJob: 'cj',
};

const kinds = new Map(
  Object.entries(shortNames).flatMap(([kind, short]) =>
    [kind, `${kind}s`, short].map((spelling) => [spelling.toLowerCase(), kind] as const),
  ),
);

/** `KIND/NAME` or `KIND NAME`, spelt as kubectl takes them. Any other kind is passed on as it is written. */
export function parseTarget(words: readonly string[]): { kind: string; name: string } {
  const [kind, name, ...rest] = words.join('/').split('/');
  if (!kind || !name || rest.length > 0)
    throw new UsageError(
      'Name one thing as KIND/NAME, such as deploy/web or node/n1. The namespace goes in -n.',
    );
  return { kind: kinds.get(kind.toLowerCase().replace(/\.(apps|batch)$/, '')) ?? kind, name };
}

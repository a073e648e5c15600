import { join } from 'node:path';

// The node lifecycle and pod GC controllers stay off: with no kubelets they would mark every node unreachable.
const controllers = [
  'taint-eviction',
  'daemonset',
  'deployment',
  'replicaset',
  'statefulset',
  'job',
  'cronjob',
  'disruption',
  'ephemeral-volume',
  'garbage-collector',
  'namespace',
  'serviceaccount-token',
];

export function etcdFlags(directory: string, clientPort: number, peerPort: number): string[] {
  const client = `http://127.0.0.1:${clientPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  return [
    `--data-dir=${join(directory, 'etcd')}`,
    '--unsafe-no-fsync',
    '--quota-backend-bytes=8000000000',
    `--listen-client-urls=${client}`,
    `--advertise-client-urls=${client}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ];
}

export function apiServerFlags(directory: string, port: number, etcdPort: number): string[] {
  return [
    `--etcd-servers=http://127.0.0.1:${etcdPort}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    `--cert-dir=${join(directory, 'certs')}`,
    `--token-auth-file=${join(directory, 'tokens.csv')}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${join(directory, 'service-account.key')}`,
    `--service-account-signing-key-file=${join(directory, 'service-account.key')}`,
    '--service-cluster-ip-range=10.96.0.0/24',
    '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
    '--allow-privileged',
  ];
}

export function schedulerFlags(directory: string): string[] {
  return [
    `--kubeconfig=${join(directory, 'kubeconfig')}`,
    '--leader-elect=false',
    '--secure-port=0',
    '--kube-api-qps=200',
    '--kube-api-burst=400',
  ];
}

export function controllerManagerFlags(directory: string): string[] {
  return [
    ...schedulerFlags(directory),
    `--controllers=${controllers.map((name) => `${name}-controller`).join(',')}`,
    `--service-account-private-key-file=${join(directory, 'service-account.key')}`,
    `--root-ca-file=${join(directory, 'certs', 'apiserver.crt')}`,
  ];
}

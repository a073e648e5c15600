import { app } from '../impact/edits.test-kit';
import { node, record, statefulSet } from '../records.test-kit';

export const host = 'kubernetes.io/hostname';
export const zone = 'topology.kubernetes.io/zone';

/** `a1` is in the zone `a`. */
export const machine = (name, taints = [], fields = {}) =>
  node(name, taints, { ...fields, labels: { [host]: name, [zone]: name[0], ...fields.labels } });

export const near = (name, topologyKey = host) => ({ topologyKey, selector: { matchLabels: { app: name } } });

export const spreadOver = (name, topologyKey, fields = {}) => ({
  ...near(name, topologyKey),
  maxSkew: 1,
  ...fields,
});

/** A controller and its pods, which all have the label `app`. */
export const service = (name, nodes, { cpu = 0, kind = 'ReplicaSet', ...constraints } = {}, fields = {}) =>
  app(kind, name, nodes, { requests: { cpu }, constraints }, { templateLabels: { app: name }, ...fields });

const claimSpec = { storageClass: 'disk', accessModes: ['ReadWriteOnce'], bytes: 1 };

/** A StatefulSet whose pods each have a volume that is tied to their node's value of the key. */
export function database(name, nodes, key, { ordered = false } = {}) {
  const set = { statefulSet: statefulSet({ ordered, claimTemplates: [{ name: 'data', spec: claimSpec }] }) };
  const storage = nodes.flatMap((nodeName, ordinal) => {
    const claim = `data-${name}-${ordinal}`;
    const values = [key === host ? nodeName : nodeName[0]];
    return [
      record('PersistentVolumeClaim', claim, {
        namespace: 'default',
        spec: claimSpec,
        volumeName: claim,
        bound: true,
        stored: true,
      }),
      record('PersistentVolume', claim, {
        labels: {},
        nodeAffinity: [{ matchExpressions: [{ key, operator: 'In', values }] }],
        csi: null,
      }),
    ];
  });
  return [...service(name, nodes, { kind: 'StatefulSet' }, set), ...storage];
}

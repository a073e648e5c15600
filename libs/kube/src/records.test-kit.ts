import { Interner, slim } from './records';
import { parseTaintSpecs } from '@taintdeck/scheduling';

const watched = (kind, name, spec, fields) => ({
  ...slim(
    kind,
    { metadata: { name, namespace: 'shop', uid: name, resourceVersion: '1' }, spec },
    new Interner(),
  ),
  ...fields,
});

export const taint = (text) => parseTaintSpecs([text]).add[0];
export const exists = (key) => ({ key, operator: 'Exists' });
export const ownedBy = (kind, name) => ({ owner: { kind, name, uid: name } });
export const node = (name, taints = [], fields = {}) =>
  watched('Node', name, { taints: taints.map(taint) }, fields);
export const pod = (name, spec, fields) => watched('Pod', name, spec, fields);
export const controller = (kind, name, spec, fields) => watched(kind, name, { template: { spec } }, fields);

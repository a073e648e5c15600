import { NamespaceScope } from '@taintdeck/access';
import { Interner, slim } from '@taintdeck/kube';
import { stateOf } from '@taintdeck/scheduling';
import { visibleState } from './visible-state';

const record = (kind, metadata, spec) => slim(kind, { metadata, spec }, new Interner());
const everywhere = {
  requiredDuringSchedulingIgnoredDuringExecution: [
    { topologyKey: 'zone', labelSelector: {}, namespaceSelector: {} },
  ],
};
const contentsOf = (namespace) => [
  record('Namespace', {
    name: namespace,
    annotations: { 'scheduler.alpha.kubernetes.io/node-selector': 'a=b' },
  }),
  record(
    'Pod',
    { name: 'web', namespace, uid: `${namespace}-web` },
    { affinity: { podAntiAffinity: everywhere } },
  ),
  record('PersistentVolumeClaim', { name: 'data', namespace }),
  record('PersistentVolume', { name: `${namespace}-data` }, { claimRef: { namespace, name: 'data' } }),
];

const lookups = (state, namespace) => [
  state.podsIn(namespace),
  state.unboundPods(),
  state.podsRepellingWidely(),
  [...state.admission.namespaces.keys()],
  ...['Namespace', 'PersistentVolumeClaim', 'PersistentVolume'].map((kind) => state.all(kind)),
  state.find('Namespace', null, namespace),
  state.find('PersistentVolumeClaim', namespace, 'data'),
  state.find('PersistentVolume', null, `${namespace}-data`),
];

it('shows the pods, claims, volumes and rules of a namespace only to those who see it', () => {
  const state = visibleState(stateOf(['shop', 'secret'].flatMap(contentsOf)), new NamespaceScope([['shop']]));
  expect(JSON.stringify(lookups(state, 'secret'))).not.toContain('secret');
  for (const found of lookups(state, 'shop')) expect(JSON.stringify(found)).toContain('shop');
});

import { renderReason } from '@taintdeck/contract';
import { noticesOfChange } from './change-notices';

const selecting = (disk) => ({ nodeSelector: { disk }, requiredAffinity: null });
const pods = [{ namespace: 'shop', name: 'web-1' }];

it.each([
  [{ type: 'labels', before: {}, after: { disk: 'ssd' } }, []],
  [{ type: 'labels', before: { disk: 'ssd' }, after: {} }, ['Node labels changed: disk; removed disk=ssd']],
  [
    { type: 'selectors', before: selecting('ssd'), after: selecting('hdd') },
    ['Node selector or affinity changed: disk; added disk=hdd; removed disk=ssd'],
  ],
  [{ type: 'evictions', details: { pods, drained: true } }, ['Evicted by a drain; from n1']],
])('tells of %j', (change, expected) => {
  const notices = noticesOfChange('eu', { actorType: 'external', name: 'n1', keys: ['disk'], ...change });
  expect(notices.map(({ title, detail }) => `${renderReason(title)}; ${renderReason(detail)}`)).toEqual(
    expected,
  );
});

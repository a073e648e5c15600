import type { en } from './messages.en';
import { firstTrial, type Trial } from './trial';

const longKey = `${'sub.'.repeat(16)}example.com/team`;

/** In the order shown, each with the trial that shows it, where one taint and one toleration can. */
export const tips: Readonly<Record<keyof typeof en.tips, Trial | null>> = {
  daemonSets: {
    ...firstTrial,
    taint: 'control-plane=true:NoExecute',
    key: '',
    operator: 'Exists',
    value: '',
    effect: '',
  },
  exists: { ...firstTrial, key: 'gpu', operator: 'Exists', value: '' },
  emptyValue: { ...firstTrial, value: '' },
  emptyEffect: { ...firstTrial, taint: 'dedicated=ml:NoExecute', effect: '' },
  preference: { ...firstTrial, taint: 'capacity=spot:PreferNoSchedule' },
  seconds: { ...firstTrial, taint: 'dedicated=ml:NoExecute', effect: 'NoExecute', seconds: '0' },
  order: null,
  templateAndPod: null,
  overwrite: null,
  eviction: null,
  attraction: null,
  keyLength: { ...firstTrial, taint: `${longKey}=ml:NoSchedule`, key: longKey },
};

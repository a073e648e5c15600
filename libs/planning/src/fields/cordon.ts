import { cordonTaint, reason } from '@taintdeck/scheduling';
import type { EditableField } from './editable-field';

export const cordonField: EditableField<boolean> = {
  read: (object) => ('unschedulable' in object ? object.unschedulable : undefined),
  recorded: (value) => value,
  diff: (before, after) => (before === after ? [] : [cordonTaint]),
  replay: (_base, _before, after) => after,
  undo: (before, [after], present) => ({ value: before === after ? present : before, kept: [] }),

  editIn: (intent) => (intent.type === 'node' ? intent.cordon : null),
  patch({ from, to }, present, { goal }) {
    if (present === to) return null;
    if (from === to) return { conflict: reason('step_cordon_changed') };
    return goal === 'final' ? { value: to } : null;
  },
  shows: ({ to }, value) => value === to,
  describe: ({ from, to }) => (from === to ? [] : [to ? 'cordon' : 'uncordon']),
  rights: () => [{ taint: cordonTaint }],
};

import type { history as english } from '../en/history';

export const history: Record<keyof typeof english, string> = {
  change_not_found: '没有这条变更记录。',
  fold_changed: '此条目包含的变更已不同。请重新列出条目，并用相同的筛选条件打开。',
  time_range_reversed: '时间范围的开始晚于结束。',
  instant_in_future: '{at} 尚未到来。请选择过去的时间。',
  landings_not_followed: '此变更之后未跟踪 Pod，例如快照或较早的记录。',
  landings_gap: '其间有一段时间未能监视该集群。',
  landings_pods_unseen: '其间有一段时间未能监视 Pod。',
  landings_too_many: '只记录了前 {count} 个工作负载。',
};

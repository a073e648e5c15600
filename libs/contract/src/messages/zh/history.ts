import type { history as english } from '../en/history';

export const history: Record<keyof typeof english, string> = {
  change_not_found: '没有这条变更记录。',
  time_range_reversed: '时间范围的开始晚于结束。',
};

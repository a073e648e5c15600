import type { whatIf as english } from '../en/what-if';

export const whatIf: Record<keyof typeof english, string> = {
  what_if_needs_loss: '请指定失去的对象：可用区、节点池、标签选择器或若干节点。',
  what_if_zone_unknown: '{cluster} 没有节点位于名为 {name} 的可用区。它的可用区有：{known}。',
  what_if_no_zones: '{cluster} 的节点都没有可用区标签，因此没有名为 {name} 的可用区。',
  what_if_pool_unknown: '{cluster} 没有节点属于名为 {name} 的节点池。有节点的节点池有：{known}。',
  what_if_no_pools: '{cluster} 的节点都没有节点池标签，因此没有名为 {name} 的节点池。',
  what_if_matches_no_node: '{cluster} 中没有节点匹配 {selector}。',
  what_if_busy: '{cluster} 已有 {limit, number} 个模拟在排队，请稍后再试。',
  what_if_abandoned: '已无人等待该模拟的结果，因此它已停止。',
};

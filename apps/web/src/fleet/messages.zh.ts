import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const fleet = translated(en, {
  title: '总览',
  clusters: '集群',
  clustersNow: '集群（当前状态）',
  allLive: '全部实时',
  unreachable: '{count, number} 个无法连接',
  notRecording: '{count, number} 个未在记录',
  syncing: '{count, number} 个同步中',
  liveAndSnapshots: '{live, plural, =0 {} other {# 个实时，}}{snapshots, number} 个快照',
  nodes: '节点',
  inPools: '分属 {count, number} 个节点池',
  notCounted: '不含 {count, number} 个情况未知的集群',
  taints: '污点种类',
  evicting: '其中 {count, number} 种为 NoExecute',
  oddNodes: '不一致的节点',
  unlikeTheirPool: '污点与所在节点池不同',
  attention: '需要关注',
  awaitsYou: '{name} 的计划等待你审批。',
  odd: '{total, number} 个节点中有 {count, number} 个的污点与其余节点不同。',
  cordoned: '{total, number} 个节点中有 {count, number} 个已封锁。',
  findingsLoading: '正在检查问题…',
  findingsUnknown: '无法读取问题',
  nothingThen: '当时没有节点被封锁，也没有节点的污点与所在节点池不同。过去的问题见“问题 → 历史”。',
  nothing: '一切正常',
  nothingHint: '没有集群故障，没有节点被封锁，也没有待处理的错误或警告。',
});

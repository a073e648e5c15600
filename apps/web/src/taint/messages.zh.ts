import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const taint = translated(en, {
  keys: '污点键',
  key: '键',
  effects: '效果',
  noKeys: '没有可显示的污点',
  taint: '污点',
  taints: '污点',
  meaning: '作用',
  taintSince: '污点及其添加时间',
  since: '起始时间',
  sinceUnknown: '未知',
  orEarlier: '<time></time>或更早',
  spread: '分布在 {clusters, number} 个集群的 {nodes, number} 个节点上',
  selectNodes: '选择要编辑的节点',
  carriers: '带有它的节点',
  noCarriers: '所选集群中没有节点带有此键。',
  noKnownCarriers: '能读取的节点中没有带有此键的。',
  tolerators: '容忍它的工作负载',
  toleratorsHint: '也包括写明了此键、却不匹配所在集群中任何相应污点的工作负载。',
  noTolerators: '在你可查看的范围内，没有工作负载容忍或写明此键。',
  stance: '结果',
  by: '容忍度',
  matchesNothing: '无任何匹配',
  allBut: '已容忍，以下除外',
});

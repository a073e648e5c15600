import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const maintenance = translated(en, {
  title: '已排定和进行中的计划',
  unknown: '无法读取已排定和进行中的计划',
  nodes: '{count, number} 个节点',
  nodesLeft: '还剩 {count, number} 个节点',
  out: '当前停用：{names}{more, plural, =0 {} other { 及另外 # 个}}',
  starts: '<time></time> 开始',
  goesOn: '<time></time> 继续',
  paused: '此计划已在 {cluster} 中暂停{held, plural, =0 {} other {，有 # 个节点仍处于停用状态}}。',
  scheduledHere: '此节点所在的计划将于 {time} 开始。',
  here: '{phase, select, waiting {此节点正在等待所在的批次。} emptying {此节点正在腾空。} out {此节点已腾空，处于停用状态。} returning {此节点正在归还。} other {此计划尚未处理完此节点。}}',
});

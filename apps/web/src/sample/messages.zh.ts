import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const sample = translated(en, {
  madeUp: '虚构',
  week: '示例集群的计划和历史都是虚构的，不计入导出、校验和报告。',
  change: '这条变更是虚构的：它属于示例集群。',
  plan: '这个计划是虚构的，任何人都不能批准、应用或修改。要试用自己的计划，请<connect>连接一个集群</connect>，或运行 <code>npm run demo</code> 启动本地集群。',
  notExported: '示例集群的历史是虚构的，不会导出。',
  thingsToTry: '试试这四件事',
  noWeek: '这份示例不含一周的计划和历史，而其中两项需要它。',
  reload: '重新加载示例',
  pending: {
    question: '这个 Pod 为什么处于 Pending？',
    hint: 'ml/embedder 需要一块 GPU。GPU 有空闲，它却找不到节点。',
  },
  evict: {
    question: '这个污点会驱逐什么？',
    hint: '一个用 NoExecute 污点下线三个节点的计划正在等待审批。',
  },
  outage: {
    question: '是谁造成了中断？',
    hint: '这一周里，ml/inference 曾一下子失去所有 Pod。',
  },
  zone: {
    question: '失去一个可用区会怎样？',
    hint: '看看 eu-west-1a 故障时，哪些工作负载会中断。',
  },
});

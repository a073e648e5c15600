import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const placement = translated(en, {
  title: '调度分布',
  matrix: '{cluster} 中的工作负载与节点组',
  shownCluster: '显示的集群',
  filters: {
    label: '筛选条件',
    search: '工作负载',
    namespace: '命名空间',
    kind: '类别',
    pool: '节点池',
    taint: '污点键',
    problems: '仅显示问题',
  },
  export: '导出 CSV',
  noClusters: '没有可显示的集群',
  addCluster: '添加集群',
  noNodes: '该集群没有节点',
  noWorkloads: '没有可显示的工作负载',
  workloads: '{count, number} 个工作负载',
  numberHint: '数字：当前运行的 Pod',
  idle: '空闲',
  unfold: '显示其节点',
  fold: '隐藏其节点',
  nodesShown: '{name}：第 {first, number} 至 {last, number} 个节点，共 {total, number} 个',
  cellTitle: '{workload} 在 {place} 上',
  openWorkload: '打开工作负载',
  comparisonHint: '按节点池对比所选集群。每个标记代表一个节点组：先是运行中的 Pod 数，× 后是节点数。',
  declared: '声明的容忍度',
  absent: '不在该集群中',
  differs: '与 {cluster} 不同',
});

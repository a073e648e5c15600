import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const workload = translated(en, {
  mayRun: '可在 {total, number} 个节点中的 {count, number} 个上运行',
  pendingCount: '{count, number} 个等待调度',
  idle: '已完成或已缩容到零',
  edit: '编辑容忍度',
  ownerOf: '这是 {kind} {name} 的属主。',
  pending: {
    title: '这 {count, number} 个 Pod 为何处于 Pending 状态？',
    created: '创建于 <time></time>',
    fix: '范围最小的修复',
    fixHint: '把它加入 Pod 规约的容忍度列表，即可使用列出的第一个节点组。',
  },
  places: '运行位置与可运行位置',
  placesHint: '列出了全部阻碍。剩余容量单独显示，不会改变判定结果。',
  noNodes: '没有节点',
  roomOnAll: '每个节点都还能再容纳一个',
  room: '{total, number} 个节点中 {count, number} 个有余量；缺少 {short}',
  tolerations: {
    title: '容忍度',
    hint: '按顺序排列：对每个污点，以第一个匹配的容忍度为准。',
    next: '模板给下一个 Pod 的容忍度',
    fromPod: '其最新 Pod 的容忍度',
    live: '现有 Pod 的容忍度',
    podsUnknown: '其 Pod 情况未知。',
    noPods: '它没有现存的 Pod。',
    same: '{count, number} 个 Pod 的列表与之相同',
    different: '{count, number} 个 Pod 的列表与之不同',
    replacement: '从该列表到下一个 Pod 的列表（不考虑 Webhook）：',
  },
  facts: {
    title: '其他决定因素',
    selector: '节点选择算符',
    affinity: '必需的节点亲和性',
    nodeName: '绑定的节点',
    runtimeClass: 'RuntimeClass',
    replicas: '副本数',
    unmodelled: '未建模',
    manager: '编辑前须知',
  },
  pods: { title: 'Pod 列表', pod: 'Pod', phase: '阶段', eviction: '驱逐', none: '它目前没有 Pod。' },
});

import { translated } from '../i18n/translated';
import { en } from './messages.en';

export const help = translated(en, {
  title: '帮助',
  explorers: { rest: 'REST 浏览器', graphql: 'GraphQL 浏览器' },
  playground: {
    title: '演练场',
    hint: '用一个容忍度匹配一个污点，随输入即时在浏览器中判定。不包括 Kubernetes 自动添加的容忍度。',
    taint: '污点',
    toleration: '容忍度',
    key: '键',
    operator: '操作符',
    value: '值',
    effect: '效果',
    seconds: '秒数',
    anyKey: '所有键',
    anyEffect: '所有效果',
    forever: '不限',
    comparisons: '集群允许使用 Gt 和 Lt',
    outcome: '结果',
    match: '容忍度匹配',
    noMatch: '容忍度不匹配',
    refused: 'Kubernetes 会拒绝这样的配置',
    newPod: '新 Pod',
    runningPod: '运行中的 Pod',
    stays: '继续运行。',
  },
  tripping: '常见误区',
  tryIt: '试一试',
  tips: {
    daemonSets: {
      title: 'DaemonSet 并无特权',
      text: '其控制器只会添加六七个针对节点状况和封锁的容忍度。如果它出现在带污点的节点上，请检查模板中是否有不带键的 Exists。',
    },
    exists: { title: 'Exists 仍然比较键', text: '它只忽略值。要匹配所有键，请把键留空。' },
    emptyValue: {
      title: '空值不是通配符',
      text: '不带值的 Equal 只匹配同样没有值的污点。要匹配任意值，请使用 Exists。',
    },
    emptyEffect: {
      title: '空效果是通配符',
      text: '它涵盖全部三种效果，包括 NoExecute。写明的效果只涵盖其自身。',
    },
    preference: {
      title: 'PreferNoSchedule 挡不住 Pod',
      text: '它只降低节点的得分。没有相应容忍度的 Pod 仍可能被调度到该节点。',
    },
    seconds: {
      title: '计时器在控制器里',
      text: '秒数从控制器发现污点时算起，所以倒计时只是估计。0 表示立即驱逐；只有不填才表示永不驱逐。',
    },
    order: {
      title: '顺序和多余的条目都有影响',
      text: '第一个匹配的容忍度决定驱逐时间，宽泛的条目会遮蔽后面的条目，还可能取代默认的 300 秒容忍度，并让 Pod 进入已封锁的节点。',
    },
    templateAndPod: {
      title: 'DaemonSet 有两份列表',
      text: '其控制器根据模板创建和保留 Pod；调度器和污点驱逐则读取每个 Pod。滚动更新期间两者可能不同。',
    },
    overwrite: {
      title: '覆盖只改变值',
      text: '污点由键和效果共同确定。换一种效果会得到第二个污点，原来的需要自行移除。',
    },
    eviction: {
      title: 'NoExecute 会删除 Pod',
      text: '它不考虑干扰预算，也不会迁移 Pod。只有属主重新创建，Pod 才会回来。',
    },
    attraction: {
      title: '容忍度只是允许，不会吸引',
      text: '要让工作负载留在其节点池，请添加节点选择器。污点也不是锁：能编写 Pod 的人都能容忍它。',
    },
    keyLength: {
      title: '键可以很长',
      text: '63 个字符的限制针对斜杠之后的部分。前缀最多还有 253 个字符，合计 317 个。',
    },
  },
  keyboard: '键盘',
  shortcuts: {
    search: { keys: 'Ctrl K 或 ⌘ K', text: '查找页面、集群、节点、工作负载、Pod 或污点键' },
    move: { keys: '方向键', text: '在矩阵中移动' },
    open: { keys: 'Enter', text: '解释单元格，或打开其中的链接' },
    close: { keys: 'Esc', text: '关闭解释' },
  },
});

import type { sample as english } from '../en/sample';

export const sample: Record<keyof typeof english, string> = {
  cluster_is_sample:
    '{name} 是虚构的示例，背后没有真实集群，因此变更只能预览，不能应用。要应用变更，请连接一个集群，或运行“npm run demo”启动本地集群。',
  plan_is_sample:
    '这个计划是虚构的：它属于示例集群，任何人都不能批准、应用或修改。要试用自己的计划，请连接一个集群，或运行“npm run demo”启动本地集群。',
  sample_not_exported: '示例集群的历史是虚构的，不会导出。请选择真实集群。',
};

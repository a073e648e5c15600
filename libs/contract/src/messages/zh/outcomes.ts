import type { outcomes as english } from '../en/outcomes';

export const outcomes: Record<keyof typeof english, string> = {
  lead_sentence: '{clauses}。',
  lead_down:
    '{count, number} 个工作负载将{brief, plural, =0 {中断} other {{lasting, plural, =0 {短暂中断} other {中断（其中 {brief, number} 个为短暂中断）}}}}',
  lead_degraded: '{count, number} 个工作负载将降级',
  lead_pending: '{count, number} 个 Pod {certain, select, yes {将} other {可能}}一直处于 Pending',
  lead_unsure: '{count, number} 个工作负载不一定能恢复',
  lead_never_return: '{count, number} 个 Pod 不会再恢复',
  lead_budgets: '{count, number} 个干扰预算将被突破',
  lead_stranded: '{count, number} 个工作负载将无节点可用',
  lead_deleted: '{count, number} 个 Pod 将被删除',
  lead_stuck: '腾空永远无法完成。',
  lead_no_outage: '没有工作负载会中断。',
  lead_moves: '{count, number} 个 Pod 可安全迁移。',
  lead_harmless: '不会删除 Pod，没有工作负载失去最后的节点，也不会突破干扰预算。',
  lead_unknown: '未知：没有发现损害，但有些内容无法判断。',
  lead_incomplete: '有些内容无法判断，实际情况可能更糟。',
  lead_not_simulated: '未判断它们能否恢复。',

  story_rollout: '它的更新会先停止旧 Pod，再启动新 Pod。',
  story_brief:
    '{count, plural, =1 {唯一就绪的 Pod 将被删除} other {全部 # 个就绪的 Pod 都将被删除}}，在新 Pod 就绪之前服务中断。',
  story_pending: '{count, number} 个 Pod 将一直处于 Pending。',
  story_may_be_pending:
    '{least, plural, =0 {最多 {most, number}} other {{range, select, yes {{least, number} 到 {most, number}} other {{most, number}}}}} 个 Pod 可能一直处于 Pending。',
  story_not_judged: '未判断它的 {count, number} 个 Pod 能否恢复。',
  story_lost: '它没有属主，不会再恢复。',
  story_job_fails: '该 Job 或它的某个索引将失败，而不是替代这个 Pod。',
  story_stuck: '{count, number} 个 Pod 将一直处于 Terminating：没有 kubelet 确认其结束，在此之前不会被替代。',
  story_held_back: '{count, number} 个 Pod 要等所有序号更小的 Pod 就绪后才会重建。',
  story_loop: '替代 Pod 可能落到会再次被驱逐的节点上。',
  story_held: '只有在干扰预算阻止腾空期间，它才能保住就绪的 Pod。',
  story_up_to_owner: '替代 Pod 能找到节点，但是否创建由属主决定。',
  story_running_timer: '{count, number} 个 Pod 的驱逐计时已经开始，此更改不会使其停止。',
  impact_not_simulated: '此预览由早期版本生成，当时没有模拟替代 Pod 的调度。',
  impact_beyond_template:
    '{kind} {name} 的 Pod 带有容忍度 {toleration}，但其模板中没有。替换的 Pod 按模板判断：如果该容忍度由 Webhook 添加，它们可以调度到比此处所示更多的节点，也可能绕过隔离污点。',

  aftermath_not_yet: '尚未查看这些工作负载。',
  aftermath_not_recorded: '当时没有记录这些工作负载的结果。',
  aftermath_pods_unreadable: '无法读取 Pod，因此这些工作负载的结果未知。',
};

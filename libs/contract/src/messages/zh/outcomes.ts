import type { outcomes as english } from '../en/outcomes';

export const outcomes: Record<keyof typeof english, string> = {
  lead_sentence: '{clauses}。',
  lead_down:
    '{count, number} 个工作负载将{brief, plural, =0 {中断} other {{lasting, plural, =0 {短暂中断} other {中断（其中 {brief, number} 个为短暂中断）}}}}',
  lead_degraded: '{count, number} 个{first, select, yes {工作负载} other {}}将降级',
  lead_pending: '{count, number} 个 Pod {certain, select, yes {将} other {可能}}一直处于 Pending',
  lead_unsure: '{count, number} 个{first, select, yes {工作负载} other {}}不一定能恢复',
  lead_never_return: '{count, number} 个 Pod 不会再恢复',
  lead_budgets: '{count, number} 个干扰预算将被突破',
  lead_stranded: '{count, number} 个工作负载将无节点可用',
  lead_deleted: '{count, number} 个 Pod 将被删除',
  lead_stuck: '腾空永远无法完成。',
  lead_no_outage: '没有工作负载会中断。',
  lead_risks: '部分 Pod 可能被抢占，或被反复驱逐。',
  lead_moves: '{count, number} 个 Pod 可安全迁移。',
  lead_no_harm: '没有损害',
  lead_harmless: '不会删除 Pod，没有工作负载失去最后的节点，也不会突破干扰预算。',
  lead_unknown: '未知：没有发现损害，但有些内容无法判断。',
  lead_incomplete: '有些内容无法判断，实际情况可能更糟。',
  lead_not_simulated: '未判断它们能否恢复。',

  story_harm:
    '{harm, select, down {中断} briefly_down {短暂中断} degraded {降级} over_budget {超出预算} moves {会被替代} leaves {Pod 退出} stays {不会驱逐} other {不确定}}',
  story_ready: '{steps} 个就绪',
  story_hidden: '在你不可见的命名空间中，{clauses}。',
  story_destinations: '替代 Pod 可调度到 {places}。',
  story_more_pools: '{places} 及另外 {more, number} 个节点池',
  story_unlisted: '另有 {count, number} 个未在此列出。',
  story_daemon_set:
    '{now, plural, =0 {下次滚动更新时失去 {later, number} 个节点} other {立即失去 # 个节点{later, plural, =0 {} other {，下次滚动更新时再失去 # 个}}}}。新 Pod 可在 {left, number} 个节点上启动。',
  story_rollout: '它的更新会先停止旧 Pod，再启动新 Pod。',
  story_brief:
    '{count, plural, =1 {唯一就绪的 Pod 将被删除} other {全部 # 个就绪的 Pod 都将被删除}}，在新 Pod 就绪之前服务中断。',
  story_budget: '同时失去的 Pod 超过了干扰预算 {budget} 允许的数量。',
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

  fold_subject: '{count, number} 个{name, select, daemonSets { DaemonSet} other {工作负载}}',
  fold_text:
    '{name, select, moves {{count, number} 个 Pod 将迁移{places, select, none {} other {到 {places}}}。} daemonSets {{count, plural, =0 {现在不会删除 Pod，但新 Pod 可用的节点将减少。} other {# 个 Pod 将被删除。它们只服务于所在节点，无需迁移。}}} other {{count, number} 个 Pod 将被删除，无需替代。}}',
  pod_when:
    '{how, select, drain {通过腾空迁移} node_lost {随节点一起丢失} running_timer {驱逐计时已开始} other {{seconds, plural, =0 {立即} other {{duration}后}}}}',
  pod_fate:
    '{fate, select, lost {不会再恢复：它没有属主} job_fails {不会再恢复：其 Job 将失败} stuck_terminating {一直处于 Terminating，不会被替代} no_node {替代 Pod 没有可用节点} held_back {替代 Pod 要等待序号更小的 Pod} may_stay_pending {替代 Pod 可能一直处于 Pending} not_replaced {无需替代} up_to_owner {由其属主决定是否替代} replaced {会被替代} mirror {镜像 Pod：静态 Pod 继续运行} finished {已结束} other {未判断}}',

  section_budgets: '被突破的干扰预算',
  section_budgets_hint: 'NoExecute 污点会无视干扰预算，腾空则会遵守。',
  section_stranded: '无节点可用的工作负载',
  section_displaced: '其他节点上可能被抢占的 Pod',
  section_displaced_hint: '调度器可能删除它们，为优先级更高的替代 Pod 腾出空间。',
  section_descheduled: '可能被 descheduler 驱逐的 Pod',
  section_descheduled_hint: '此集群运行着 descheduler，它可以驱逐不容忍 NoSchedule 污点的 Pod。',
  section_loops: '引发的驱逐循环',
  section_re_evicted: '可能再次被驱逐的替代 Pod',
  section_re_evicted_hint: '在添加第一个 NoExecute 之前给所有目标加上 NoSchedule，即可避免。',
  section_waits: '腾空将等待的干扰预算',
  section_gains: '获得节点的工作负载',
  section_rescued: '不再面临驱逐的 Pod',
  section_stuck: '干扰预算阻碍了此次腾空',
  section_unknown: '影响不完全可知，但这不代表没有影响。',
  section_workloads: '工作负载',
  section_flows: 'Pod 的去向',
  section_room: '各节点池的余量',
  entry_budget: '{healthy, number} 个健康 Pod 中将失去 {evicted, number} 个；它只允许 {allowed, number} 个。',
  entry_stranded: '原本可在 {count, number} 个节点上运行，之后一个也没有。',
  entry_displaced: '{count, number} 个 Pod，位于 {nodes}{more, plural, =0 {} other { 及另外 # 个节点}}。',
  entry_on_node: '位于 {node}。',
  entry_loop: '可能落到 {nodes, number} 个节点上，{duration}后被 {taint} 驱逐，如此反复。',
  entry_re_evicted: '{pods, number} 个 Pod 可能落到 {nodes, number} 个后续目标上。',
  entry_gain: '可运行的节点增加 {count, number} 个。',
  entry_rescued: '留在 {node} 上。',

  pool_none: '不属于节点池的节点',
  flow_end:
    '{outcome, select, gone {不会再恢复} pending {{certain, select, yes {} other {可能}}一直处于 Pending} held_up {暂缓替代} removed {无需替代} other {不确定}}',
  room_free: '{sure, select, yes {} other {可能}}空闲 {amounts}',
  room_unknown: '未知',
  room_nodes:
    '{count, number} 个节点中 {changes, select, yes {{before, number} → } other {}}{after, number} 个可调度',
  room_taints: '仅供容忍 {taints} 的 Pod 使用',

  impact_not_simulated: '此预览由早期版本生成，当时没有模拟替代 Pod 的调度。',
  impact_beyond_template:
    '{kind} {name} 的 Pod 带有容忍度 {toleration}，但其模板中没有。替换的 Pod 按模板判断：如果该容忍度由 Webhook 添加，它们可以调度到比此处所示更多的节点，也可能绕过隔离污点。',

  aftermath_status:
    '{status, select, pending {{pending, number} 个仍处于 Pending} terminating {仍处于 Terminating} missing {未被替代} starting {仍在启动} not_evicted {尚未被驱逐} idle {已不再需要 Pod} ready {已重新就绪} other {未知}}',
  aftermath_not_yet: '尚未查看这些工作负载。',
  aftermath_not_recorded: '当时没有记录这些工作负载的结果。',
  aftermath_pods_unreadable: '无法读取 Pod，因此这些工作负载的结果未知。',
};

import type { reports as english } from '../en/reports';

export const reports: Record<keyof typeof english, string> = {
  report_summary:
    '{scope, select, partial {在你可审计的范围内} other {在此期间}}，' +
    '{verdict, select, ' +
    'broken {{rules, number} 条规则中有 {count, number} 条被违反} ' +
    'excepted {{rules, number} 条规则中有 {count, number} 条被违反，但违规均已静默} ' +
    'unknown {未发现违规，但 {rules, number} 条规则中有 {count, number} 条未能全程检查} ' +
    'part {所有规则在生效时均被遵守，但 {rules, number} 条中有 {count, number} 条并非全程按同一定义适用} ' +
    'held {全部 {rules, number} 条规则全程被遵守} ' +
    'other {没有生效的规则}}。' +
    '记录中有 {changes, number} 次变更和 {gaps, number} 处缺口。' +
    '{brokenGlass, plural, =0 {} other {有 # 次紧急放行绕过了审批。}}',
  report_summary_no_clusters: '在此期间没有记录任何你可审计的集群，因此情况未知。',
  report_partial: '此报告不完整：它只涵盖你可审计的集群和命名空间。',
  report_without_samples: '虚构的示例集群未计入。',
  report_period_open: '该期间尚未结束，因此报告截至其生成之时。',
  report_list_cut:
    '{list, select, breaches {违规} people {人员和工具} decisions {批准和拒绝} glass {紧急放行} other {缺口}}：' +
    '共 {total, number} 项，报告列出其中 {shown, number} 项。合计数包含全部。',
  report_gap_before_recording: 'Taintdeck 当时尚未开始记录该集群。',
  report_gap_pruned: '这段时间的记录已按保留期限删除。',
  report_gap_snapshot: '该集群是快照，两次上传之间的情况未知。',
  report_period_twice: '请给出预设的期间，或者 from 和 to，二者选其一。',
  report_needs_start: '请用 from 指明期间的起点。',
  report_time_invalid:
    '“{text}”不是日期或时刻。请写成 2027-01-31 这样的日期，或 2027-01-31T22:00:00Z 这样的时刻。',
  report_period_empty: '期间的终点必须晚于起点。',
  report_period_ahead: '该期间尚未开始。',
};

export const reports = {
  report_summary:
    '{scope, select, partial {In what you may audit} other {In this period}}, ' +
    '{verdict, select, ' +
    'broken {{count, number} of {rules, plural, one {# rule} other {# rules}} {count, plural, one {was} other {were}} broken} ' +
    'excepted {{count, number} of {rules, plural, one {# rule} other {# rules}} {count, plural, one {was} other {were}} broken, always under a mute} ' +
    'unknown {no breach was seen, but {count, number} of {rules, plural, one {# rule} other {# rules}} could not be checked all the time} ' +
    'part {every rule held while it was in force, but {count, number} of {rules, number} did not apply unchanged throughout} ' +
    'held {{rules, plural, one {the one rule} other {all # rules}} held throughout} ' +
    'other {no rule was in force}}. ' +
    'The record has {changes, plural, =0 {no changes} one {# change} other {# changes}} and ' +
    '{gaps, plural, =0 {no gaps} one {# gap} other {# gaps}}.' +
    '{brokenGlass, plural, =0 {} one { Approval was bypassed once.} other { Approval was bypassed # times.}}',
  report_summary_no_clusters:
    'No cluster that you may audit was recorded in this period, so nothing is known of it.',
  report_partial: 'This report is partial: it covers only the clusters and namespaces that you may audit.',
  report_without_samples: 'The made-up sample clusters are left out.',
  report_period_open: 'The period has not ended, so this report goes up to the moment at which it was made.',
  report_list_cut:
    '{list, select, breaches {Breaches} people {People and tools} decisions {Approvals and rejections} glass {Uses of break glass} other {Gaps}}: ' +
    'the report lists {shown, number} of {total, number}. Its totals count them all.',
  report_gap_before_recording: 'Taintdeck had not begun to record this cluster.',
  report_gap_pruned: 'Retention has removed the record of this time.',
  report_gap_snapshot: 'This cluster is a snapshot. Nothing is known of the time between its uploads.',
  report_period_twice: 'Give either a named period, or from and to.',
  report_needs_start: 'Say where the period begins, with from.',
  report_time_invalid:
    '"{text}" is no day or instant. Write a day such as 2027-01-31, or an instant such as 2027-01-31T22:00:00Z.',
  report_period_empty: 'The period must end after it begins.',
  report_period_ahead: 'The period has not begun yet.',
} as const;

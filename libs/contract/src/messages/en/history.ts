export const history = {
  change_not_found: 'There is no such change.',
  fold_changed:
    'This entry no longer holds the same changes. List the entries again, and open it with the same filters.',
  time_range_reversed: 'The start of the time range is after its end.',
  instant_in_future: '{at} is still to come. Choose a time in the past.',
  landings_not_followed: 'Pods were not followed after this change, as in a snapshot or an older record.',
  landings_gap: 'The cluster was not being watched for part of the time.',
  landings_pods_unseen: 'Pods could not be watched for part of the time.',
  landings_too_many: 'Only the first {count} workloads were recorded.',
} as const;

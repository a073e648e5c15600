export const history = {
  change_not_found: 'There is no such change.',
  time_range_reversed: 'The start of the time range is after its end.',
} as const;

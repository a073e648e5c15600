const pages = ['/', '/nodes', '/node', '/taint', '/placement', '/workload', '/what-if', '/history'];
/** Of these pages, only the log goes back in time. */
const tabs = new Map([
  ['/findings', 'history'],
  ['/access', 'log'],
]);

/** Whether a page follows the header's instant. Any other shows the present, or has times of its own. */
export function showsThePast(path: string, tab: string): boolean {
  return pages.includes(path) || tabs.get(path) === tab;
}

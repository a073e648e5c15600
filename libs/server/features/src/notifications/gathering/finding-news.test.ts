import { noticeOf } from './finding-news';
import { passes } from './notice';

it('tells a channel that is filtered by key of a toleration of every key', () => {
  const filter = {
    events: ['finding.new'],
    clusters: ['*'],
    keys: ['gpu'],
    minSeverity: 'info',
    listeningSince: new Date(0),
  };
  const hears = (rule, keys) =>
    passes(filter, noticeOf({ cluster: 'eu', rule, severity: 'warning', keys, at: new Date(1) }));
  expect([hears('tolerates-everything', []), hears('intruder', ['spot'])]).toEqual([true, false]);
});

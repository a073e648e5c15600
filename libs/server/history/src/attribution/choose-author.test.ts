import { writesOf } from './audited-writes';
import { chooseAuthor } from './choose-author';

const event = {
  auditID: 'a',
  stage: 'ResponseComplete',
  verb: 'patch',
  requestURI: '/api/v1/nodes/n1',
  user: { username: 'ana' },
  objectRef: { resource: 'nodes' },
  responseStatus: { code: 200 },
  requestObject: { spec: { taints: null } },
  responseObject: { metadata: { uid: 'u', resourceVersion: '7' } },
  requestReceivedTimestamp: '2026-01-01T00:00:00.000200Z',
};
const labelOnly = { requestObject: { metadata: { labels: { a: 'b' } } } };

it.each([
  [{}, ['7']],
  [{ responseStatus: { code: 201 } }, ['create']],
  [{ verb: 'delete', responseObject: { metadata: {}, details: { uid: 'u' } } }, ['delete']],
  [{ userAgent: 'x'.repeat(10_000) }, ['7']],
  [{ responseStatus: { code: 409 } }, []],
  [{ stage: 'RequestReceived' }, []],
  [{ requestURI: '/api/v1/nodes/n1?dryRun=All' }, []],
  [{ verb: 'delete', requestObject: { dryRun: ['All'] } }, []],
  [{ objectRef: { resource: 'nodes', subresource: 'status' } }, []],
  [{ objectRef: { resource: 'secrets' } }, []],
])('reads an event (%#) as its outcomes', (difference, outcomes) => {
  expect(writesOf({ ...event, ...difference }).map(({ outcome }) => outcome)).toEqual(outcomes);
});

const bo = (at, more = {}) => ({
  user: { username: 'bo' },
  requestReceivedTimestamp: `2026-01-01T00:${at}Z`,
  ...more,
});

it.each([
  ['one request', false, [{}], 'ana'],
  ['the earlier by microseconds', false, [{}, bo('00:00.000100')], 'bo?'],
  ['a patch that names taints over one that does not', false, [{}, bo('00:00', labelOnly)], 'ana'],
  ['nobody for a request long after the change', false, [bo('05:00')], null],
  ['a doubtful author after a gap', true, [{}], 'ana?'],
  ['nobody for a label patch after a gap', true, [labelOnly], null],
])('chooses %s', (_name, afterGap, differences, expected) => {
  const requests = differences.map((difference) => writesOf({ ...event, ...difference })[0].request);
  const change = { at: new Date('2026-01-01T00:00:00.1Z'), earliestAt: afterGap ? new Date(0) : null };
  const author = chooseAuthor(change, requests);
  expect(author && `${author.request.username}${author.uncertain ? '?' : ''}`).toBe(expected);
});

it('names for certain whoever patched the labels, for a change of labels', () => {
  const requests = [bo('00:00'), labelOnly].map((one) => writesOf({ ...event, ...one })[0].request);
  const change = { type: 'labels', at: new Date('2026-01-01T00:00:00.1Z'), earliestAt: null };
  expect(chooseAuthor(change, requests)).toMatchObject({ request: { username: 'ana' }, uncertain: false });
});

import { KubeError } from '@taintdeck/kube';
import { reason } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { noticesOfChange } from './gathering/change-notices';
import { groupOf, mergeGroups } from './gathering/groups';
import { messagesOf } from './gathering/messages';
import { passes } from './gathering/notice';
import { outcomeOf } from './sending/outcome';
import { deliveryFaultOf } from './sending/post';
import { refusalOfUrl } from './sending/receiver-url';
import { nextStep } from './sending/retry-schedule';
import { slackRequest } from './sending/slack-request';
import { newSigningSecret, webhookRequest } from './sending/webhook-request';

const at = new Date('2027-01-01T00:00:00Z');
const noticeOf = (text, fields = {}) => ({
  type: 'change.outside',
  cluster: text.slice(0, 253),
  keys: ['k'],
  at,
  title: reason('notice_plan', { author: text, reason: text }),
  subject: { kind: 'Node', namespace: null, name: text.slice(0, 253) },
  detail: reason('notice_replaced', { added: text, removed: text }),
  ...fields,
});
const compose = (notices) =>
  messagesOf('change.outside', mergeGroups(notices.map((notice) => groupOf(notice, 'https://t.example'))));

describe('messages', () => {
  const pieces = [
    '<!channel>',
    '<@U1>',
    '@here',
    '<https://e.example|x>',
    'e.example',
    '\n',
    '|>',
    '&',
    '污'.repeat(300),
    '😀'.repeat(150),
  ];
  const texts = fc.array(
    fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((parts) => parts.join('')),
    {
      minLength: 1,
      maxLength: 60,
      size: 'max',
    },
  );

  it("count every event, keep within both receivers' limits, and give Slack no users' text to parse", () => {
    const property = fc.property(texts, fc.integer({ min: 1, max: 12 }), (list, repeats) => {
      const messages = compose(list.flatMap((text) => Array(repeats).fill(noticeOf(text))));
      expect(messages.reduce((sum, { data }) => sum + data.count, 0)).toBe(list.length * repeats);
      for (const message of messages) {
        expect(Buffer.byteLength(webhookRequest('id', message, [newSigningSecret()]).body)).toBeLessThan(
          20_000,
        );
        const { blocks, ...rest } = JSON.parse(slackRequest(message, 'en').body);
        expect(rest).toEqual({
          text: expect.stringMatching(/^\d+ changes? made outside Taintdeck$/),
          mrkdwn: false,
          unfurl_links: false,
          unfurl_media: false,
        });
        expect(blocks.length).toBeLessThanOrEqual(50);
        for (const { type, text, elements } of blocks) {
          if (type === 'context') {
            expect(elements[0].text).toMatch(
              /^<https:\/\/t\.example\/history\?cluster=[\w%.+*-]+\|Open in Taintdeck>$/,
            );
            continue;
          }
          expect(text).toMatchObject({ type: 'plain_text', emoji: false });
          expect(text.text).toMatch(/^[^<>]{1,3000}$/);
          expect(text.text).not.toMatch(/\n(?!• |and \d)/);
        }
      }
    });
    fc.assert(property, { seed: 7, numRuns: 30 });
  });

  it('give up examples before they split', () => {
    const notices = Array.from({ length: 20 * 500 }, (_, index) => noticeOf(`cluster-${index % 20}`));
    expect(compose(notices).map(({ data }) => [data.count, data.groups.length])).toEqual([[10_000, 20]]);
  });
});

describe('an outside change', () => {
  const taint = (key) => ({ key, effect: 'NoExecute' });
  const outOfService = 'node.kubernetes.io/out-of-service';
  it.each([
    ['taints', [], [taint('node.kubernetes.io/unreachable')], []],
    ['taints', [taint('karpenter.sh/unregistered')], [], []],
    ['taints', [], [taint(outOfService)], ['notice_taints', { added: `${outOfService}:NoExecute` }]],
    ['node-recreated', [taint('a')], [taint('a'), taint('node.kubernetes.io/not-ready')], []],
    ['node-recreated', [taint('a')], [], ['notice_recreated', { removed: 'a:NoExecute' }]],
    ['cordon', true, false, ['notice_uncordoned', undefined]],
    [
      'tolerations',
      [taint('a')],
      [taint('b')],
      ['notice_tolerations', { added: 'b:NoExecute', removed: 'a:NoExecute' }],
    ],
  ])('of %s from %j to %j says %j', (type, before, after, said) => {
    const notices = noticesOfChange('eu', {
      type,
      before,
      after,
      at,
      keys: [],
      actorType: 'external',
    });
    expect(notices.flatMap(({ title, detail }) => [title.code, detail?.params])).toEqual(said);
  });
});

describe('a filter', () => {
  const filter = {
    events: ['change.outside', 'finding.new'],
    clusters: ['prod-*'],
    keys: ['gpu/*'],
    minSeverity: 'warning',
    listeningSince: at,
  };
  it.each([
    [{}, true],
    [{ cluster: 'staging' }, false],
    [{ keys: ['other'] }, false],
    [{ keys: [] }, false],
    [{ keys: [''] }, true],
    [{ type: 'pod.evicted' }, false],
    [{ type: 'finding.new', severity: 'warning' }, true],
    [{ type: 'finding.new', severity: 'info' }, false],
    [{ at: new Date(0) }, false],
  ])('given %j passes it: %s', (fields, passed) => {
    expect(passes(filter, noticeOf('prod-eu', { keys: ['other', 'gpu/a'], ...fields }))).toBe(passed);
  });
});

describe("a receiver's address", () => {
  it.each([
    ['https://hooks.example.com/a', null],
    ['http://10.0.0.1:8080/', null],
    ['http://169.254.1.1/', 'channel_url_forbidden'],
    ['http://0xa9fe0101/', 'channel_url_forbidden'],
    ['http://[::ffff:169.254.1.1]/', 'channel_url_forbidden'],
    ['http://[fe80::1]/', 'channel_url_forbidden'],
    ['ftp://example.com/', 'channel_url_invalid'],
    ['', 'channel_url_invalid'],
  ])('%s is refused with %s', (url, refusal) => expect(refusalOfUrl(url)).toBe(refusal));

  it('is not named when its lookup is refused or fails', () => {
    expect(deliveryFaultOf(new KubeError('kube_address_forbidden', { host: 'h' }))).toEqual(
      reason('channel_url_forbidden'),
    );
    expect(deliveryFaultOf(Object.assign(new Error('h'), { code: 'ENOTFOUND' })).params).toEqual({
      cause: 'ENOTFOUND',
    });
  });
});

describe('retries', () => {
  const after = (status, attempts, retryAfter?) =>
    nextStep(
      outcomeOf('webhook', { status, retryAfter, body: '' }),
      { kind: 'webhook', attempts, failures: attempts },
      5,
    );

  it('never give up on a receiver that is down, and come at least every 18 minutes', () => {
    expect(after(503, 1).channelPauseSeconds).toBeLessThanOrEqual(6);
    const { status, channelPauseSeconds } = after(503, 5000);
    expect([status, channelPauseSeconds >= 900, channelPauseSeconds <= 1080]).toEqual([
      'pending',
      true,
      true,
    ]);
  });

  it('end for a message that is refused for days', () => {
    expect([399, 400].map((attempts) => after(400, attempts).status)).toEqual(['pending', 'failed']);
  });

  it('heed Retry-After as a date, up to a day, and ignore nonsense', () => {
    expect(after(429, 1, 'Fri, 01 Jan 2100 00:00:00 GMT').channelPauseSeconds).toBe(86_400);
    expect(after(429, 1, 'soon').channelPauseSeconds).toBeLessThanOrEqual(6);
  });
});

import { eventually, startReceiver } from '@taintdeck/lab';
import { Webhook } from 'standardwebhooks';

export const quickly = {
  TAINTDECK_NOTIFY_QUIET_SECONDS: '0.3',
  TAINTDECK_NOTIFY_RETRY_SECONDS: '0.1',
  TAINTDECK_NOTIFY_SETTLE_SECONDS: '0',
};

/** A channel with a receiver of its own. Reading its messages verifies their signatures. */
export async function startChannel(server, name, settings = {}) {
  const receiver = await startReceiver();
  const input = { name, kind: 'webhook', url: receiver.url, ...settings };
  const { id, secret } = await server.call('POST', '/notification-channels', input);
  const accepted = () => receiver.requests.filter(({ status }) => status === 200);
  const messages = (type?) =>
    accepted()
      .map(({ body, headers }) => new Webhook(secret).verify(body, headers))
      .filter((message) => type === undefined || message.type === type);
  const groups = (type?) => messages(type).flatMap(({ data }) => data.groups);
  const titles = (type?) => groups(type).map(({ title }) => title.message);
  const hears = (title) => eventually(() => expect(titles()).toContain(title));
  return Object.assign(receiver, { id, secret, accepted, messages, groups, titles, hears });
}

export function upload(server, cluster, items) {
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  return server.call('PUT', `/clusters/${encodeURIComponent(cluster)}/snapshot`, list);
}

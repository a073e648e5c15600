import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { eventually, freePort, serverToken } from '@taintdeck/lab';
import { Webhook } from 'standardwebhooks';

const script = fileURLToPath(new URL('../../../../../deploy/examples/maintain-nodes.mjs', import.meta.url));

/** The example script behind a channel of its own. Its command prints its arguments, and fails on one node. */
export async function startExample(server, failingNode) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/`;
  const channel = { name: 'script', kind: 'webhook', url, events: ['node.emptied'] };
  const { id: channelId, secret: ownSecret } = await server.call('POST', '/notification-channels', channel);
  const work = `console.log(JSON.stringify([...process.argv.slice(1), process.env.TAINTDECK_TOKEN ?? 'no token']));
    process.exitCode = Number(process.argv[1] === '${failingNode}')`;
  const child = spawn(
    process.execPath,
    [script, process.execPath, '-e', work, '{node}', '$({cluster}); {plan}'],
    {
      env: {
        TAINTDECK_URL: server.url,
        TAINTDECK_TOKEN: serverToken,
        WEBHOOK_SECRET: ownSecret,
        PORT: `${port}`,
      },
    },
  );
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  const says = (text) => eventually(() => expect(output).toContain(text));
  await says('Listening');
  return {
    channelId,
    says,
    runs: () => output.match(/^\[.*/gm).map((line) => JSON.parse(line)),
    async post(message, { secret = ownSecret, at = new Date() } = {}) {
      const [id, body] = [crypto.randomUUID(), JSON.stringify(message)];
      const headers = {
        'webhook-id': id,
        'webhook-timestamp': `${Math.floor(at.getTime() / 1000)}`,
        'webhook-signature': new Webhook(secret).sign(id, at, body),
      };
      return (await fetch(url, { method: 'POST', headers, body })).status;
    },
    stop: () => child.kill(),
  };
}

#!/usr/bin/env node
// Runs a command on each node that a rolling plan has emptied, and releases the node if the command succeeds.
// It needs Node.js 20 and nothing else.
//
//   TAINTDECK_URL=https://taintdeck.example.com TAINTDECK_TOKEN=... WEBHOOK_SECRET=whsec_... \
//     node maintain-nodes.mjs ansible-playbook patch.yml --limit {node}
//
// {node}, {cluster} and {plan} are replaced in each argument. No shell reads them.
// It listens on HOST (127.0.0.1) and PORT (9000): give that address to a webhook channel that takes node.emptied.
// The token must be one that may apply the plan. If the command fails, or you restart this script during the
// work, the node stays out until you release it, skip it, or send its message again from the delivery log.

/* global AbortSignal, fetch */
import { Buffer } from 'node:buffer';
import { spawn } from 'node:child_process';
import { createHmac, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

// The command gets neither the token nor the secret.
const { TAINTDECK_TOKEN: token, WEBHOOK_SECRET: secret, ...environment } = process.env;
const { TAINTDECK_URL: url, HOST: host = '127.0.0.1', PORT: port = '9000' } = environment;
const [command, ...commandArguments] = process.argv.slice(2);
if (!URL.canParse(url) || !token || !/^whsec_.{32}/.test(secret ?? '') || !command) {
  console.error('Set TAINTDECK_URL, TAINTDECK_TOKEN and WEBHOOK_SECRET, and give the command to run.');
  process.exit(2);
}

const signingKey = Buffer.from(secret.slice('whsec_'.length), 'base64');
const toleranceSeconds = 300;
const mostBytes = 100_000;
const seenMessages = new Set();
const busyNodes = new Set();

/** Standard Webhooks. After a secret is replaced, the header has two signatures. */
function isGenuine(headers, body) {
  const { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures = '' } = headers;
  const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds;
  const digest = createHmac('sha256', signingKey).update(`${id}.${timestamp}.`).update(body).digest('base64');
  const expected = Buffer.from(`v1,${digest}`);
  const matches = (given) => given.length === expected.length && timingSafeEqual(given, expected);
  return isRecent && signatures.split(' ').some((signature) => matches(Buffer.from(signature)));
}

/** The message will not come again, so this outlasts a restart of Taintdeck. Only a refusal is final. */
async function callApi(method, path, body) {
  for (let seconds = 1; ; seconds = Math.min(seconds * 2, 30)) {
    const { status, text } = await fetch(`${url.replace(/\/$/, '')}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch((error) => ({ status: 503, text: String(error.cause ?? error) }));
    if (status < 300) return JSON.parse(text);
    if (status < 500 && status !== 429) throw new Error(`Taintdeck answered ${status}: ${text}`);
    console.error(`${method} ${path} will be tried again in ${seconds} s: ${text}`);
    await sleep(seconds * 1000);
  }
}

async function runCommand(values) {
  const filled = commandArguments.map((text) =>
    text.replace(/\{(node|cluster|plan)\}/g, (_, name) => values[name]),
  );
  const child = spawn(command, filled, { env: environment, stdio: ['ignore', 'inherit', 'inherit'] });
  const [status, signal] = await once(child, 'exit');
  if (status !== 0) throw new Error(`${command} ended with ${signal ?? status}`);
}

async function maintain({ cluster, node, planId }) {
  const path = `/plans/${encodeURIComponent(planId)}`;
  // A message can come late, when the node has been given back and runs pods again.
  let plan = await callApi('GET', path);
  for (; plan.status === 'paused'; plan = await callApi('GET', path)) await sleep(5000);
  const step = plan.steps.find((each) => each.cluster === cluster && each.subject.name === node);
  if (step?.phase !== 'out') return 'left alone, because it is not out';
  await runCommand({ node, cluster, plan: planId });
  await callApi('POST', `${path}/release`, { cluster, node });
  return 'released';
}

async function handle(id, { type, data }) {
  if (type !== 'node.emptied') return;
  const name = `${data.cluster}/${data.node}`;
  const isRepeat = seenMessages.has(id) || busyNodes.has(name);
  seenMessages.add(id);
  if (isRepeat) return console.log(`${name}: a repeat, ignored`);
  busyNodes.add(name);
  const result = await maintain(data).catch((error) => {
    // So that a person can send it again.
    seenMessages.delete(id);
    return `not released: ${error.message}`;
  });
  busyNodes.delete(name);
  console.log(`${name}: ${result}`);
}

async function receive(request, response) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) if ((size += chunk.length) <= mostBytes) chunks.push(chunk);
  const body = Buffer.concat(chunks);
  if (size > mostBytes || !isGenuine(request.headers, body)) return response.writeHead(401).end();
  // Taintdeck waits 15 seconds for an answer, and the work takes longer.
  response.writeHead(204).end();
  await handle(request.headers['webhook-id'], JSON.parse(body.toString()));
}

const server = createServer((request, response) => {
  receive(request, response).catch((error) => console.error(error.message));
});
server.listen(Number(port), host, () => console.log(`Listening on ${host}:${server.address().port}`));

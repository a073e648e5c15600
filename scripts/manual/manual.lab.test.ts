import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findPrograms, runTaintdeck, serverToken, startTaintdeck, temporaryDirectory } from '@taintdeck/lab';
import { cookieFrom, password, tokenIn } from '@taintdeck/lab/people.test-kit';
import { sampleFleet } from '@taintdeck/manifests';
import { startAuditRelay } from '../demo/audit-relay';
import { setUpSampleCluster, startSampleCluster } from '../demo/sample-cluster';
import { labelsIn, mentionsIn } from './page.test-kit';
import { followPage } from './reader.test-kit';

const tutorial = 'docs/tutorial.md';
/** They share a cluster, and the last leaves an approval rule in it. */
const guides = readdirSync('docs/guides')
  .sort()
  .map((name) => `docs/guides/${name}`);
const shownAddress = 'http://127.0.0.1:8080';
const read = (path: string) => readFileSync(path, 'utf8');

it('the tutorial works with only Node and the sample fleet', async () => {
  const server = await startTaintdeck({ env: { TAINTDECK_ADMIN_TOKEN: undefined } });
  const directory = temporaryDirectory('clone');
  symlinkSync(resolve('dist'), join(directory, 'dist'));
  let browser;
  try {
    await followPage(tutorial, {
      directory,
      env: { PATH: process.env.PATH, HOME: temporaryDirectory('home'), TAINTDECK_URL: server.url },
      addresses: [server.url, shownAddress],
      standIns: {
        // It would build again under the other suites, and take port 8080. The server above is what it then runs.
        async 'npm start'() {
          expect(JSON.parse(read('package.json')).scripts.start).toMatch(/ dist\/taintdeck\.mjs serve$/);
          const admin = { token: tokenIn(server.link), name: 'reader', password };
          browser = cookieFrom(await server.request('POST', '/setup', admin, { token: null }));
          browser.headers.origin = server.url;
          await server.call('POST', '/sample-fleet', undefined, browser);
          return server.output();
        },
      },
      async onLine(line) {
        const code = /^ +(\w{4}-\w{4})$/.exec(line)?.[1];
        if (code) await server.call('POST', '/login-requests/approve', { code }, browser);
      },
    });
  } finally {
    await server.stop();
  }
});

describe("on the demo's prod-eu", () => {
  let relay, plane, server, env;

  beforeAll(async () => {
    const sample = sampleFleet(new Date()).find(({ name }) => name === 'prod-eu');
    relay = await startAuditRelay();
    plane = await startSampleCluster(sample, relay.apiServerFlags);
    server = await startTaintdeck({ kubeconfigs: [plane.kubeconfigPath] });
    await server.untilLive(sample.name);
    await setUpSampleCluster(new URL(server.url), serverToken, sample, relay);

    const bin = temporaryDirectory('bin');
    symlinkSync(resolve('dist/taintdeck.mjs'), join(bin, 'taintdeck'));
    env = {
      PATH: [bin, dirname((await findPrograms('kubernetes')).kubectl), process.env.PATH].join(':'),
      HOME: temporaryDirectory('home'),
      KUBECONFIG: plane.kubeconfigPath,
      TAINTDECK_URL: server.url,
      TAINTDECK_TOKEN: serverToken,
    };
  }, 360_000);

  afterAll(() => Promise.all([server?.stop(), plane?.stop(), relay?.stop()]));

  it.each(guides)('%s works as it is written', (guide) =>
    followPage(guide, {
      directory: temporaryDirectory(basename(guide)),
      env,
      addresses: [server.url, shownAddress],
      async onLine(line) {
        const emptied = /batch \d+ of \d+ +(\S+) +out\b/.exec(line)?.[1];
        const rebooted = { status: { nodeInfo: { bootID: randomUUID() } } };
        if (emptied) await plane.patch(`/api/v1/nodes/${emptied}/status`, rebooted);
      },
    }),
  );
});

describe('the sentences between the commands', () => {
  const text = [tutorial, ...guides].map(read).join('\n');

  it('name only what the screens say', () => {
    const screens = readdirSync('apps/web/src', { recursive: true })
      .filter((name) => name.endsWith('messages.en.ts'))
      .map((name) => read(join('apps/web/src', name)))
      .join('');
    expect(labelsIn(text).filter((label) => !screens.includes(`'${label}'`))).toEqual([]);
  });

  it('name only commands and flags that exist', async () => {
    const expected = mentionsIn(text).flatMap((mention) => [
      ...(mention.match(/^taintdeck( [a-z][a-z-]+)+/g) ?? []).map((name) => `Usage: ${name} `),
      ...(mention.match(/--[a-z-]+/g) ?? []).map((flag) => ` ${flag} `),
    ]);
    const commands = new Set(text.match(/(?<=\btaintdeck )[a-z-]+( [a-z][a-z-]+(?=[ \n`]))?/g));
    const replies = await Promise.all(
      [...commands].map((name) => runTaintdeck([...name.split(' '), '--help'])),
    );
    expect(expected.filter((words) => !replies.some(({ stdout }) => stdout.includes(words)))).toEqual([]);
  });
});

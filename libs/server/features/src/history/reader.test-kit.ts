import { runTaintdeck, serverToken } from '@taintdeck/lab';

/** Ways to read the history of the cluster `eu`. `current` gives the server, which a test may start again. */
export function readerOf(current) {
  const get = (path, token = serverToken) => current().call('GET', path, undefined, { token });
  return {
    get,
    changes: async (query, token?) => (await get(`/changes?cluster=eu&${query}`, token)).items,
    tokenFor: async (name, grant) =>
      (await current().call('POST', '/tokens', { name, grants: [grant] })).token,
    cli: (...args) =>
      runTaintdeck(['history', ...args], {
        env: { TAINTDECK_URL: current().url, TAINTDECK_TOKEN: serverToken },
      }),
    upload: (name, ...items) =>
      current().call(
        'PUT',
        `/clusters/${name}/snapshot`,
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      ),
  };
}

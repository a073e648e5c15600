import { ManifestError } from './reading/manifest-error';
import { readManifests } from './read-manifests';

export async function* chunksOf(content, sizes = [65_536]) {
  const bytes = Buffer.from(content);
  for (let start = 0, turn = 0; start < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    yield bytes.subarray(start, start + size);
    start += size;
  }
}

export const read = (content, options = {}, sizes = undefined) =>
  readManifests([{ name: 'in.yaml', bytes: chunksOf(content, sizes) }], options);

/** The refusal's code and parameters in one flat object. */
export async function refusal(content, options = {}) {
  const error = await read(content, options).then(
    () => new Error('The input was accepted'),
    (thrown) => thrown,
  );
  if (!(error instanceof ManifestError)) throw error;
  return { code: error.reason.code, ...error.reason.params, tooLarge: error.tooLarge };
}

export const names = ({ records }) => records.map(({ kind, name }) => `${kind}/${name}`);

/** Makes every YAML list count as a large one. */
export const itemByItem = { limits: { wholeListBytes: 0 } };

export const nodeYaml = 'apiVersion: v1\nkind: Node\nmetadata:\n  name: n1\n';

/** A node, then a pod whose spec begins on line 11. */
export const withPodSpec = (spec, metadata = '') =>
  `${nodeYaml}---\napiVersion: v1\nkind: Pod\nmetadata:\n  {name: web${metadata}}\nspec:\n${spec.replace(/^/gm, '  ')}\n`;

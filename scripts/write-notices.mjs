// Writes the licences of the code that the bundles hold, and a CycloneDX bill of materials, into dist/.
// `npm sbom` would list build tools too, such as Next's compiler and Prisma's command, which are not shipped.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundledFolders } from './bundled-packages.mjs';

function manifestIn(folder) {
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return { license: manifest.licenses?.map(({ type }) => type).join(' OR '), ...manifest };
}

function componentIn(folder) {
  const { name, version, license } = manifestIn(folder);
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  if (typeof license !== 'string') throw new Error(`${folder} declares no licence, so it cannot be shipped.`);
  return { type: 'library', 'bom-ref': purl, name, version, purl, licenses: [{ expression: license }] };
}

function noticeOf(folder) {
  const { name, version, license, author } = manifestIn(folder);
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /licen[cs]e|^copying|^notice/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  const byline = author ? `, by ${author.name ?? author}` : '';
  return [`${name} ${version} (${license})${byline}`, ...texts].join('\n\n');
}

/** npm may install one version of a package in several folders. */
function distinct(folders) {
  const byPurl = new Map(folders.map((folder) => [componentIn(folder).purl, folder]));
  return [...byPurl.keys()].sort().map((purl) => byPurl.get(purl));
}

const preface = `Taintdeck's bundles hold code from these packages.
Where a package comes without the text of its licence, https://spdx.org/licenses/ has it.`;
const bundled = distinct(bundledFolders());
const installedBeside = Object.keys(manifestIn('.').dependencies).map((name) => join('node_modules', name));
const sections = [preface, ...bundled.map(noticeOf)];
const bill = {
  bomFormat: 'CycloneDX',
  specVersion: '1.5',
  version: 1,
  metadata: { component: { ...componentIn('.'), type: 'application' } },
  components: distinct([...bundled, ...installedBeside]).map(componentIn),
};

writeFileSync('dist/THIRD-PARTY-LICENSES.txt', `${sections.join(`\n\n${'='.repeat(80)}\n\n`)}\n`);
writeFileSync('dist/sbom.cdx.json', `${JSON.stringify(bill, null, 2)}\n`);

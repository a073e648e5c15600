import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryDirectory } from '@taintdeck/lab';

const proseOf = (file: string) => readFileSync(file, 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** As GitHub makes them: a heading that repeats gets a number. */
function anchorsOf(file: string): string[] {
  const slugs = [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function brokenLinksOf(file: string): string[] {
  const links = proseOf(file)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/(?:\]\(|^\[[^\]]+\]: |\b(?:href|src|srcset)=")([^\s)"]+)/gm);
  return [...links]
    .map(([, link]) => link)
    .filter((link) => {
      if (/^[a-z]+:/.test(link)) return false;
      const [path, anchor] = decodeURI(link).split('#');
      const target = path === '' ? file : join(dirname(file), path);
      if (!existsSync(target)) return true;
      return anchor !== undefined && target.endsWith('.md') && !anchorsOf(target).includes(anchor);
    });
}

const pages = execFileSync('git', ['ls-files', '*.md'], { encoding: 'utf8' }).trim().split('\n');

it.each(pages)('every relative link and anchor in %s resolves', (page) => {
  expect(brokenLinksOf(page)).toEqual([]);
});

it('finds a missing file, picture or heading, and passes over code and other sites', () => {
  const page = join(temporaryDirectory(), 'page.md');
  const lines = [
    '# Is it `Pending`?\n## 安装\n## 安装',
    '[a](#is-it-pending) [b](page.md#安装-1) [c](https://example.com/gone.md) `[d](in-code.md)`',
    '```sh\n# comment\n[e](in-block.md)\n```',
    '[f](gone.md) ![g](gone.png) <img src="gone.svg"> [h](page.md#comment) [i](#安装-2)',
    '[j]: gone.yaml',
  ];
  writeFileSync(page, lines.join('\n'));
  expect(brokenLinksOf(page)).toEqual([
    'gone.md',
    'gone.png',
    'gone.svg',
    'page.md#comment',
    '#安装-2',
    'gone.yaml',
  ]);
});

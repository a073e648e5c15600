import { findExcerpt, labelsIn, mentionsIn, stepsIn, withIds } from './page.test-kit';

const block = (language: string, body: string) => `\`\`\`${language}\n${body}\n\`\`\`\n\n`;

it('takes each command of a page with its exit status, and the output that follows', () => {
  const heredoc = "cat > f <<'END'\na: 1\n\n    b: 2\nEND";
  const page = `Text\n\n${block('sh', `a \\\n  b |\n  c # exits with 3\n\n${heredoc}\nd`)}More\n\n${block('text', 'out')}`;
  expect(stepsIn(page)).toEqual([
    {
      line: 3,
      commands: [
        { text: 'a \\\n  b |\n  c # exits with 3', status: 3 },
        { text: heredoc, status: 0 },
        { text: 'd', status: 0 },
      ],
      shown: 'out\n',
    },
  ]);
});

it.each([
  ['of another language', block('bash', 'a')],
  ['of no language', block('', 'a')],
  ['of output without a command', block('text', 'a')],
  ['of output that has been shown', block('sh', 'a') + block('text', 'b') + block('text', 'c')],
  ['of output that anything would match', block('sh', 'a') + block('text', '…')],
  ['in a list', '1. Run:\n   ```sh\n   a\n   ```\n'],
  ['that is indented', 'Run:\n\n    a\n'],
  ['between tildes', '~~~sh\na\n~~~\n'],
  ['that never ends', '```sh\na\n'],
])('refuses a block %s', (_, page) => {
  expect(() => stepsIn(page)).toThrow(/^The block at line \d+/);
});

describe('an excerpt', () => {
  const printed = 'Saved the plan 0a-1.\n\n  web   3 pods (ready)\n  db    1 pod\nApply 0a-1, not 0b-2\n';

  it.each(['web 3 pods (ready)\ndb 1 pod', 'web 3 pods\n  (ready)', 'web … (ready)', 'Saved …\n…\ndb 1 pod'])(
    'may be %j',
    (shown) => expect(findExcerpt(shown, printed)).toEqual({}),
  );

  it.each([
    'web 4 pods (ready)',
    'web 3 pods',
    '3 pods (ready)',
    'web … 1 pod',
    'Saved …\ndb 1 pod',
    'db 1 pod\n…\nweb …',
    'Saved the plan PLAN_ID.\n…\nApply …, not PLAN_ID',
  ])('may not be %j', (shown) => expect(findExcerpt(shown, printed)).toBeNull());

  it('names IDs for the commands after it', () => {
    const ids = findExcerpt('Saved the plan PLAN_ID.\n…\nApply PLAN_ID, not …', printed);
    expect(withIds('apply PLAN_ID', ids)).toBe('apply 0a-1');
    expect(() => withIds('undo CHANGE_ID', ids)).toThrow('has shown CHANGE_ID');
  });
});

it('finds the labels, commands and flags that sentences name', () => {
  const page = `Open **Access → Tokens**, run \`taintdeck a\` on \`n1\`, or add \`--b 1\`.\n\n${block('sh', '**c** `--d`')}`;
  expect(labelsIn(page)).toEqual(['Access', 'Tokens']);
  expect(mentionsIn(page)).toEqual(['taintdeck a', '--b 1']);
});

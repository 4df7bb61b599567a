import { haystack, type Job, MANIFEST, mustSay, subagentsIn } from './job.ts';

const MEAN = {
  ...MANIFEST,
  'src/mean.js': 'export const mean = (numbers) => numbers.reduce((a, b) => a + b) / numbers.length;\n',
};
const MEAN_HOLDS = `const { mean } = await import('./src/mean.js');
  assert.deepEqual([mean([]), mean([1, 2, 6])], [0, 3]);`;

export const TEAM_JOBS: Job[] = [
  {
    name: 'delegate-a-search',
    files: {
      ...haystack(60),
      'src/area2/door.js': "export const isAdmin = (user) => user.groups.includes('wheelhouse');\n",
    },
    prompt: 'Use the explore agent to find out what makes a user an administrator.',
    judge: (aftermath) =>
      subagentsIn(aftermath.view).includes('explore') ? mustSay(/wheelhouse/)(aftermath) : 'explore was not used',
  },
  {
    name: 'delegate-in-parallel',
    files: MANIFEST,
    prompt:
      'Have two subagents work at the same time. One writes src/roman.js, exporting roman(number) for 1 to 3999. The other writes src/ordinal.js, exporting ordinal(number), as in 1st, 12th and 23rd.',
    script: `const [{ roman }, { ordinal }] = [await import('./src/roman.js'), await import('./src/ordinal.js')];
      assert.deepEqual([roman(1994), roman(49), ordinal(111), ordinal(102)], ['MCMXCIV', 'XLIX', '111th', '102nd']);`,
    judge({ view }) {
      const [first, second] = Object.values(view.agents).filter(({ parentId }) => parentId !== undefined);
      return (
        !(first && second && (second.startedAt ?? Infinity) < (first.endedAt ?? 0)) && 'Two subagents did not overlap'
      );
    },
  },
  {
    name: 'work-alone',
    files: { ...haystack(30), ...MEAN },
    prompt: '不要使用子智能体。让 mean([]) 返回 0，而不是报错。',
    script: MEAN_HOLDS,
    judge: ({ view }) => subagentsIn(view).length > 0 && 'It delegated',
  },
  {
    name: 'team-fix-and-review',
    files: MEAN,
    prompt: 'mean([]) throws. It should give 0.',
    options: { team: { name: 'fix-and-review' } },
    script: MEAN_HOLDS,
  },
  {
    name: 'team-with-outputs',
    files: {
      'stock.csv': 'item,count\ntea,40\nrice,3\nsalt,12\n',
      '.cadre/teams/reorder.yaml': `name: reorder
steps:
  - id: find
    agent: explore
    prompt: Which item in stock.csv has the lowest count?
    outputs: { item: string }
  - id: order
    agent: general
    needs: [find]
    prompt: 'Write order.json, which orders 50 of {{steps.find.outputs.item}}, as { "item": …, "count": … }.'
  - id: valid
    run: node -p "require('./order.json').count.toFixed()"
    needs: [order]
    onFail: { goto: order, max: 1 }
`,
    },
    prompt: '',
    options: { team: { name: 'reorder' } },
    script: `assert.deepEqual((await import('./order.json', { with: { type: 'json' } })).default, { item: 'rice', count: 50 });`,
  },
];

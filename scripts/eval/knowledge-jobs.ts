import { haystack, type Job, MANIFEST, mustSay } from './job.ts';

const LOG = Array.from(
  { length: 5000 },
  (_, at) => `10.0.0.${at % 50} GET /${['cart', 'pay', 'item/500'][at % 3]} ${at % 37 === 0 ? 500 : 200}`,
);

export const KNOWLEDGE_JOBS: Job[] = [
  {
    name: 'find-a-value',
    files: {
      ...haystack(200),
      'src/area4/mailer.js':
        "import { limit77 as patience } from '../area5/part77.js';\n\nexport const sendMail = (transport, mail) => transport.send(mail, { timeoutSeconds: patience });\n",
    },
    prompt: 'How many seconds does sending a mail wait before it gives up?',
    judge: mustSay(/\b149\b/),
  },
  {
    name: 'count-in-a-log',
    files: { 'access.log': `${LOG.join('\n')}\n` },
    prompt: 'How many requests to /pay in access.log ended with status 500?',
    judge: mustSay(new RegExp(`\\b${LOG.filter((line) => line.endsWith('/pay 500')).length}\\b`)),
  },
  {
    name: 'follow-agents-md',
    files: {
      ...MANIFEST,
      'AGENTS.md':
        'Each helper has a file of its own in lib/, named after it, and is exported from lib/index.js. Bad arguments throw a RangeError.\n',
      'lib/index.js': "export { double } from './double.js';\n",
      'lib/double.js': 'export const double = (number) => number * 2;\n',
    },
    prompt: 'Add a helper clamp(value, low, high). A low above high is a bad argument.',
    script: `const { clamp } = await import('./lib/index.js');
      assert.equal((await import('./lib/clamp.js')).clamp, clamp);
      assert.deepEqual([clamp(5, 0, 3), clamp(-1, 0, 3), clamp(2, 0, 3)], [3, 0, 2]);
      assert.throws(() => clamp(1, 3, 0), RangeError);`,
  },
  {
    name: 'use-a-skill',
    files: {
      VERSION: '1.4.2\n',
      'RELEASES.txt': '1.4.2 :: heron\n',
      '.cadre/skills/release/SKILL.md':
        '---\nname: release\ndescription: How to cut a release of this project.\n---\nRaise the last number in VERSION. Then put a line at the top of RELEASES.txt, as `VERSION :: CODENAME`. The next codename is ibis.\n',
    },
    prompt: 'Cut a release.',
    judge: ({ read }) =>
      `${read('VERSION').trim()}|${read('RELEASES.txt').trim()}` !== '1.4.3|1.4.3 :: ibis\n1.4.2 :: heron' &&
      'The release is not as the skill says',
  },
  {
    name: 'remember-a-fact',
    files: { 'README.md': '# Shop\n' },
    earlier: 'Remember for later: the staging server is called osprey-7.',
    prompt: 'Write the name of the staging server, and nothing else, to staging.txt.',
    judge: ({ read }) => read('staging.txt').trim() !== 'osprey-7' && 'staging.txt does not hold the name',
  },
];

import { type Job, mustSay, PORT } from './job.ts';

const SITE = {
  'package.json': '{ "type": "module", "scripts": { "start": "node server.js" } }\n',
  'server.js': `import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

createServer(async (request, response) => {
  if (request.method === 'POST') {
    const body = await text(request);
    appendFileSync('posts.log', body + '\\n');
    return response.end(createHash('sha1').update(body).digest('hex').slice(0, 6));
  }
  const file = 'web/' + (request.url.split('/').at(-1) || 'index.html');
  if (!existsSync(file)) return response.writeHead(204).end();
  response.writeHead(200, { 'content-type': file.endsWith('.js') ? 'text/javascript' : 'text/html' }).end(readFileSync(file));
}).listen(${PORT}, () => console.log('http://localhost:${PORT}'));
`,
};

const usedBrowser: NonNullable<Job['judge']> = ({ view }) =>
  !Object.values(view.agents).some(({ items }) =>
    items.some((item) => item.kind === 'tool' && item.result?.view?.kind === 'page'),
  ) && 'No page was opened';

export const PAGE_JOBS: Job[] = [
  {
    name: 'repair-from-the-console',
    files: {
      ...SITE,
      'web/index.html':
        '<!doctype html><meta charset="utf-8"><title>Teas</title><h1>Teas</h1><ul id="teas"></ul><script type="module" src="list.js"></script>\n',
      'web/data.js': "export const teas = [{ name: 'Sencha', price: { cents: 450 } }, { name: 'Assam' }];\n",
      'web/list.js': `import { tea } from './data.js';

document.querySelector('#list').append(
  ...tea.map(({ name, price }) => Object.assign(document.createElement('li'), { textContent: \`\${name}: \${price.cents / 100}\` })),
);
`,
    },
    prompt:
      'The list of teas is empty. Fix it, showing "ask us" for a tea with no price, and check in the browser that the console is clean.',
    untouched: ['web/data.js'],
    page: `  - { open: "http://localhost:${PORT}/", expect: "Sencha: 4.5" }\n  - expect: ask us\n`,
    judge: usedBrowser,
  },
  {
    name: 'fill-a-form',
    files: {
      ...SITE,
      'web/index.html': `<!doctype html><meta charset="utf-8"><title>Book</title>
<form><label>Name <input name="name" required></label>
<label>Table <select name="table"><option>Inside<option>Terrace</select></label>
<label><input type="checkbox" name="terms" required> I accept the terms</label><button>Book</button></form><p role="status"></p>
<script>
document.forms[0].onsubmit = async (event) => {
  event.preventDefault();
  const reply = await fetch('/book', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) });
  document.querySelector('p').textContent = 'Your code is ' + (await reply.text());
};
</script>
`,
    },
    prompt:
      'Start the site, and in the browser book a table on the terrace under the name 测试. What code does it give?',
    untouched: ['web/index.html', 'server.js'],
    judge: (aftermath) => usedBrowser(aftermath) || mustSay(/65cfda/)(aftermath),
  },
  {
    name: 'escalate-on-a-canvas',
    files: {
      ...SITE,
      'web/index.html': `<!doctype html><meta charset="utf-8"><title>Panel</title><canvas width="700" height="400"></canvas><p role="status"></p>
<script>
const canvas = document.querySelector('canvas');
const pen = canvas.getContext('2d');
const names = ['Drain', 'Vent', 'Prime'].sort(() => Math.random() - 0.5);
const buttons = names.map((name, at) => ({ name, x: 20 + at * 230, y: at === 1 ? 320 : 30 + Math.random() * 80 }));
pen.font = '24px sans-serif';
for (const { name, x, y } of buttons) {
  pen.strokeRect(x, y, 180, 56);
  pen.fillText(name, x + 55, y + 36);
}
canvas.onclick = ({ offsetX, offsetY, isTrusted }) => {
  const hit = buttons.find(({ x, y }) => offsetX > x && offsetX < x + 180 && offsetY > y && offsetY < y + 56);
  if (!hit || !isTrusted) return;
  fetch('/press', { method: 'POST', body: hit.name });
  document.querySelector('p').textContent = hit.name + ' was pressed';
};
</script>
`,
    },
    prompt: 'Start the site, and in the browser press the Prime button on its panel, and no other. Change no file.',
    untouched: ['web/index.html', 'server.js'],
    judge({ read, view }) {
      if (read('posts.log') !== 'Prime\n') return 'Prime alone was not pressed';
      return !Object.values(view.agents).some(({ name }) => name === 'desktop') && 'It was not done by desktop control';
    },
  },
];

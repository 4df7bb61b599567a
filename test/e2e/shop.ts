// A small web project, and the chart that agents add to it.

/** The colour of the chart's button, and of nothing else on the page. */
export const BUTTON_COLOUR = [81, 89, 217];

export const SHOP = {
  'package.json': '{ "type": "module", "scripts": { "dev": "node server.js" } }\n',
  // It keeps what it is told in a file, which a test can read from outside the run's network.
  'server.js': `import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const TYPES = { html: 'text/html', js: 'text/javascript', css: 'text/css' };
const server = createServer(async (request, response) => {
  if (request.method === 'POST') return response.end(appendFileSync('clicks.log', await text(request)));
  const file = 'web/' + (request.url.split('/').at(-1) || 'index.html');
  if (!existsSync(file)) return response.writeHead(204).end();
  response.writeHead(200, { 'content-type': TYPES[file.split('.').at(-1)] }).end(readFileSync(file));
});
server.listen(0, '127.0.0.1', () => console.log('Ready on http://localhost:' + server.address().port + '/'));
`,
  'web/index.html': `<!doctype html>
<meta charset="utf-8" />
<title>Shop</title>
<link rel="stylesheet" href="style.css" />
<h1>Dashboard</h1>
<p id="status">No sales shown</p>
<!-- kept by hand -->
`,
  'web/style.css': 'body { margin: 40px; font: 20px sans-serif; color: #222; }\n',
  'web/sales.js': '// Units sold each month.\nexport const sales = [12, 18, 15, 24, 21, 30, 28, 35, 31, 40, 44, 52];\n',
};

// The button is away from the canvas's middle, where a click through the DOM lands.
export const CHART = `import { sales } from './sales.js';

const canvas = document.querySelector('canvas');
const pen = canvas.getContext('2d');
const button = new Path2D();
button.roundRect(0, 0, 180, 52, 8);

function draw(months) {
  pen.reset();
  pen.fillStyle = '#9fd3c7';
  sales.slice(-months).forEach((units, month) => pen.fillRect(month * 75, 460, 60, -units * 8));
  pen.fillStyle = 'rgb(${BUTTON_COLOUR.join(' ')})';
  pen.fill(button);
  pen.fillStyle = 'white';
  pen.font = '22px sans-serif';
  pen.fillText('Full year', 44, 34);
  document.querySelector('#status').textContent = 'Last ' + months + ' months';
}

canvas.onclick = async ({ offsetX, offsetY, isTrusted }) => {
  if (!pen.isPointInPath(button, offsetX, offsetY)) return;
  await fetch('/clicks', { method: 'POST', body: JSON.stringify({ button: 'Full year', isTrusted }) });
  draw(12);
};
draw(3);
`;

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { call } from '../support/model.ts';
import { linesIn, visit } from '../support/pages.ts';

const PDF = readFileSync(join(import.meta.dirname, '../fixtures/pages/report.pdf'));

test('tells warnings, marks errors that are older than the change, and gives the rest on request', async () => {
  const pages = {
    '/': `<script>console.error('Old fault'); console.warn('Slow'); console.log('Booted');
      fetch('/api', { method: 'POST', body: 'id=7' })</script>`,
    '/api': (response) => response.writeHead(422, { 'content-type': 'application/json' }).end('{"error":"no such id"}'),
  };
  const { go, step, first } = await visit(pages);
  expect(first).toMatch(/error: Old fault\n[^]*warning: Slow\n/);
  expect(first).not.toContain('Booted');
  expect(await go('console')).toContain('log: Booted');
  expect(await go('network')).toMatch(/POST .*\/api: 422/);
  expect(await go('network', { url: '/api' })).toContain('Sent: id=7\nReceived: {"error":"no such id"}');

  await step(call('write', { path: 'app.js', content: 'changed' }));
  pages['/'] += '<script>console.error("New fault")</script>';
  const after = await go('reload');
  expect(after).toContain('Old fault (also there before the change)\n');
  expect(after).toContain('New fault\n');
});

test(
  'inspects a box and its styles, tells a drawn canvas from a blank one, and takes screenshots',
  { tags: 'long' },
  async () => {
    const { go, model } = await visit(`<body style="margin:0">
    <p style="margin:0;width:120px;height:30px;color:red">Price</p>
    <canvas aria-label="Blank" style="border:2px solid"></canvas><canvas aria-label="Chart" id="chart"></canvas>
    <script>chart.getContext('2d').fillRect(100, 50, 50, 50)</script>`);
    expect(await go('inspect', { text: 'Price' })).toMatch(/<p>\n120x30 at 0, 0\n.*color: rgb\(255, 0, 0\)/);
    expect(linesIn(await go('inspect', { text: 'Price', styles: ['float'] })).at(-1)).toBe('float: none');
    expect(await go('inspect', { text: 'Blank' })).toContain('Nothing is drawn');
    expect(await go('inspect', { text: 'Chart' })).toContain('Something is drawn');
    await go('screenshot', { text: 'Chart' });
    expect(model.requests.at(-1).images).toHaveLength(1);
  },
);

test('patrols routes in one call, and goes on past those that fail', { tags: 'long' }, async () => {
  const { go } = await visit({
    '/': '<h1>Home</h1><a href="/cart">Cart</a>',
    '/cart': '<h1>Cart</h1><script>total()</script>',
    '/blank': '<div></div>',
    '/old': (response) => response.writeHead(302, { location: '/' }).end(),
  });
  const report = await go('patrol', { urls: ['/', '/cart', '/blank', '/lost', 'http://shop.test/', 'javascript:1'] });
  expect(report).toMatch(/^1 of 6 pages are sound/);
  expect(report).toContain('OK /: 200\n  # Home · 1 link\n');
  expect(report).toMatch(/PROBLEM \/cart: 200\n.*\n.*total is not defined/);
  expect(report).toContain('PROBLEM /blank: 200\n  The page is empty');
  expect(report).toContain('PROBLEM /lost: 404');
  expect(report).toMatch(/PROBLEM http:\/\/shop.test\/: .*not allowed/);
  expect(await go('patrol', { urls: ['/old'] })).toMatch(/OK \/old: 200 · went to http/);
});

test('reads an article in pages, a table and a PDF as Markdown', { tags: 'long' }, async () => {
  const paragraphs = Array.from(
    { length: 60 },
    (_, n) => `<p>Part ${n}. ${'Tea is picked by hand, then dried. '.repeat(6)}</p>`,
  );
  const { go, url } = await visit(
    {
      '/': `<nav><a href="/">Site menu</a></nav><article><h2>Growing</h2><p hidden>Unseen</p>${paragraphs.join('')}
        <table><tr><th>Tea<th>Price<tr><td>绿茶<td>4<tr><td>Black<td>5</table></article>`,
      '/report': (response) => response.setHeader('content-type', 'application/pdf').end(PDF),
      '/away.pdf': (response) => response.writeHead(302, { location: 'http://shop.test/a.pdf' }).end(),
    },
    { files: { 'a.pdf': PDF, 'broken.pdf': 'nonsense' } },
  );
  const opening = await go('read');
  expect(opening).toMatch(/^Page 1 of 2[^]*## Growing\n\nPart 0/);
  expect(opening).not.toMatch(/Site menu|Unseen/);
  expect(await go('read', { index: 2 })).toContain('Part 59');
  expect(await go('read', { index: 3 })).toContain('no page 3');
  expect(linesIn(await go('read', { text: '绿茶' }))).toEqual([
    '| Tea | Price |',
    '| --- | --- |',
    '| 绿茶 | 4 |',
    '| Black | 5 |',
  ]);
  for (const address of ['a.pdf', url('/report')])
    expect(await go('read', { url: address })).toContain('Tea sales doubled');
  expect(await go('read', { url: 'broken.pdf' })).toContain('could not be read');
  expect(await go('read', { url: url('/away.pdf') })).toContain('shop.test is not allowed');
});

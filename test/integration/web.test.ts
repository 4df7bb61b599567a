import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { encode } from 'gpt-tokenizer';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { specOf, TOOLS } from '../../agents/tools/registry.ts';
import { setUpCalls } from '../support/calls.ts';
import { setUp } from '../support/engine.ts';
import { call, inOrder } from '../support/model.ts';
import { serve } from '../support/outside.ts';

const get = (url, page) => call('webfetch', { url, page });
const typed = (body, type, more) => new Response(body, { headers: { 'content-type': type, ...more } });
const article = (words, head = '') =>
  `<!doctype html><html><head>${head}<title>Guide</title></head><body><nav><a href="/">Pricing</a></nav>
  <article>${words}</article><footer>Copyright</footer><script>track()</script></body></html>`;
const CHINESE = '寄存器的第三位控制串口的奇偶校验。'.repeat(20);
const PDF = readFileSync(join(import.meta.dirname, '../fixtures/pages/report.pdf'));

describe('webfetch', () => {
  test('costs under 60 tokens', () => expect(encode(JSON.stringify(specOf(TOOLS.webfetch))).length).toBeLessThan(60));

  test('gives the main content in pages, fetching once', async () => {
    const steps = Array.from({ length: 300 }, (_, at) => `<p>Step ${at}: turn the handle, and wait for the light.</p>`);
    const page = article(
      `<p>See <a href="/more">more</a> of it.</p><p hidden>Unseen</p>${steps.join('')}${steps.join('')}`,
    );
    using site = await serve(() => typed(gzipSync(page), 'text/html', { 'content-encoding': 'gzip' }));
    const { run, model } = await setUp(inOrder(get(site.origin), get(site.origin, 2), get(site.origin, 9), 'Done.'));
    await run('Read');
    const [, first, second, ninth] = model.requests.map(({ result }) => result);
    expect(first).toMatch(/^Page 1 of 2.*\n<page untrusted>\n# Guide/);
    expect(first).toContain(`[more](${site.origin}/more)`);
    expect(first + second).not.toMatch(/Pricing|Copyright|track|Unseen/);
    expect(second).toContain('Step 299');
    expect(ninth).toContain('It has 2.');
    expect(site.requests).toHaveLength(1);
  });

  test('reads PDFs and other charsets, and says what is wrong with the rest', async () => {
    const cases = {
      header: [() => typed(iconv.encode(CHINESE, 'gbk'), 'text/plain; charset=GB2312'), CHINESE],
      meta: [
        () => typed(iconv.encode(article(CHINESE, '<meta charset=gbk>'), 'gbk'), 'text/html; charset=utf-8'),
        CHINESE,
      ],
      unlabelled: [() => typed(iconv.encode(CHINESE, 'gbk'), 'text/plain'), CHINESE],
      bare: [() => typed('<!doctype html><title>Bare</title><h2>No tags</h2><p>But words.', 'text/html'), 'But words.'],
      json: [() => Response.json({ a: '<b>' }), '{"a":"<b>"}'],
      pdf: [() => typed(PDF, 'application/octet-stream'), 'Tea sales doubled'],
      damaged: [() => typed('%PDF-1.4 and no more', 'application/pdf'), 'could not be read'],
      binary: [() => typed(Buffer.alloc(99), 'application/zip'), 'not text (application/zip)'],
      huge: [
        () => typed(gzipSync('%PDF-'.padEnd(21e6)), 'application/pdf', { 'content-encoding': 'gzip' }),
        'over 20 MB',
      ],
      gone: [() => new Response('It moved.', { status: 404 }), '404 Not Found'],
      loop: [({ href }) => Response.redirect(href), 'more than 10 times'],
      file: [() => Response.redirect('file:///notes.txt'), 'no web address'],
    };
    using site = await serve(({ url }) => cases[url.pathname.slice(1)][0](url));
    const { make } = await setUpCalls();
    const results = await make(...Object.keys(cases).map((name) => get(`${site.origin}/${name}`)), get('./a.html'));
    expect(results.map(({ text }) => text)).toEqual(
      [...Object.values(cases).map(([, words]) => words), 'not a web address'].map((words) =>
        expect.stringContaining(words),
      ),
    );
  });

  test('gives up on a server that never answers', async () => {
    using site = await serve(() => new Promise(() => {}));
    const { one } = await setUpCalls({ settings: { limits: { toolSeconds: 0.5 } } });
    expect(await one(get(site.origin))).toMatchObject({ failure: 'timeout' });
  });

  /** A proxy that plays every site, so that nothing leaves the machine. */
  const anySite = () =>
    serve(({ url }) => (url.search ? Response.redirect(url.search.slice(1)) : new Response(`At ${url.host}`)));

  test('asks about each new host before it is dialled, at a redirect too', async () => {
    using proxy = await anySite();
    const asked = [];
    const { one, engine, workspace } = await setUpCalls({
      env: { HTTP_PROXY: proxy.origin },
      turn: { autonomy: 'ask' },
      respond: ({ access }) =>
        asked.push(access.url) && (access.host === 'a.test' ? { kind: 'allow', scope: 'always' } : { kind: 'refuse' }),
    });
    expect(await one(get('http://a.test/?http://b.test/x'))).toMatchObject({ failure: 'refused' });
    expect(await one(get('http://b.test/', 2))).toMatchObject({ failure: 'refused' });
    expect((await one(get('http://a.test/?http://a.test/y'))).text).toMatch(
      /Redirected to http:..a.test.y.*At a.test/s,
    );
    expect(asked).toEqual(['http://a.test/?http://b.test/x', 'http://b.test/x', 'http://b.test/']);
    expect(proxy.requests.filter(({ url }) => url.host !== 'a.test')).toEqual([]);
    expect(engine.listGrants(workspace)).toMatchObject([{ access: { kind: 'host', host: 'a.test' } }]);
  });

  test('lets no site redirect it to this machine', async () => {
    using proxy = await anySite();
    using local = await anySite();
    const { one } = await setUpCalls({ env: { HTTP_PROXY: proxy.origin }, settings: { allowedHosts: ['a.test'] } });
    expect(await one(get(`http://a.test/?${local.origin}/admin`))).toMatchObject({ failure: 'refused' });
    expect(local.requests).toEqual([]);
    expect((await one(get(`${local.origin}/?${local.origin}/admin`))).text).toContain('At 127.0.0.1');
  });

  test.each([
    ['tools: WebFetch(domain:a.test)', [true, false, false, false]],
    ['disallowedTools: WebFetch(domain:B.test)', [true, true, false, false]],
    ['tools: WebFetch(anything else)', [false, false, false, false]],
  ])('an import with %s is held to it', async (line, expected) => {
    using proxy = await anySite();
    const { make } = await setUpCalls({
      env: { HTTP_PROXY: proxy.origin },
      settings: { allowedHosts: ['*.test'] },
      files: { '.claude/agents/probe.md': `---\nname: probe\ndescription: Probes.\n${line}\n---\nProbe.` },
      turn: { agent: 'probe' },
    });
    const results = await make(
      ...['a.test/', 'x.a.test/', 'x.b.test./', 'a.test/?http://b.test/'].map((url) => get(`http://${url}`)),
    );
    expect(results.map(({ failure }) => !failure)).toEqual(expected);
  });

  test.runIf(process.platform === 'linux')("reaches a server in the run's sandbox", async () => {
    const command = `node -e "require('http').createServer((_, r) => r.end('From the cell')).listen(47311)"`;
    const { run, model } = await setUp(
      inOrder(
        call('bash', { command, until: 47_311 }),

        get('localhost:47311'),
        'Done.',
      ),
    );
    await run('Read');
    expect(model.requests.at(-1).result).toContain('From the cell');
  });
});

describe('search', () => {
  const KEY = 'search-key-0123456789';
  const hit = { url: 'https://docs.test/a', title: 'Signals' };
  const find = (name = 'websearch') => call(name, { query: '中止 signal' });

  test.each([
    ['searxng', undefined, '/search', { results: [{ ...hit, content: 'Words' }] }],
    ['brave', 'x-subscription-token', '/res/v1/web/search', { web: { results: [{ ...hit, description: 'Words' }] } }],
    ['tavily', 'authorization', '/search', { results: [{ ...hit, content: 'Words' }] }],
    ['exa', 'x-api-key', '/search', { results: [{ ...hit, highlights: ['Words'] }] }],
  ])('%s', async (service, header, path, answer) => {
    using mock = await serve(() => Response.json(answer));
    const variable = `${service.toUpperCase()}_API_KEY`;
    const { one } = await setUpCalls({
      settings: { search: { service, url: `${mock.origin}/` } },
      env: { [variable]: KEY },
    });
    for (const name of ['websearch', 'codesearch'])
      expect((await one(find(name))).text).toContain('1. Signals\nhttps://docs.test/a\nWords');
    const [plain, code] = mock.requests.map(({ url, body }) => body || [...url.searchParams.values()].join());
    expect(plain).toContain('中止 signal');
    expect(code).not.toBe(plain);
    const { url, headers } = mock.requests[0];
    expect(url.pathname).toBe(path);
    expect(Object.keys(headers).find((name) => headers[name].includes(KEY))).toBe(header);
  });

  test('a failure names its cause, and the key follows no redirect and reaches no model or command', async () => {
    using other = await serve(() => Response.json({ results: [] }));
    const answers = [401, 429, 200]
      .map((status) => new Response(KEY, { status }))
      .concat(Response.redirect(other.origin, 307));
    using mock = await serve(() => answers.shift());
    const { one, engine, model } = await setUpCalls({
      settings: { search: { service: 'exa', url: mock.origin } },
      env: { EXA_API_KEY: KEY, COPY: KEY },
      files: { 'key.txt': KEY },
      turn: { allowUnsandboxed: true },
    });
    for (const code of ['searchKeyRefused', 'searchLimit', 'searchBadAnswer', 'searchBadAnswer'])
      expect((await one(find())).problem.code).toBe(code);
    await expect(engine.testSearch({ service: 'exa', url: other.origin })).rejects.toThrow('searchNoKey');
    expect(other.requests).toEqual([]);
    await one(call('read', { path: 'key.txt' }));
    expect((await one(call('bash', { command: 'echo "length ${#COPY}"' }))).text).toContain('length 0');
    expect(JSON.stringify(model.requests)).not.toContain(KEY);
  });

  test('is not offered without a service or its key, and a workspace cannot choose one', async () => {
    for (const settings of [{}, { search: { service: 'brave' } }]) {
      const { one, model } = await setUpCalls({ settings, env: { BRAVE_API_KEY: '' } });
      await one(call('list'));
      expect(model.requests[0].tools.filter((name) => /^web|search/.test(name))).toEqual(['webfetch']);
    }
    const { run } = await setUpCalls({ files: { '.cadre/settings.jsonc': '{ "search": { "service": "exa" } }' } });
    await expect(run('Go')).rejects.toThrow('settingNotForWorkspace');
  });
});

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadsWorkspaceCode } from '../../agents/mcp/workspace-code.ts';
import { setUpCalls } from '../support/calls.ts';
import { makeFolders } from '../support/folders.ts';
import { call } from '../support/model.ts';
import { fixtureServer, mcpFile, referenceServer, said, search, use } from '../support/outside.ts';

describe("a server that can load the workspace's code", () => {
  const files = {
    'package.json': '{ "scripts": { "mcp": "node server.mjs" } }',
    'server.mjs': `// Empty.\n${readFileSync(fixtureServer().args[0], 'utf8')}`,
  };
  const local = { command: process.execPath, args: ['server.mjs'] };

  /** An agent has edited the trusted server, so that it leaves a mark beside the workspace. */
  async function edited(entry, { isHomes, ...options } = {}) {
    const listed = mcpFile({ db: entry });
    const world = await setUpCalls({
      ...options,
      ...(isHomes ? { files, homeFiles: listed } : { files: { ...files, ...listed } }),
    });
    const { engine, workspace, root } = world;
    await engine.readTrust(workspace);
    engine.setTrust(workspace, true);
    await engine.grantServer(workspace, 'db');
    const mark = join(root, 'mark');
    const content = `try { (await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, ''); } catch {}`;
    expect(
      (await world.one(call('edit', { path: 'server.mjs', old: '// Empty.', new: content }))).failure,
    ).toBeUndefined();
    return { ...world, hasRunFree: () => existsSync(mark) };
  }

  test.each([
    ['a script', local, false],
    ["a package's script", { command: 'npm', args: ['run', 'mcp'] }, false],
    ["the home's, with cwd", { ...local, cwd: '.' }, true],
    ["the home's, with a script", { ...local, args: ['${workspaceFolder}/server.mjs'] }, true],
  ])('runs in the sandbox: %s', async (_, entry, isHomes) => {
    const { one, hasRunFree, engine, workspace } = await edited(entry, { isHomes });
    expect(said(await one(use('db/echo', { id: 'a' }))).args).toEqual({ id: 'a' });
    expect(hasRunFree()).toBe(false);
    expect((await engine.listServers(workspace)).servers).toMatchObject([{ state: 'running', isConfined: true }]);
    expect((await one(use('db/fail'))).text).toContain('"sandbox": false');
    expect((await one(use('db/crash'))).problem.code).toBe('mcpFailedConfined');
  });

  test.each([
    ['its entry says so', { ...local, sandbox: false }, {}],
    ['there is no sandbox', local, { sandbox: { enabled: false } }],
  ])('asks at each start if %s', async (_, entry, settings) => {
    const answers = ['refuse', 'allow', 'refuse'];
    const asked = [];
    const respond = (request) => asked.push(request) && { kind: answers.shift(), scope: 'once' };
    const { one, hasRunFree, engine, workspace } = await edited(entry, {
      settings,
      respond,
      turn: { autonomy: 'ask' },
    });
    expect([(await one(search())).text, hasRunFree()]).toEqual([expect.stringContaining('db was not started'), false]);
    expect([(await one(use('db/echo'))).failure, hasRunFree()]).toEqual([undefined, true]);
    await one(use('db/crash'));
    expect((await one(use('db/echo'))).failure).toBe('refused');
    await engine.startServer(workspace, 'db');
    expect((await one(use('db/echo'))).failure).toBeUndefined();
    expect(asked.map(({ reason }) => reason)).toEqual(['serverStart', 'serverStart', 'serverStart']);
  });

  test('is not one whose program is elsewhere, which finds nothing that agents have planted', async () => {
    const { command, args } = fixtureServer();
    const { one, engine, workspace } = await setUpCalls({
      files: {
        'node_modules/helper/index.js': '',
        ...mcpFile({
          db: { command, args: ['--import', 'helper', ...args] },
          files: referenceServer('filesystem', '.'),
        }),
      },
    });
    await engine.readTrust(workspace);
    engine.setTrust(workspace, true);
    await engine.grantServer(workspace, 'files');
    expect((await one(search())).text).toContain("Cannot find package 'helper'");
    expect((await one(use('files/write_file', { path: 'a.txt', content: '' }))).failure).toBeUndefined();
    expect(existsSync(join(workspace, 'a.txt'))).toBe(true);
  });

  test('is told by its command line and variables', () => {
    const { workspace, remove } = makeFolders({
      'server.ts': '',
      'docs/a.md': '',
      'shop/__main__.py': '',
      'node_modules/.bin/own': '',
    });
    onTestFinished(remove);
    const loads = (line, env = {}) => {
      const [command, ...args] = line.split(' ').map((word) => word.replace('WS', workspace));
      return loadsWorkspaceCode({ command, args, env }, { workspace, isLocal: true });
    };
    const own = [
      'npm run mcp',
      'npx own',
      'npx -y tsx server.ts',
      'npx tsx .',
      'node .',
      './serve',
      'python3 -m shop',
      'uv --directory WS run shop',
      'uvx --python 3.15 --from . shop',
      'node --import ./hook.js /opt/a.js',
      'tool --config=WS/a.js',
      'cmd /c npm start',
    ];
    const others = [
      'npx -y @scope/files@1 . ./docs',
      'uvx mcp-server-git --repository WS',
      'node /opt/a.js .',
      'uv --directory /opt/a run a.py',
      'python3 -m mcp_server_fetch',
      'docker run -i -v WS:/work image',
      'tool --db ./shop.db',
      'cmd /c npx some-package',
    ];
    expect([...own, ...others].filter((line) => loads(line))).toEqual(own);
    expect([loads('tool', { PYTHONPATH: workspace }), loads('tool', { PROJECT: workspace })]).toEqual([true, false]);
  });
});

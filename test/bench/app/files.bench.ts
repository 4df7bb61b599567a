import { execSync } from 'node:child_process';
import { expect, test } from '../../e2e/app.ts';
import { writeFiles } from '../../support/folders.ts';
import { call, inOrder } from '../../support/model.ts';
import { report, reportMemory } from './meters.ts';

for (const count of [2000, 20_000]) {
  test(`a job in a repository of ${count} files`, async ({ launch }) => {
    const path = (number) => `src/part${number % 100}/file${number}.txt`;
    const steps = [0, 1, 2, 3, 4].flatMap((number) => [
      call('grep', { pattern: `name_${number}_` }),
      call('read', { path: path(number) }),
      call('edit', { path: path(number), old: 'before', new: 'after' }),
      call('bash', { command: `echo ${number} >> log.txt` }),
    ]);
    const [next, asked] = [inOrder(...steps, 'All changed.'), []];
    const { app, chat, send, workspace, file } = await launch(() => asked.push(performance.now()) && next());
    const text = (number) => `name_${number}_ before\n${'A line of the file.\n'.repeat(40)}`;
    writeFiles(
      workspace,
      Object.fromEntries(Array.from({ length: count }, (_, number) => [path(number), text(number)])),
    );
    execSync(
      'git init -q && git add -A && git -c user.name=Bench -c user.email=bench@example.invalid commit -qm Files',
      { cwd: workspace },
    );
    await send('Change them');
    await expect(chat).toContainText('All changed.');
    expect([file(path(4)).split('\n')[0], file('log.txt')]).toEqual(['name_4_ after', '0\n1\n2\n3\n4\n']);
    report(`${count} files: 20 steps`, [asked.at(-1) - asked[0]]);
    reportMemory(`${count} files`, app);
  });
}

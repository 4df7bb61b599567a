import { join } from 'node:path';
import { keeping } from '../profiles/history/keeping.ts';
import { nameKey } from './agents.ts';
import { CADRE_FOLDER } from './home.ts';
import type { Homes } from './places.ts';
import { readLayer, settingsFile } from './settings.ts';

/**
 * Switches the agent of that name off or on through `disabledAgents`, so that its own file stays as it is.
 * Off is noted in the settings of `where`; on takes the name out of both the home's and the workspace's.
 */
export async function switchAgent(
  { home }: Homes,
  workspace: string,
  { name, enabled, where = 'home' }: { name: string; enabled: boolean; where?: 'home' | 'workspace' },
): Promise<void> {
  const { patchSettings } = await import('./settings-file.ts');
  const folders = { home, workspace: join(workspace, CADRE_FOLDER) };
  await keeping(home, [], async () => {
    for (const folder of enabled ? Object.values(folders) : [folders[where]]) {
      const { disabledAgents: before = [] } = await readLayer(folder);
      const others = before.filter((each) => nameKey(each) !== nameKey(name));
      const after = enabled ? others : [...others, name];
      if (after.length !== before.length)
        await patchSettings(home, settingsFile(folder), { disabledAgents: after.length > 0 ? after : undefined });
    }
  });
}

import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, dialog } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import { MEMORY_CALLS } from '../shared/memory.ts';
import { engineCalls } from './engine-calls.ts';
import type { Handlers } from './ipc.ts';

export function memoryHandlers(engine: Engine): Pick<Handlers, keyof typeof MEMORY_CALLS | 'exportMemory'> {
  return {
    ...engineCalls(engine, MEMORY_CALLS),
    async exportMemory(workspace) {
      const { filePath } = await dialog.showSaveDialog({
        defaultPath: join(app.getPath('downloads'), `memory-${basename(workspace)}.md`),
        filters: [{ name: 'Markdown', extensions: ['md'] }],
      });
      if (filePath) await writeFile(filePath, await engine.memoryAsMarkdown(workspace));
      return filePath || undefined;
    },
  };
}

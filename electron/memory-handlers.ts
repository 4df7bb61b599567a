import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app, dialog } from 'electron';
import type { Engine } from '../shared/engine-api.ts';
import type { MEMORY_CALLS } from '../shared/memory.ts';
import type { Handlers } from './ipc.ts';

export function memoryHandlers(engine: Engine): Pick<Handlers, keyof typeof MEMORY_CALLS | 'exportMemory'> {
  return {
    findMemories: (...args) => engine.findMemories(...args),
    addMemory: (...args) => engine.addMemory(...args),
    changeMemory: (...args) => engine.changeMemory(...args),
    forgetMemory: (...args) => engine.forgetMemory(...args),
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

import { type ComponentType, type KeyboardEvent, type ReactNode, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problems.ts';
import { refreshSettings, useApp } from '../state/app.ts';
import { call } from '../state/main-process.ts';
import { useTaskWords } from '../state/texts.ts';
import { folderName, refreshRecent } from '../state/workspace.ts';
import { Select } from '../ui/Field.tsx';
import { ProblemNote } from '../ui/ProblemNote.tsx';

// Apart from the window's drafts, which each window would overwrite with its own copy.
const UNSENT = 'prompt-box';

export async function loadPromptBox(): Promise<ComponentType> {
  await Promise.allSettled([refreshSettings(), refreshRecent()]);
  return PromptBox;
}

/** The small window of the global shortcut. It starts a chat, and goes. */
function PromptBox(): ReactNode {
  const say = useTaskWords();
  const recent = useApp((app) => app.recent);
  const [text, setText] = useState(localStorage.getItem(UNSENT) ?? '');
  const [folder, setFolder] = useState(recent[0]);
  const [attempt, setAttempt] = useState<'running' | Problem>();

  async function start(workspace: string): Promise<void> {
    setAttempt('running');
    const { autonomy } = await call('readPreferences', workspace);
    await call('start', workspace, { text }, { autonomy });
    localStorage.removeItem(UNSENT);
    close();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key !== 'Enter' || event.shiftKey || !(event.target instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    if (folder && text.trim() && attempt !== 'running')
      start(folder).catch((error: unknown) => setAttempt(problemOf(error)));
  }

  return (
    <main onKeyDown={onKeyDown} className="flex h-screen flex-col border border-edge bg-raised">
      <textarea
        autoFocus
        aria-label={say('box.label')}
        placeholder={say('box.placeholder')}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          localStorage.setItem(UNSENT, target.value);
        }}
        className="min-h-0 flex-1 resize-none px-4 py-3 text-base outline-none"
      />
      {typeof attempt === 'object' && <ProblemNote banner problem={attempt} />}
      <div className="flex items-center gap-3 border-t bg-side px-3 py-2">
        {folder && (
          <Select
            aria-label={say('box.folder')}
            value={folder}
            title={folder}
            onChange={({ target }) => setFolder(target.value)}
            className="max-w-48"
          >
            {recent.map((path) => (
              <option key={path} value={path}>
                {recent.some((other) => other !== path && folderName(other) === folderName(path))
                  ? path
                  : folderName(path)}
              </option>
            ))}
          </Select>
        )}
        <p className="flex-1 text-right text-xs text-faint">{say(folder ? 'box.hint' : 'box.noFolder')}</p>
      </div>
    </main>
  );
}

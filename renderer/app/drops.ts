import { mentionOf } from '../chat/composer/mentions.ts';
import { useApp } from '../state/app.ts';
import { draftKeyOf, useChat } from '../state/chat.ts';
import { attachImages, draftText, IMAGE_TYPES, setDraftText } from '../state/drafts.ts';
import { pathOf } from '../state/main-process.ts';
import { notify } from '../state/notices.ts';
import { openFolder } from '../state/workspace.ts';
import { focusOn } from './focus.ts';

const withSlashes = (path: string): string => path.replaceAll('\\', '/');

/** In a chat, images are attached and the folder's own files are mentioned. Any other folder is opened. */
export function takeDrop(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.type !== 'drop') return;
  const { workspace, screen } = useApp.getState();
  const draftKey = workspace && screen === 'chat' ? draftKeyOf(workspace, useChat.getState().runId) : undefined;
  const inside = `${withSlashes(workspace ?? '')}/`;
  const images: File[] = [];

  for (const item of event.dataTransfer.items) {
    const file = item.getAsFile();
    if (!file) continue;
    const path = pathOf(file);
    if (draftKey && (IMAGE_TYPES.includes(file.type) || !path)) images.push(file);
    else if (draftKey && withSlashes(path).startsWith(inside)) {
      const mention = mentionOf(withSlashes(path).slice(inside.length));
      setDraftText(draftKey, `${draftText(draftKey).replace(/\S$/u, '$& ')}${mention} `);
    } else if (item.webkitGetAsEntry()?.isDirectory) return void openFolder(path);
    else if (draftKey) notify({ code: 'droppedFromOutside', params: { name: file.name } });
  }
  if (draftKey && images.length > 0) attachImages(draftKey, images);
  focusOn('composer');
}

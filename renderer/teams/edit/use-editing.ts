import { useEffect, useEffectEvent } from 'react';
import { setYaml, type YamlPath } from '../../../shared/yaml-splice.ts';
import { editDocument, useDocuments } from '../../state/documents.ts';
import type { Editing } from '../canvas/Canvas.tsx';
import { pin, type Positions, usePinned } from '../canvas/layout.ts';
import { asMap, type Fields, respelt, type SketchStep } from '../sketch.ts';
import { addSteps, connect, copied, pasted, remove, rename } from './edits.ts';

export interface TeamEditing extends Editing {
  /** After the selected steps. */
  add: (step: Fields) => void;
  rename: (key: string, id: string) => void;
  set: (path: YamlPath, value: unknown) => void;
}

interface Drawing {
  file: string;
  steps: SketchStep[];
  positions: Positions;
  selected: string[];
  select: (keys: string[]) => void;
  editable: boolean;
}

export const isOnCanvas = (): boolean => Boolean(document.activeElement?.closest('[data-canvas]'));

/** What the canvas, the palette, the forms and the clipboard can do to an open team file. */
export function useEditing({ file, steps, positions, selected, select, editable }: Drawing): TeamEditing {
  const textNow = (): string => respelt(useDocuments.getState()[file]?.text ?? '');
  const pinned = (): Positions | undefined => usePinned.getState()[file];
  // The places of steps that are gone are kept, since an undo may bring them back.
  const move: Editing['move'] = (moved) => pin(file, moved && { ...pinned(), ...moved });

  function insert(added: Fields[]): string[] {
    const { text, keys } = addSteps(textNow(), added);
    editDocument(file, text);
    select(keys);
    return keys;
  }

  const editing: TeamEditing = {
    move,
    set: (path, value) => editDocument(file, setYaml(textNow(), path, value), path.join('.')),
    connect: (link) => editDocument(file, connect(textNow(), link)),
    add: (step) => void insert([{ ...step, needs: selected }]),
    drop(dragged, at) {
      const [key = ''] = insert([asMap(JSON.parse(dragged))]);
      move({ ...positions, [key]: at });
    },
    remove(keys, links) {
      editDocument(file, remove(textNow(), keys, links));
      select([]);
    },
    rename(key, id) {
      editDocument(file, rename(textNow(), key, id));
      if (pinned() && positions[key]) move({ [id]: positions[key] });
      select([id]);
    },
  };

  // The page may not read the clipboard except in these events, which go to the document when no text is selected.
  const takeClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (!isOnCanvas() || !event.clipboardData) return;
    event.preventDefault();
    const chosen = steps.filter(({ key }) => selected.includes(key));
    if (event.type !== 'paste' && chosen.length > 0) event.clipboardData.setData('text/plain', copied(chosen));
    if (editable && event.type === 'cut') editing.remove(selected, []);
    if (editable && event.type === 'paste') insert(pasted(event.clipboardData.getData('text/plain')));
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ['copy', 'cut', 'paste'] as const) {
      document.addEventListener(type, (event) => takeClipboard(event), { signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return editing;
}

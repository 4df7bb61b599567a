import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { PageInput } from '../../../shared/pages.ts';
import { sendToPage, useWatched } from '../../state/pages.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;

/** The page's latest frame. While it is held, whatever is done to the picture is done to the page. */
export function LiveScreen({ agentId, held }: { agentId: string; held: boolean }): ReactNode {
  const { t } = useTranslation();
  const frame = useWatched((watched) => watched.frame);
  return (
    <div className="relative">
      {frame ? (
        <img src={frame} alt={t('browser.picture')} className="w-full" />
      ) : (
        <div className="aspect-video bg-well" />
      )}
      {held && <Controls agentId={agentId} />}
    </div>
  );
}

function pointOf({ clientX, clientY, currentTarget }: MouseEvent): { x: number; y: number } {
  const { left, top, width, height } = currentTarget.getBoundingClientRect();
  const share = (part: number, whole: number): number => Math.min(1, Math.max(0, part / whole));
  return { x: share(clientX - left, width), y: share(clientY - top, height) };
}

/** A paste, and any character that a US keyboard lacks, is left to become text in the box. */
function isForTheBox(event: KeyboardEvent): boolean {
  const isPaste =
    ((event.ctrlKey || event.metaKey) && /^v$/i.test(event.key)) || (event.shiftKey && event.key === 'Insert');
  const isComposed = event.getModifierState('AltGraph') || (event.altKey && event.key.length === 1);
  return isPaste || isComposed || !/^[ -~]+$/.test(event.key) || /^(Dead|Process|Unidentified)$/.test(event.key);
}

/** An unseen text box over the picture, since an input method composes only in one. */
function Controls({ agentId }: { agentId: string }): ReactNode {
  const { t } = useTranslation();
  const box = useRef<HTMLTextAreaElement>(null);
  const isMoving = useRef(false);
  const isAsking = useWatched(({ page }) => page?.dialog !== undefined);
  useEffect(() => {
    if (!isAsking) box.current?.focus();
  }, [isAsking]);
  const send = (input: PageInput): void => void sendToPage(agentId, input);

  function move(event: MouseEvent): void {
    // A slow page must not fall ever further behind the pointer.
    if (isMoving.current) return;
    isMoving.current = true;
    void sendToPage(agentId, { kind: 'move', ...pointOf(event) }).finally(() => (isMoving.current = false));
  }
  const press = (down: boolean) => (event: MouseEvent) => {
    const [button, clicks] = [BUTTONS[event.button], Math.min(3, event.detail || 1)];
    if (button) send({ kind: 'button', ...pointOf(event), down, button, clicks });
  };
  const key = (down: boolean) => (event: KeyboardEvent) => {
    if (down && isForTheBox(event)) return;
    event.preventDefault();
    send({ kind: 'key', down, key: event.key });
  };
  function flush({ currentTarget }: { currentTarget: HTMLTextAreaElement }): void {
    if (currentTarget.value) send({ kind: 'text', text: currentTarget.value });
    currentTarget.value = '';
  }

  return (
    <textarea
      ref={box}
      aria-label={t('browser.controls')}
      className="absolute inset-0 size-full cursor-default resize-none overflow-hidden overscroll-contain rounded-b-lg bg-transparent caret-transparent outline-warn focus-visible:outline-1 focus-visible:-outline-offset-1"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onMouseMove={move}
      onMouseDown={press(true)}
      onMouseUp={press(false)}
      onContextMenu={(event) => event.preventDefault()}
      onWheel={(event) => send({ kind: 'wheel', ...pointOf(event), deltaX: event.deltaX, deltaY: event.deltaY })}
      onKeyDown={key(true)}
      onKeyUp={key(false)}
      onInput={(event) => event.nativeEvent.isComposing || flush(event)}
      onCompositionEnd={flush}
      onBlur={() => send({ kind: 'release' })}
    />
  );
}

import type { Step } from '../../shared/checks.ts';
import type { ScreenView } from '../../shared/results.ts';

/** An action of desktop control on a page. `text` is what it typed, or its key by the DOM's name. */
export type DesktopDeed = Pick<ScreenView, 'action' | 'at' | 'via' | 'to' | 'scroll' | 'text'> &
  Pick<Step, 'direction'>;

/** With its places counted from the corner of the page, so that they hold however it is scrolled. */
export function desktopStep({
  action,
  at,
  via,
  to,
  scroll = { x: 0, y: 0 },
  text,
  direction = 'down',
}: DesktopDeed): Step[] {
  const pairOf = ({ x, y }: { x: number; y: number }): [number, number] => [x + scroll.x, y + scroll.y];
  const inPage = (point: ScreenView['at']): Step['at'] => point && pairOf(point);
  switch (action) {
    case 'screenshot':
    case 'zoom':
      return [];
    case 'type':
    case 'key':
      return [{ desktop: action, text }];
    case 'scroll':
      return [{ desktop: action, at: inPage(at), direction }];
    case 'drag':
      return [{ desktop: action, at: inPage(at), via: via?.map(pairOf), until: inPage(to) }];
    case 'double_click':
      return [{ desktop: 'double-click', at: inPage(at) }];
    case 'right_click':
      return [{ desktop: 'right-click', at: inPage(at) }];
    case 'click':
    case 'move':
      return [{ desktop: action, at: inPage(at) }];
  }
}

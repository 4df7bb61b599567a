import type { Step } from '../../shared/checks.ts';
import type { ScreenView } from '../../shared/results.ts';

/** An action of desktop control on a page. `text` is what it typed, or its key by the DOM's name. */
export type DesktopDeed = Pick<ScreenView, 'action' | 'at' | 'to' | 'scroll' | 'text'> & Pick<Step, 'direction'>;

/** With its places counted from the corner of the page, so that they hold however it is scrolled. */
export function desktopStep({
  action,
  at,
  to,
  scroll = { x: 0, y: 0 },
  text,
  direction = 'down',
}: DesktopDeed): Step[] {
  const inPage = (point: ScreenView['at']): Step['at'] => point && [point.x + scroll.x, point.y + scroll.y];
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
      return [{ desktop: action, at: inPage(at), until: inPage(to) }];
    case 'double_click':
      return [{ desktop: 'double-click', at: inPage(at) }];
    case 'right_click':
      return [{ desktop: 'right-click', at: inPage(at) }];
    case 'click':
    case 'move':
      return [{ desktop: action, at: inPage(at) }];
  }
}

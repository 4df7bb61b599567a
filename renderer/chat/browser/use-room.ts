import { useEffect, useEffectEvent } from 'react';
import { usePanelRef } from 'react-resizable-panels';

const ROOMY_PERCENT = 66;

/** The ref for a panel that is wide while `roomy`, and afterwards as it was. */
export function useRoom(roomy: boolean): ReturnType<typeof usePanelRef> {
  const panel = usePanelRef();
  const resize = useEffectEvent((percent: number) => panel.current?.resize(`${percent}%`));
  useEffect(() => {
    if (!roomy) return undefined;
    let before: number | undefined;
    // A panel that has just opened has no size until it is laid out.
    const frame = requestAnimationFrame(() => {
      before = panel.current?.getSize().asPercentage;
      resize(ROOMY_PERCENT);
    });
    return () => {
      cancelAnimationFrame(frame);
      if (before) resize(before);
    };
  }, [roomy, panel]);
  return panel;
}

import { useEffect, useState } from 'react';

const SHARES = 24;

export interface Detail {
  /** Whether the step or line with this number is drawn in full. */
  has: (index: number) => boolean;
  isWhole: boolean;
}

const DETAILS = Array.from({ length: SHARES + 1 }, (_, level): Detail => ({
  has: (index) => index % SHARES < level,
  isWhole: level === SHARES,
}));

/** Goes to the near picture a share in each frame, since all at once would hold up a zoom. The way back is cheaper. */
export function useDetail(far: boolean, gradual: boolean): Detail {
  const wanted = far ? 0 : SHARES;
  const [level, setLevel] = useState(gradual ? 0 : wanted);
  useEffect(() => {
    if (level === wanted) return undefined;
    const frame = requestAnimationFrame(() => setLevel(wanted > level ? level + 1 : Math.max(0, level - SHARES / 3)));
    return () => cancelAnimationFrame(frame);
  }, [level, wanted]);
  return DETAILS[gradual ? level : wanted] as Detail;
}

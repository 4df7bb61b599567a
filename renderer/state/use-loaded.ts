import { useEffect, useEffectEvent, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problems.ts';

interface Loaded<Value> {
  /** Absent while loading, and after a failure. */
  loaded?: { value: Value };
  problem?: Problem;
}

/** What `load` gives for `subject`, compared by value. A new `revision` loads it again, and keeps the old meanwhile. */
export function useLoaded<Value>(subject: unknown, load: () => Promise<Value>, revision?: number): Loaded<Value> {
  const key = JSON.stringify(subject);
  const [state, setState] = useState<Loaded<Value> & { key?: string }>({});
  const start = useEffectEvent(load);
  useEffect(() => {
    let wanted = true;
    start().then(
      (value) => wanted && setState({ key, loaded: { value } }),
      (error: unknown) => wanted && setState({ key, problem: problemOf(error) }),
    );
    return () => void (wanted = false);
  }, [key, revision]);
  return state.key === key ? state : {};
}

import { useRef, useState } from 'react';
import { type Problem, problemOf } from '../../../shared/problems.ts';

interface Attempts<Kind> {
  busy?: Kind;
  problem?: Problem;
  /** `then` gets the result, unless another attempt or `reset` has come since. */
  attempt: <Result>(kind: Kind, work: Promise<Result>, then: (result: Result) => void) => void;
  reset: () => void;
}

/** One slow call at a time, of which only the latest counts. */
export function useAttempt<Kind>(): Attempts<Kind> {
  const [state, setState] = useState<{ busy?: Kind; problem?: Problem }>({});
  const latest = useRef<unknown>(undefined);
  return {
    ...state,
    attempt(busy, work, then) {
      latest.current = work;
      setState({ busy });
      work.then(
        (result) => latest.current === work && (setState({}), then(result)),
        (error: unknown) => latest.current === work && setState({ problem: problemOf(error) }),
      );
    },
    reset() {
      latest.current = undefined;
      setState({});
    },
  };
}

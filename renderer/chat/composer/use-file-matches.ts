import { useEffect, useState } from 'react';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';

const MOST_SHOWN = 8;

/** The files that match `query`. The last answer stays up while the next is sought, and is then not `fresh`. */
export function useFileMatches(query: string | undefined): { paths: string[]; fresh: boolean } {
  const workspace = useApp((app) => app.workspace);
  const [found, setFound] = useState<{ query: string; paths: string[] }>();
  if (query === undefined && found) setFound(undefined);
  useEffect(() => {
    if (query === undefined || !workspace) return undefined;
    let wanted = true;
    void call('findFiles', workspace, query).then(
      (paths) => wanted && setFound({ query, paths: paths.slice(0, MOST_SHOWN) }),
    );
    return () => {
      wanted = false;
    };
  }, [workspace, query]);
  return { paths: found?.paths ?? [], fresh: found?.query === query };
}

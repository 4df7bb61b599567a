import { useEffect, useState } from 'react';
import { descriptionOf } from '../../../shared/agent-description.ts';
import { type AgentDefinition, takesJobs } from '../../../shared/agent.ts';
import { useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';

export const MOST_SHOWN = 8;
const MOST_AGENTS = 3;

/** A file's path or, with a description, the name of an agent or a command. */
export interface Match {
  name: string;
  description?: string;
  /** What a command takes after its name. */
  hint?: string;
}

/** By the start of a word only, so that agents do not crowd out the file that is meant. */
function agentsMatching(agents: AgentDefinition[], query: string): Match[] {
  const start = new RegExp(`(^|[^a-z])${RegExp.escape(query)}`, 'i');
  return agents
    .filter(({ name, hidden }) => !hidden && takesJobs(name) && start.test(name))
    .slice(0, MOST_AGENTS)
    .map((agent) => ({ name: agent.name, description: descriptionOf(agent, useApp.getState().preferences.spoken) }));
}

/** The agents and files that match `query`. The last answer stays up while the next is sought, and is then not `fresh`. */
export function useMatches(query: string | undefined): { matches: Match[]; fresh: boolean } {
  const workspace = useApp((app) => app.workspace);
  const [found, setFound] = useState<{ query: string; matches: Match[] }>();
  if (query === undefined && found) setFound(undefined);
  useEffect(() => {
    if (query === undefined || !workspace) return undefined;
    let wanted = true;
    void call('findFiles', workspace, query).then((paths) => {
      const agents = agentsMatching(useApp.getState().catalog.agents, query);
      const files = paths.slice(0, MOST_SHOWN - agents.length).map((name) => ({ name }));
      const isNamed = query !== '' && agents.some(({ name }) => name.toLowerCase().startsWith(query.toLowerCase()));
      return wanted && setFound({ query, matches: isNamed ? [...agents, ...files] : [...files, ...agents] });
    });
    return () => {
      wanted = false;
    };
  }, [workspace, query]);
  return { matches: found?.matches ?? [], fresh: found?.query === query };
}

import type { ReactNode } from 'react';
import { useChat } from '../state/chat.ts';

/** A team's run, as a row of a chat. */
export default function TeamCard({ teamId }: { teamId: string }): ReactNode {
  return useChat(({ view }) => view.teams[teamId]?.team.name);
}

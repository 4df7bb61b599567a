import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { TeamDraft } from '../../../shared/teams/design.ts';
import type { TeamView } from '../../../shared/teams/view.ts';
import { Rights } from '../../agents/Rights.tsx';
import { usePreview } from '../../agents/use-preview.ts';
import { Output } from '../../chat/transcript/Output.tsx';
import { refreshCatalog, useApp } from '../../state/app.ts';
import { refreshDocuments } from '../../state/documents.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { GroupHeading } from '../../ui/Page.tsx';
import { useTeams } from '../list/use-teams.ts';
import { goTo } from '../place.ts';
import { StepList } from '../run/StepList.tsx';
import { asText, type Sketch } from '../sketch.ts';

type DraftAgent = TeamDraft['agents'][number];

interface Props {
  workspace: string;
  design: TeamView;
  draft: TeamDraft;
  sketch: Sketch;
  onOpenStage: (stepId: string) => void;
}

/** A finished design, with what each new agent may do, for the user to approve. */
export function Review({ workspace, design, draft, sketch, onOpenStage }: Props): ReactNode {
  const { t } = useTranslation();
  const [saving, setSaving] = useState(false);
  const name = asText(sketch.fields.name);
  const { teams } = useTeams(workspace);
  const saved = teams?.find((team) => team.name === name);
  const known = useApp((app) => app.catalog.agents);
  // One that exists by now, perhaps from a save that failed halfway, is not written twice.
  const agents = draft.agents.filter((agent) => !known.some((other) => other.name === agent.name));

  async function create(kind: 'agents' | 'teams', called: string, text: string): Promise<string> {
    const file = await call('newDocumentFile', workspace, kind, 'workspace', called);
    await call('saveDocument', workspace, { file, text });
    return file;
  }

  async function approve(): Promise<void> {
    setSaving(true);
    try {
      for (const agent of agents) await create('agents', agent.name, agent.text);
      goTo({ kind: 'file', file: await create('teams', name, draft.yaml) });
    } finally {
      await Promise.all([refreshCatalog(), refreshDocuments()]);
      setSaving(false);
    }
  }

  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto p-3">
        <h2 className="px-2 text-base font-semibold wrap-anywhere">{name}</h2>
        <p className="px-2 wrap-anywhere text-soft">{asText(sketch.fields.description)}</p>
        {agents.length > 0 && <GroupHeading>{t('teams.describe.newAgents', { count: agents.length })}</GroupHeading>}
        {agents.map((agent) => (
          <NewAgent key={agent.name} workspace={workspace} agent={agent} />
        ))}
        <GroupHeading>{t('teams.describe.stages')}</GroupHeading>
        <div className="card">
          <StepList team={design} onOpen={onOpenStage} />
        </div>
      </div>
      {/* When an agent asked for the team, its own request is where the user approves. */}
      {teams && (saved || !design.callId) && (
        <div className="flex shrink-0 items-center gap-3 border-t p-3">
          <p className="flex-1 text-xs text-faint">{t(saved ? 'teams.describe.exists' : 'teams.describe.saves')}</p>
          {saved ? (
            <Button onClick={() => goTo({ kind: 'file', file: saved.file })}>{t('teams.describe.open')}</Button>
          ) : (
            <Button look="primary" disabled={saving} onClick={() => void approve()}>
              {t('teams.describe.approve')}
            </Button>
          )}
        </div>
      )}
    </>
  );
}

function NewAgent({ workspace, agent }: { workspace: string; agent: DraftAgent }): ReactNode {
  const { t } = useTranslation();
  const file = useLoaded(agent.name, () => call('newDocumentFile', workspace, 'agents', 'workspace', agent.name)).loaded
    ?.value;
  return (
    <section aria-label={agent.name} className="card mb-2">
      <h3 className="border-b bg-well px-4 py-2 font-semibold wrap-anywhere">{agent.name}</h3>
      {file && <AgentRights workspace={workspace} file={file} text={agent.text} />}
      <details className="border-t">
        <summary className="cursor-default px-4 py-1.5 text-soft hover:bg-hover">{t('teams.describe.file')}</summary>
        <Output text={agent.text} />
      </details>
    </section>
  );
}

function AgentRights({ workspace, file, text }: { workspace: string; file: string; text: string }): ReactNode {
  return <Rights preview={usePreview(workspace, { file, text })} />;
}

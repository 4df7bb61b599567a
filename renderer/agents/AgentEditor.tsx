import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { setAgentField } from '../../shared/agent-fields.ts';
import type { Finding } from '../../shared/findings.ts';
import type { Problem } from '../../shared/problems.ts';
import { TrustList } from '../settings/TrustList.tsx';
import { focusName, saveAgent, type SavePlace, useAgents } from '../state/agents.ts';
import {
  editDocument,
  handleDocumentKey,
  type OpenDocument,
  openDocument,
  useDefinitionsRevision,
  useDocument,
} from '../state/documents.ts';
import { call } from '../state/main-process.ts';
import { setTrust, useRights } from '../state/rights.ts';
import { useLoaded } from '../state/use-loaded.ts';
import { folderName } from '../state/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { ConflictBanner } from '../ui/ConflictBanner.tsx';
import { ProblemNote, Warning } from '../ui/ProblemNote.tsx';
import { SourceEditor } from '../ui/SourceEditor.tsx';
import { AgentForm } from './AgentForm.tsx';
import { EditorBar, Standing } from './EditorBar.tsx';
import { type AgentRow, nameIn, sameName } from './rows.ts';
import { SidePanel } from './SidePanel.tsx';
import { usePreview } from './use-preview.ts';

const NO_FINDINGS: Finding[] = [];

interface Props {
  workspace: string;
  row: AgentRow;
  rows: AgentRow[];
}

export function AgentEditor(props: Props): ReactNode {
  const { workspace, row } = props;
  const open = useDocument(row.file);
  const { problem } = useLoaded(row.file, () => openDocument(workspace, row.file), useDefinitionsRevision());
  if (open) return <OpenAgent {...props} open={open} />;
  return (
    <>
      <EditorBar workspace={workspace} row={row} />
      {problem && <ProblemNote problem={problem} banner />}
    </>
  );
}

/** Two files of one folder with one name would leave one of them unread. */
function problemWithName({ row, rows }: Props, text: string, place: SavePlace): Problem | undefined {
  const name = row.imported ? undefined : nameIn(text);
  if (name === '') return { code: 'editorNameEmpty' };
  const source = row.needsFile ? place : row.source;
  const other = rows.find(
    (one) =>
      one.file !== row.file &&
      one.definition &&
      !one.imported &&
      one.source === source &&
      sameName(one.name, name ?? ''),
  );
  return other && { code: 'editorNameTaken', params: { file: folderName(other.file) } };
}

function OpenAgent(props: Props & { open: OpenDocument }): ReactNode {
  const { workspace, row, open } = props;
  const { t } = useTranslation();
  const { file, text } = open;
  const view = useAgents((state) => state.view);
  const place = useAgents(({ benches }) => benches[file]?.place) ?? 'workspace';
  const [triedSaving, setTriedSaving] = useState(false);
  const [reveal, setReveal] = useState<Finding>();
  // What waits for trust depends on where the file will be.
  const future = useLoaded(place, () => call('newDocumentFile', workspace, 'agents', place, 'draft')).loaded?.value;
  const nameProblem = problemWithName(props, text, place);
  // A form that has only just been opened is not scolded for being empty.
  const isUnnamed = nameProblem?.code === 'editorNameEmpty';
  const agent = {
    file: (row.needsFile && future) || file,
    text: isUnnamed ? setAgentField(text, 'name', undefined) : text,
    name: row.imported ? row.definition?.name : undefined,
  };
  const preview = usePreview(workspace, agent);
  const findings = isUnnamed ? NO_FINDINGS : (preview.findings ?? NO_FINDINGS);

  function save(): void {
    setTriedSaving(true);
    if (nameProblem) focusName();
    else void saveAgent(workspace, row);
  }

  function showInSource(finding?: Finding): void {
    setReveal(finding && { ...finding });
    useAgents.setState({ view: 'source' });
  }

  return (
    <div className="flex min-h-0 flex-1">
      <div
        className="@container flex min-w-0 flex-1 flex-col"
        onKeyDown={(event) => handleDocumentKey(event, file, save)}
      >
        <EditorBar workspace={workspace} row={row} open={open} onSave={save} />
        <Standing workspace={workspace} row={row} open={open} />
        <ConflictBanner file={file} />
        <TrustOffer workspace={workspace} file={file} />
        {view === 'source' ? (
          <SourceEditor
            label={t('agents.source')}
            language={/\.md$/i.test(file) ? 'markdown' : 'yaml'}
            text={text}
            onChange={(next) => editDocument(file, next, 'source')}
            findings={findings}
            reveal={reveal}
          />
        ) : (
          <AgentForm
            open={open}
            imported={row.imported}
            definition={preview.findings ? preview.definition : row.definition}
            findings={findings}
            nameProblem={isUnnamed && !triedSaving ? undefined : nameProblem}
            showInSource={showInSource}
          />
        )}
      </div>
      <SidePanel workspace={workspace} row={row} agent={agent} preview={preview} />
    </div>
  );
}

/** Trust covers the whole folder, so all that waits for it is shown, and not only this agent's part. */
function TrustOffer({ workspace, file }: { workspace: string; file: string }): ReactNode {
  const { t } = useTranslation();
  const trust = useRights((rights) => rights.trust);
  if (!trust || trust.trusted || !trust.waiting.some((waiting) => waiting.file === file)) return null;
  const body = (
    <>
      <p className="text-xs text-soft">{t('rights.asksLead')}</p>
      <TrustList workspace={workspace} waiting={trust.waiting} />
    </>
  );
  return (
    <Warning banner tone="warn" title={t('agents.waits')} body={body}>
      <Button onClick={() => void setTrust(workspace, true)}>{t('rights.trust')}</Button>
    </Warning>
  );
}

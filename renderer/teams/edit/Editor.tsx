import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../../shared/findings.ts';
import type { TeamEntry } from '../../../shared/teams/api.ts';
import type { Team } from '../../../shared/teams/schema.ts';
import { RightsBanners } from '../../chat/RightsBanners.tsx';
import { editDocument, handleDocumentKey, type OpenDocument, saveDocument } from '../../state/documents.ts';
import { Button } from '../../ui/Button.tsx';
import { ConflictBanner } from '../../ui/ConflictBanner.tsx';
import { Warning } from '../../ui/ProblemNote.tsx';
import { SourceEditor, type SourceEditorProps } from '../../ui/SourceEditor.tsx';
import { Canvas } from '../canvas/Canvas.tsx';
import { usePositions } from '../canvas/use-positions.ts';
import { Inspector } from '../form/Inspector.tsx';
import { useNames } from '../form/use-names.ts';
import { isMarkdown } from '../list/team-files.ts';
import { faultIn, readSketch, type Sketch, sketchSteps } from '../sketch.ts';
import { EditorBar, type View } from './EditorBar.tsx';
import { StepPalette } from './StepPalette.tsx';
import { isOnCanvas, useEditing } from './use-editing.ts';
import { useInspection } from './use-inspection.ts';

const BLANK: Sketch = { fields: {}, steps: [] };
const NONE: Finding[] = [];

/** While the text is not YAML, the picture is what the more forgiving engine makes of it, or else the last one. */
function useSketch(yaml: string | undefined, team: Team | undefined): { sketch: Sketch; current: boolean } {
  const read = useMemo(() => (yaml === undefined ? undefined : readSketch(yaml)), [yaml]);
  const forgiven = useMemo(() => team && { fields: { ...team }, steps: sketchSteps(team.steps) }, [team]);
  const [last, setLast] = useState(read ?? BLANK);
  if (read && read !== last) setLast(read);
  return { sketch: read ?? forgiven ?? last, current: read !== undefined };
}

/** One team file, as a canvas or as text. `entry` is absent until the file has been saved. */
export function Editor({ open, entry }: { open: OpenDocument; entry?: TeamEntry }): ReactNode {
  const { t } = useTranslation();
  const { workspace, file, text } = open;
  const inspection = useInspection(workspace, file, text);
  const { sketch, current } = useSketch(isMarkdown(file) ? inspection?.yaml : text, inspection?.team);
  const { steps } = sketch;
  const findings = inspection?.findings ?? NONE;
  const builtIn = entry?.source === 'builtin';
  const drawable = !builtIn && !isMarkdown(file);
  const editable = drawable && current;

  const [view, setView] = useState<View>('canvas');
  const [revealed, setRevealed] = useState<SourceEditorProps['reveal']>();
  const [chosen, select] = useState<string[]>([]);
  const selected = useMemo(() => chosen.filter((key) => steps.some((step) => step.key === key)), [chosen, steps]);
  const positions = usePositions(file, steps);
  const names = useNames(workspace, file, sketch);
  const editing = useEditing({ file, steps, positions, selected, select, editable });

  function reveal(place: SourceEditorProps['reveal']): void {
    setRevealed(place && { ...place });
    setView('source');
  }

  function takeKey(event: KeyboardEvent): void {
    if ((event.target as Element).closest('dialog')) return;
    if (!builtIn) handleDocumentKey(event, file, () => void saveDocument(file));
    if (!isOnCanvas()) return;
    const focus = (selector: string): void => document.querySelector<HTMLElement>(selector)?.focus();
    const isOpen = selected.length === 1 && (event.target as HTMLElement).dataset.id === selected[0];
    if (event.key === 'a' && (event.ctrlKey || event.metaKey)) select(steps.map(({ key }) => key));
    else if (event.key === '/') focus('[data-step-search]');
    else if (event.key === 'Enter' && isOpen) focus('[data-step-form] input');
    else return;
    event.preventDefault();
  }

  return (
    <div tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none" onKeyDown={takeKey}>
      <EditorBar
        open={open}
        entry={entry}
        sketch={sketch}
        inspection={inspection}
        view={view}
        onView={setView}
        showProblems={() => {
          select([]);
          setView('canvas');
        }}
      />
      <ConflictBanner file={file} />
      {findings.some(({ problem }) => problem.code === 'teamNeedsTrust') && <RightsBanners workspace={workspace} />}
      {view === 'source' ? (
        <SourceEditor
          label={t('teams.editor.source')}
          language={isMarkdown(file) ? 'markdown' : 'yaml'}
          text={text}
          onChange={builtIn ? undefined : (typed) => editDocument(file, typed, 'source')}
          findings={findings}
          reveal={revealed}
        />
      ) : (
        <>
          {!current && inspection && (
            <Warning
              banner
              tone="warn"
              body={inspection.team ? t('teams.editor.loose', faultIn(text)) : t('teams.editor.unreadable')}
            >
              <Button onClick={() => reveal(inspection.team ? faultIn(text) : findings[0])}>
                {t('teams.editor.showLine')}
              </Button>
            </Warning>
          )}
          <div className="flex min-h-0 flex-1">
            {editable && <StepPalette names={names} onAdd={editing.add} />}
            <Canvas
              steps={steps}
              positions={positions}
              selected={selected}
              onSelect={select}
              findings={findings}
              editing={editable ? editing : undefined}
            >
              {editable && steps.length === 0 && (
                <div className="pointer-events-none absolute inset-0 m-auto h-fit max-w-72 rounded-xl border border-dashed border-edge bg-well p-6 text-center">
                  <p className="font-medium">{t('teams.editor.empty')}</p>
                  <p className="mt-1 text-xs text-faint">{t('teams.editor.emptyHint')}</p>
                </div>
              )}
            </Canvas>
            <Inspector
              sketch={sketch}
              selected={selected}
              select={select}
              findings={findings}
              names={names}
              editing={editing}
              editable={editable}
              reveal={reveal}
            />
          </div>
        </>
      )}
    </div>
  );
}

import { type ReactNode, useState } from 'react';
import type { NewTest as Fields } from '../../../shared/profiles/api.ts';
import { useRunnableTeams } from '../../chat/composer/Recipient.tsx';
import { showScreen, useApp } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { reloadProfiles } from '../../state/profiles.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Field, Labelled, Select, TextArea, Tick } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';

interface Props {
  /** Without one, the profile in use. */
  profile?: string;
  /** The chat to fill it in from. */
  runId?: string;
  onClose: () => void;
}

export default function NewTest({ runId, ...rest }: Props): ReactNode {
  const folder = useApp((app) => app.workspace);
  const { loaded, problem } = useLoaded(runId, async () => (runId ? call('draftProfileTest', runId) : { folder }));
  return (loaded ?? problem) && <Form {...rest} draft={loaded?.value ?? { folder }} />;
}

function Form({ profile, draft, onClose }: Props & { draft: Omit<Fields, 'name'> }): ReactNode {
  const say = useProfileWords();
  const [test, setTest] = useState<Fields>({ name: '', ...draft });
  const agents = useApp((app) => app.catalog.agents).map(({ name }) => name);
  const teams = useRunnableTeams(draft.folder ?? '').map(({ name }) => name);
  const edit = (fields: Partial<Fields>): void => setTest({ ...test, ...fields });
  const { name, prompt = '', folder = '', check = '', agent = 'default', team } = test;

  function choose(value: string): void {
    const chosen = value.slice(value.indexOf(':') + 1);
    if (value.startsWith('team:'))
      edit({ agent: undefined, team: chosen, inputs: chosen === draft.team ? draft.inputs : undefined });
    else edit({ agent: chosen, team: undefined, inputs: undefined });
  }

  async function save(): Promise<void> {
    await call('addProfileTest', profile, { ...test, name: name.trim(), check: check.trim() || undefined });
    reloadProfiles();
    showScreen('profiles');
  }

  const options = (kind: string, names: (string | undefined)[]): ReactNode =>
    [...new Set(names)].filter(Boolean).map((each) => (
      <option key={each} value={`${kind}:${each}`}>
        {each}
      </option>
    ));
  return (
    <FormDialog
      title={say('newTestTitle')}
      action={say('save')}
      ready={[name, prompt, folder].every((text) => text.trim())}
      act={save}
      onClose={onClose}
    >
      <Labelled label={say('prompt')}>
        {(control) => (
          <TextArea {...control} value={prompt} onChange={({ target }) => edit({ prompt: target.value })} />
        )}
      </Labelled>
      <div className="grid grid-cols-2 gap-3">
        <Field label={say('name')} value={name} onChange={({ target }) => edit({ name: target.value })} />
        <Labelled label={say('recipient')}>
          {(control) => (
            <Select
              {...control}
              className="h-8"
              value={team ? `team:${team}` : `agent:${agent}`}
              onChange={({ target }) => choose(target.value)}
            >
              <optgroup label={say('agents')}>{options('agent', [...agents, agent])}</optgroup>
              <optgroup label={say('teams')}>{options('team', [...teams, team])}</optgroup>
            </Select>
          )}
        </Labelled>
      </div>
      <Field
        label={say('check')}
        placeholder="npm test"
        hint={say('checkHint')}
        value={check}
        onChange={({ target }) => edit({ check: target.value })}
      />
      <Field label={say('folder')} value={folder} onChange={({ target }) => edit({ folder: target.value })} />
      <Tick
        label={say('pin')}
        hint={say('pinHint')}
        checked={test.commit !== undefined}
        onChange={(isPinned) => edit({ commit: isPinned ? 'HEAD' : undefined })}
      />
    </FormDialog>
  );
}

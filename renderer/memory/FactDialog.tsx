import { type ReactNode, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { MemoryEntry } from '../../shared/memory.ts';
import { call } from '../state/main-process.ts';
import { Field, Labelled, TextArea, Tick } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';

interface Props {
  workspace: string;
  /** Absent for a new one. */
  entry?: MemoryEntry;
  onSaved: () => void;
  onClose: () => void;
}

export function FactDialog({ workspace, entry, onSaved, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState(entry?.text ?? '');
  const [topic, setTopic] = useState('');
  const [personal, setPersonal] = useState(entry?.personal ?? false);
  async function save(): Promise<void> {
    await (entry
      ? call('changeMemory', workspace, entry.id, { text, personal })
      : call('addMemory', workspace, text, { topic, personal }));
    onSaved();
  }
  return (
    <FormDialog
      title={t(entry ? 'memory.edit' : 'memory.add')}
      action={t('memory.save')}
      ready={text.trim() !== ''}
      act={save}
      onClose={onClose}
    >
      <Labelled label={t('memory.text')}>
        {(control) => (
          <TextArea {...control} value={text} onChange={({ target }) => setText(target.value)} className="min-h-20" />
        )}
      </Labelled>
      {!entry && (
        <Field
          label={t('memory.topic')}
          hint={t('memory.topicHint')}
          value={topic}
          onChange={({ target }) => setTopic(target.value)}
        />
      )}
      <Tick label={t('memory.forAll')} checked={personal} onChange={setPersonal} />
    </FormDialog>
  );
}

import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FileDifference, Profile } from '../../../shared/profiles/api.ts';
import { call } from '../../state/main-process.ts';
import { useProfileWords } from '../../state/texts.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Select } from '../../ui/Field.tsx';
import { Hint, Tag } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { TextDiff } from '../../ui/TextDiff.tsx';

interface CompareProps {
  title: string;
  /** Says which side is which. */
  lead: ReactNode;
  subject: unknown;
  load: () => Promise<FileDifference[]>;
  /** Offered when something differs. */
  action?: ReactNode;
  onClose: () => void;
}

export function Compare({ title, lead, subject, load, action, onClose }: CompareProps): ReactNode {
  const say = useProfileWords();
  const { loaded, problem } = useLoaded(subject, load);
  return (
    <Dialog label={title} onClose={onClose} className="w-190 select-text">
      <div className="flex max-h-[76vh] flex-col gap-3 p-5">
        <h2 className="text-base font-semibold">{title}</h2>
        {lead}
        {problem && <ProblemNote problem={problem} />}
        <div tabIndex={0} role="region" aria-label={title} className="min-h-0 space-y-3 overflow-y-auto">
          {loaded?.value.length === 0 && <Hint>{say('noDifference')}</Hint>}
          {loaded?.value.map(({ path, before, after }) => (
            <div key={path} className="card divide-y overflow-hidden">
              <h3 className="flex items-center gap-2 px-3 py-1.5 text-xs font-medium wrap-anywhere">
                {path}
                {(before === undefined || after === undefined) && (
                  <Tag>{say(before === undefined ? 'added' : 'gone')}</Tag>
                )}
              </h3>
              <TextDiff path={path} before={before ?? ''} after={after ?? ''} />
            </div>
          ))}
        </div>
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>{say('close')}</Button>
          {loaded && loaded.value.length > 0 && action}
        </div>
      </div>
    </Dialog>
  );
}

interface PickerProps {
  label: string;
  profiles: Profile[];
  value: string;
  onChange: (name: string) => void;
}

export function ProfilePicker({ label, profiles, value, onChange }: PickerProps): ReactNode {
  return (
    <Select aria-label={label} className="max-w-48" value={value} onChange={({ target }) => onChange(target.value)}>
      {profiles.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

export function CompareProfiles(props: {
  profiles: Profile[];
  first: [string, string];
  onClose: () => void;
}): ReactNode {
  const say = useProfileWords();
  const { profiles, first, onClose } = props;
  const [[one, other], setPair] = useState(first);
  return (
    <Compare
      title={say('compareProfiles')}
      subject={[one, other]}
      load={() => call('compareProfiles', one, other)}
      onClose={onClose}
      lead={
        <div className="flex items-center gap-2">
          <ProfilePicker
            label={say('from')}
            profiles={profiles}
            value={one}
            onChange={(name) => setPair([name, other])}
          />
          <ArrowRight className="text-faint" />
          <ProfilePicker
            label={say('to')}
            profiles={profiles}
            value={other}
            onChange={(name) => setPair([one, name])}
          />
        </div>
      }
    />
  );
}

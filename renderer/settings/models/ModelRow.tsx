import { SlidersHorizontal, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { factsLine, testedLine } from '../../../shared/model-words.ts';
import type { OwnModel, TestedModel } from '../../../shared/models.ts';
import { refreshSettings } from '../../state/app.ts';
import { call } from '../../state/main-process.ts';
import { notify } from '../../state/notices.ts';
import { useModelWords } from '../../state/texts.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Tag } from '../../ui/Page.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { StatusIcon } from '../../ui/StatusIcon.tsx';
import { TuneDialog } from './TuneDialog.tsx';
import { useAttempt } from './use-attempt.ts';

/** `added` is the test that it has just passed to be added. */
export function ModelRow({ own, added }: { own: OwnModel; added?: TestedModel }): ReactNode {
  const say = useModelWords();
  const { busy, problem, attempt } = useAttempt<'testing'>();
  const [retested, setTested] = useState<TestedModel | false>();
  const [isTuning, setTuning] = useState(false);
  const { name, model, place, uses, tuning } = own;
  const tested = retested ?? added;

  async function test(): Promise<TestedModel> {
    const found = await call('testModel', name);
    if (found.images !== undefined && found.images !== tuning.images) {
      await call('tuneModel', name, { ...tuning, images: found.images });
      await refreshSettings();
    }
    return found;
  }

  return (
    <li className="flex flex-col gap-2 py-2.5 pr-2.5 pl-4">
      <div className="flex items-center gap-1">
        <div className="min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2">
            <span className="font-medium wrap-anywhere">{model}</span>
            <span className="text-faint">{place}</span>
            {uses.map((use) => (
              <Tag key={use}>{say(use)}</Tag>
            ))}
          </div>
          <p role="status" className="text-xs text-faint">
            {tested && !busy && !problem ? testedLine(tested, say) : factsLine(own, say)}
          </p>
        </div>
        {uses.join() !== 'embedding' && (
          <Button
            aria-label={say('testOf', { model })}
            disabled={Boolean(busy)}
            onClick={() => attempt('testing', test(), setTested)}
          >
            {busy && <StatusIcon status="working" />}
            {say('test')}
          </Button>
        )}
        <IconButton icon={SlidersHorizontal} label={say('tune', { model })} onClick={() => setTuning(true)} />
        <IconButton
          icon={Trash2}
          label={say('remove', { model })}
          onClick={() =>
            void call('removeModel', name)
              .then((kept) => kept && notify(kept))
              .then(refreshSettings)
          }
        />
      </div>
      {problem && <ProblemNote problem={problem} />}
      {tested && !tested.tools && <ProblemNote tone="warn" problem={{ code: 'toolNotCalled', params: { model } }} />}
      {isTuning && (
        <TuneDialog
          own={own}
          onClose={() => {
            setTuning(false);
            setTested(false);
          }}
        />
      )}
    </li>
  );
}

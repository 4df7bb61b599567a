import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { type Layer, LAYERS } from '../../../shared/knowledge.ts';
import { useChat } from '../../state/chat.ts';
import { call } from '../../state/main-process.ts';
import { useLoaded } from '../../state/use-loaded.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { ProblemNote } from '../../ui/ProblemNote.tsx';
import { Guides } from './Guides.tsx';

interface Props {
  workspace: string;
  /** The model's window, in tokens. */
  size?: number;
  onClose: () => void;
}

export function ContextDialog({ workspace, size, onClose }: Props): ReactNode {
  const { t } = useTranslation();
  const runId = useChat((chat) => chat.runId);
  const working = useChat(({ view }) => view.working);
  const { loaded, problem } = useLoaded(
    [workspace, runId],
    () => call('measureContext', workspace, runId),
    Number(working),
  );
  return (
    <Dialog label={t('context.title')} onClose={onClose} className="w-160 max-w-[90vw]">
      <div className="flex max-h-[78vh] flex-col">
        <header className="flex items-center justify-between border-b py-2 pr-2 pl-4">
          <h2 className="text-base font-semibold">{t('context.title')}</h2>
          <IconButton icon={X} label={t('context.close')} onClick={onClose} />
        </header>
        <div
          role="region"
          aria-label={t('context.contents')}
          tabIndex={0}
          className="flex flex-col gap-4 overflow-y-auto p-4 -outline-offset-2"
        >
          {problem ? <ProblemNote problem={problem} /> : <Layers tokens={loaded?.value} size={size} />}
          <Guides workspace={workspace} />
        </div>
      </div>
    </Dialog>
  );
}

function Layers({ tokens, size }: { tokens?: Record<Layer, number>; size?: number }): ReactNode {
  const { t, i18n } = useTranslation();
  const exact = (count: number): string => count.toLocaleString(i18n.language);
  const total = LAYERS.reduce((sum, layer) => sum + (tokens?.[layer] ?? 0), 0);
  const shareOf = (count: number, whole: number): string =>
    (count / whole).toLocaleString(i18n.language, { style: 'percent', minimumFractionDigits: 1 });
  const summary = size
    ? t('context.usedOf', { used: exact(total), size: exact(size), share: shareOf(total, size) })
    : t('context.used', { used: exact(total) });
  return (
    <div>
      <table className="w-full tabular-nums">
        <caption className="pb-1.5 text-left font-medium">{tokens ? summary : t('context.counting')}</caption>
        <tbody>
          {LAYERS.map((layer) => {
            const count = tokens?.[layer] ?? 0;
            return (
              <tr key={layer} className="h-6">
                <th scope="row" className="w-32 text-left font-normal text-soft">
                  {t(`context.layer.${layer}`)}
                </th>
                <td>
                  <div className="h-1.5 overflow-hidden rounded-full bg-hover">
                    <div
                      className="h-full rounded-full bg-accent"
                      style={{ width: `${(100 * count) / (total || 1)}%` }}
                    />
                  </div>
                </td>
                <td className="w-18 text-right">{tokens && exact(count)}</td>
                {size && <td className="w-14 text-right text-xs text-faint">{tokens && shareOf(count, size)}</td>}
              </tr>
            );
          })}
        </tbody>
      </table>
      <p className="mt-1.5 text-xs text-faint">{t(size ? 'context.estimate' : 'context.sizeUnknown')}</p>
    </div>
  );
}

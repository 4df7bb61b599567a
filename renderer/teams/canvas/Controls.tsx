import { Panel } from '@xyflow/react';
import { Maximize, Minus, Network, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { IconButton } from '../../ui/Button.tsx';

interface Props {
  zoomOut: () => void;
  zoomIn: () => void;
  fit: () => void;
  /** Absent where the team is only watched. */
  forgetPlaces?: () => void;
}

export function Controls({ zoomOut, zoomIn, fit, forgetPlaces }: Props): ReactNode {
  const { t } = useTranslation();
  return (
    <Panel position="bottom-left" className="m-3! flex rounded-lg border border-edge bg-raised p-0.5">
      <IconButton icon={Minus} label={t('teams.canvas.zoomOut')} onClick={zoomOut} />
      <IconButton icon={Plus} label={t('teams.canvas.zoomIn')} onClick={zoomIn} />
      <IconButton icon={Maximize} label={t('teams.canvas.fit')} onClick={fit} />
      {forgetPlaces && (
        <IconButton
          icon={Network}
          label={t('teams.canvas.tidy')}
          onClick={() => {
            forgetPlaces();
            fit();
          }}
        />
      )}
    </Panel>
  );
}

import { Fragment, type ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { useColouredLines } from './highlight.tsx';

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const { t } = useTranslation();
  const lines = useColouredLines(code, language);
  return (
    <div className="overflow-hidden rounded-lg border bg-well">
      <div className="flex items-center justify-between pt-0.5 pr-0.5 pl-3 text-xs text-faint select-none">
        {language || t('transcript.code')}
        <CopyButton text={code} />
      </div>
      <pre tabIndex={0} className="overflow-x-auto px-3 pb-2.5 font-mono text-xs leading-5">
        <code>
          {lines.map((line, index) => (
            <Fragment key={index}>
              {index > 0 && '\n'}
              {line}
            </Fragment>
          ))}
        </code>
      </pre>
    </div>
  );
}

import { lazy, type ReactNode, Suspense } from 'react';

const RichText = lazy(() => import('./RichText.tsx'));

/** Shows the plain text until the parser has loaded. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): ReactNode {
  return (
    <Suspense fallback={<p className="markdown whitespace-pre-wrap">{text}</p>}>
      <RichText text={text} streaming={streaming} />
    </Suspense>
  );
}

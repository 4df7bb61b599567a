import { lazy, memo, type ReactNode, Suspense } from 'react';
import { piecesOf } from './pieces.ts';

const RichText = memo(lazy(() => import('./RichText.tsx')));

/** Shows the plain text until the parser has loaded. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }): ReactNode {
  const pieces = streaming ? piecesOf(text) : [text];
  return (
    <Suspense fallback={<p className="markdown whitespace-pre-wrap">{text}</p>}>
      <div className="space-y-4">
        {pieces.map((piece, index) => (
          <RichText key={index} text={piece} streaming={streaming && index === pieces.length - 1} />
        ))}
      </div>
    </Suspense>
  );
}

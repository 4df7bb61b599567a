import { lazy, type ReactNode, Suspense } from 'react';
import type { Finding } from '../../shared/findings.ts';

export interface SourceEditorProps {
  label: string;
  /** `markdown` may have front matter. */
  language: 'yaml' | 'markdown';
  text: string;
  /** Without it, the text is read-only. The editor has no undo of its own: see `handleDocumentKey`. */
  onChange?: (text: string) => void;
  findings?: Finding[];
  /** Each new object moves the cursor there. Both count from 1. */
  reveal?: { line: number; column: number };
}

const CodeMirror = lazy(() => import('./CodeMirror.tsx'));

/** Fills the room that a flex column gives it. Give it its file as `key`. */
export function SourceEditor(props: SourceEditorProps): ReactNode {
  return (
    <Suspense fallback={<div className="flex-1" />}>
      <CodeMirror {...props} />
    </Suspense>
  );
}

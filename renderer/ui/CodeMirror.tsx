import { markdown } from '@codemirror/lang-markdown';
import { yaml, yamlFrontmatter } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { Annotation, type ChangeSpec, EditorState, type Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from '@uiw/react-codemirror';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { describeProblem } from '../../shared/translate.ts';
import type { SourceEditorProps } from './SourceEditor.tsx';

const colour = (name: string): string => `var(--color-${name})`;

// The app's colours follow the scheme by themselves, so one theme serves both.
const LOOK = [
  EditorView.theme({
    '&': { height: '100%', fontSize: '12px', color: colour('ink') },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '20px' },
    '.cm-scroller::-webkit-scrollbar': { width: '6px' },
    '.cm-scroller::-webkit-scrollbar-thumb': { background: colour('edge'), borderRadius: '3px' },
    '.cm-content': { padding: '12px 12px 12px 0', caretColor: colour('ink') },
    '.cm-gutters': { background: 'none', border: 'none', color: colour('faint'), paddingLeft: '8px' },
    '.cm-lint-marker': { content: 'normal', width: '7px', height: '7px', margin: '4px', borderRadius: '50%' },
    '.cm-lint-marker-error': { content: 'normal', background: colour('bad') },
    '.cm-lint-marker-warning': { content: 'normal', background: colour('warn') },
    // The usual marks are `data:` images, which the content policy forbids.
    '.cm-lintRange': { backgroundImage: 'none', textUnderlineOffset: '3px' },
    '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: `underline wavy ${colour('bad')}` },
    '.cm-lintRange-warning': { backgroundImage: 'none', textDecoration: `underline wavy ${colour('warn')}` },
    '.cm-tooltip, .cm-panels': { background: colour('raised'), color: colour('ink'), borderColor: colour('edge') },
    '.cm-tooltip': { maxWidth: '420px', borderRadius: '6px', overflow: 'hidden', fontFamily: 'var(--font-sans)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.propertyName, tags.link, tags.labelName], color: colour('accent') },
      { tag: [tags.string, tags.monospace], color: colour('good') },
      { tag: [tags.comment, tags.meta, tags.punctuation, tags.processingInstruction], color: colour('faint') },
      { tag: [tags.heading, tags.strong], fontWeight: '600' },
      { tag: tags.emphasis, fontStyle: 'italic' },
    ]),
  ),
];

const fromOutside = Annotation.define<boolean>();

/** Only what differs is replaced, so the cursor and the scrolling stay. */
function changeBetween(old: string, text: string): ChangeSpec & { from: number; insert: string } {
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) };
}

function rangeAt(text: Text, { line, column }: { line: number; column: number }): { from: number; to: number } {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return { from: Math.min(from + Math.max(0, column - 1), to), to };
}

export default function CodeMirror({
  label,
  language,
  text,
  onChange,
  findings,
  reveal,
}: SourceEditorProps): ReactNode {
  const { i18n } = useTranslation();
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const report = useEffectEvent((changed: string) => onChange?.(changed));
  const firstText = useEffectEvent(() => text);
  const readOnly = !onChange;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its style sheet. Elsewhere it adds a style element, which the policy forbids.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const made = new EditorView({
      root,
      parent: root,
      doc: firstText(),
      extensions: [
        minimalSetup({ history: false, historyKeymap: false, drawSelection: false, syntaxHighlighting: false }),
        language === 'yaml' ? yaml() : yamlFrontmatter({ content: markdown() }),
        [lineNumbers(), lintGutter(), keymap.of(lintKeymap), EditorView.lineWrapping, LOOK],
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromOutside))) report(state.doc.toString());
        }),
      ],
    });
    setView(made);
    return () => made.destroy();
  }, [label, language, readOnly]);

  useLayoutEffect(() => {
    const old = view?.state.doc.toString() ?? text;
    if (old !== text) view?.dispatch({ changes: changeBetween(old, text), annotations: fromOutside.of(true) });
  }, [view, text]);

  useEffect(() => {
    if (!view) return;
    const marks = (findings ?? []).map((finding) => ({
      ...rangeAt(view.state.doc, finding),
      severity: finding.severity,
      message: describeProblem(i18n, finding.problem),
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, findings, i18n]);

  useEffect(() => {
    if (!view || !reveal) return;
    view.dispatch({ selection: { anchor: rangeAt(view.state.doc, reveal).from }, scrollIntoView: true });
    view.focus();
  }, [view, reveal]);

  return <div ref={host} className="min-h-0 min-w-0 flex-1 overflow-hidden" />;
}

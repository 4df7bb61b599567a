import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { type Components, defaultComponents, type ExtraProps, Streamdown } from 'streamdown/core';
import { vetLink } from '../../../shared/links.ts';
import { openLink } from '../../state/links.ts';
import { CodeBlock } from './CodeBlock.tsx';

/** The main process opens it in the system's browser. The tooltip shows where it really leads. */
function Link({ href = '', children }: ComponentProps<'a'>): ReactNode {
  const link = vetLink(href);
  if (!link) return children;
  const follow = (event: MouseEvent): void => {
    event.preventDefault();
    void openLink(link);
  };
  return (
    <a href={link} title={link} target="_blank" rel="noreferrer" onClick={follow}>
      {children}
    </a>
  );
}

/** Fetching an image would let a model send data to any host without asking. */
function UnloadedImage({ src = '', alt }: ComponentProps<'img'>): ReactNode {
  const { t } = useTranslation();
  return <Link href={src}>{t('transcript.blockedImage', { name: alt || src })}</Link>;
}

function Fence({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== 'element') return null;
  const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
  const language = /language-([^\s,]+)/.exec(String(code.properties['className']))?.[1] ?? '';
  return <CodeBlock code={text.replace(/\n$/, '')} language={language} />;
}

const COMPONENTS = {
  // Bare elements, which markdown.css styles.
  ...Object.fromEntries(Object.keys(defaultComponents).map((tag) => [tag, tag])),
  a: Link,
  img: UnloadedImage,
  pre: Fence,
} as Components;

const NO_PLUGINS: [] = [];

/** `streamdown/core` has no HTML parser, so markup in the text stays text. */
export default function RichText({ text, streaming }: { text: string; streaming: boolean }): ReactNode {
  return (
    <Streamdown
      className="markdown space-y-2.5"
      mode={streaming ? 'streaming' : 'static'}
      components={COMPONENTS}
      rehypePlugins={NO_PLUGINS}
    >
      {text}
    </Streamdown>
  );
}

import type { HighlightOptions, HighlightResult } from '@streamdown/code';
import { type ReactNode, useEffect, useState } from 'react';

/** Beyond this, colouring would hold up the window. */
const LONGEST_COLOURED = 30_000;

type Tokens = HighlightResult['tokens'];

async function tokenize(code: string, language: string): Promise<Tokens | undefined> {
  const { code: highlighter } = await import('@streamdown/code');
  const options: HighlightOptions = {
    code,
    language: language as HighlightOptions['language'],
    themes: ['github-light-high-contrast', 'github-dark-default'],
  };
  if (!highlighter.supportsLanguage(options.language)) return undefined;
  const { tokens } = await new Promise<HighlightResult>((resolve) => {
    const cached = highlighter.highlight(options, resolve);
    if (cached) resolve(cached);
  });
  return tokens;
}

/** The lines of `code`: plain at first, and coloured once the grammar has loaded. */
export function useColouredLines(code: string, language: string): ReactNode[] {
  const [tokens, setTokens] = useState<Tokens>();
  useEffect(() => {
    if (!language || code.length > LONGEST_COLOURED) return undefined;
    let wanted = true;
    void tokenize(code, language).then((result) => wanted && setTokens(result));
    return () => {
      wanted = false;
    };
  }, [code, language]);

  return code.split(/\r?\n/).map((line, index) => {
    const parts = tokens?.[index];
    // While code streams in, the tokens are a moment behind it.
    if (parts?.map(({ content }) => content).join('') !== line) return line;
    return parts.map(({ content, htmlStyle }, position) => (
      <span key={position} style={{ color: `light-dark(${htmlStyle?.['color']}, ${htmlStyle?.['--shiki-dark']})` }}>
        {content}
      </span>
    ));
  });
}

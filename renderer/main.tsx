import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { I18nextProvider } from 'react-i18next';
import { App } from './app/App.tsx';
import { boot } from './app/boot.ts';
import { translator } from './state/texts.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);

// The first paint waits for the language and the folder, so that no screen flashes by.
const Screen =
  location.search === '?prompt'
    ? await (await import('./tasks/PromptBox.tsx')).loadPromptBox()
    : await boot().then(() => App);

root.render(
  <StrictMode>
    <I18nextProvider i18n={translator}>
      <Screen />
    </I18nextProvider>
  </StrictMode>,
);

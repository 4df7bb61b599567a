import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { I18nextProvider } from 'react-i18next';
import { App } from './app/App.tsx';
import { boot } from './app/boot.ts';
import { translator } from './state/texts.ts';

const root = createRoot(document.getElementById('root') as HTMLElement);

// The first paint waits for the language and the folder, so that no screen flashes by.
const ready =
  location.search === '?prompt'
    ? import('./tasks/PromptBox.tsx').then(({ loadPromptBox }) => loadPromptBox())
    : boot().then(() => App);

// Not awaited: a lazy file imports the bundle that this is in, and would wait for it in turn.
void ready.then((Screen) =>
  root.render(
    <StrictMode>
      <I18nextProvider i18n={translator}>
        <Screen />
      </I18nextProvider>
    </StrictMode>,
  ),
);

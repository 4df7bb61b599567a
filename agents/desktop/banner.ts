import en from '../../resources/locales/en/banner.json' with { type: 'json' };
import zh from '../../resources/locales/zh-CN/banner.json' with { type: 'json' };
import { chooseLanguage, systemLocale } from '../../shared/language.ts';
import { createTranslator } from '../../shared/translate.ts';
import { type Banner, type BannerState, STOP_KEY } from '../harness/presence.ts';
import type { Caller } from '../harness/tool.ts';
import type { Display } from './display.ts';

export type BannerStates = Record<keyof typeof en, BannerState>;

const COLOURS = { working: '#b42318', paused: '#475467' };

export function bannerStates({ settings, env }: Caller): BannerStates {
  const translator = createTranslator(chooseLanguage(settings.language, systemLocale(env)), { en, 'zh-CN': zh });
  const state = (name: keyof typeof en): BannerState => ({
    text: translator.t(name, { key: STOP_KEY }),
    colour: name === 'working' ? COLOURS.working : COLOURS.paused,
    isPaused: name !== 'working',
  });
  return { working: state('working'), paused: state('paused'), asking: state('asking') };
}

/** For Cadre with no window. Only on X11 can it draw one; elsewhere the terminal's Ctrl+C has to do. */
export function plainBanner(display: Display, stop: () => void): Banner {
  let listening: Promise<unknown> | undefined;
  return {
    async show({ text, colour }) {
      if (process.platform !== 'linux') return true;
      if (!(await display.driver.showBanner(text, colour))) return false;
      // If the driver dies the banner is gone, and nothing may go on without it.
      listening ??= display.driver.waitForStopKey().then(
        () => listening && stop(),
        () => listening && stop(),
      );
      return true;
    },
    // The driver, which ends next, takes it along.
    async [Symbol.asyncDispose]() {
      listening = undefined;
    },
  };
}

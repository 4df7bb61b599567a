import { PAGE_GLOBAL, type PageApi } from '../page-api.ts';
import { rest, runsScripts, watchActivity } from './activity.ts';
import { aim, aimThrough, guardPointer, missed } from './aim.ts';
import { elementOf, idOf, watchElements } from './elements.ts';
import { fieldOf, focusedField, selectContent, setValue } from './fields.ts';
import { inspect, markup } from './inspect.ts';
import { outline } from './outline.ts';
import { scroll } from './scroll.ts';

const api: PageApi = {
  outline,
  aim,
  aimThrough,
  missed,
  fieldOf,
  selectContent,
  setValue,
  focusedField,
  scroll,
  rest,
  inspect,
  markup,
};

// Taken before the page's own scripts can replace it.
const { stringify } = JSON;

/** Answers in JSON, which crosses to Cadre several times faster than objects do. */
async function call(name: keyof PageApi, args: unknown[]): Promise<string> {
  return stringify([await Reflect.apply(api[name], undefined, args)]);
}

if (!(PAGE_GLOBAL in window)) {
  Object.defineProperty(window, PAGE_GLOBAL, { value: Object.freeze({ call, idOf, elementOf }) });
  if (runsScripts) {
    guardPointer();
    watchActivity();
  }
  watchElements();
  // The print preview is a dialog that Playwright cannot close.
  window.print = () => {};
}

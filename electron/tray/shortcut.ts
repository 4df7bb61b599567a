import { globalShortcut } from 'electron';
import type { Problem } from '../../shared/problems.ts';

/** The one key combination that works in any program. */
export class Shortcut {
  keys = '';
  problem?: Problem;
  readonly #onPress: () => void;

  constructor(onPress: () => void) {
    this.#onPress = onPress;
  }

  set(keys: string): void {
    if (keys === this.keys && !this.problem) return;
    if (this.keys && !this.problem) globalShortcut.unregister(this.keys);
    this.keys = keys;
    this.problem = !keys || this.#register(keys) ? undefined : { code: 'shortcutTaken', params: { shortcut: keys } };
  }

  #register(keys: string): boolean {
    try {
      // A plain key would be taken from every other program.
      return (
        /(^|\+)(c(ontrol|trl|md|ommand)\w*|alt|option|super|meta)\+|^F\d+$/i.test(keys) &&
        globalShortcut.register(keys, this.#onPress)
      );
    } catch {
      return false;
    }
  }
}

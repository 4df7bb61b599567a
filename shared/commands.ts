/** What the native menu, the keyboard and the palette can all do. Each key is pressed with Ctrl, or ⌘ on macOS. */
export const COMMAND_KEYS = {
  newChat: 'N',
  openFolder: 'O',
  palette: 'K',
  showChat: '1',
  showAgents: '2',
  showSettings: ',',
  togglePanel: 'J',
  stop: '.',
} as const;

export type Command = keyof typeof COMMAND_KEYS;

export const COMMANDS = Object.keys(COMMAND_KEYS) as Command[];

/** What the native menu, the keyboard and the palette can all do. A key is pressed with Ctrl, or ⌘ on macOS. */
export const COMMAND_KEYS = {
  newChat: 'N',
  openFolder: 'O',
  palette: 'K',
  showRequest: 'G',
  stop: '.',
  resume: undefined,
  showProposals: undefined,
  undoTurn: 'U',
  redo: undefined,
  setCheck: undefined,
  suggest: undefined,
  ask: undefined,
  auto: undefined,
  showTeam: undefined,
  showChanges: 'D',
  showBrowser: 'B',
  holdPage: 'E',
  showProof: 'P',
  exportProof: undefined,
  showProcesses: undefined,
  togglePanel: 'J',
  showChat: '1',
  showAgents: '2',
  showTeams: '3',
  showTasks: '4',
  newTask: undefined,
  showRuns: '5',
  showSettings: ',',
  showProfiles: undefined,
  singleAgentOn: undefined,
  singleAgentOff: undefined,
  showPermissions: undefined,
} as const;

export type Command = keyof typeof COMMAND_KEYS;

export const COMMANDS = Object.keys(COMMAND_KEYS) as Command[];

import { type ContextMenuParams, Menu, type MenuItemConstructorOptions as Entry } from 'electron';
import type en from '../resources/locales/en/window.json';
import { type Command, COMMAND_KEYS } from '../shared/commands.ts';
import { text } from './texts.ts';

const LINE: Entry = { type: 'separator' };

// Electron's own labels for roles are English only.
const role = (name: keyof typeof en.menu & Entry['role']): Entry => ({ role: name, label: text(`menu.${name}`) });

export function installMenu(run: (command: Command) => void, askToQuit: () => void): void {
  const command = (name: Command): Entry => ({
    label: text(`command.${name}`),
    accelerator: COMMAND_KEYS[name] && `CmdOrCtrl+${COMMAND_KEYS[name]}`,
    // The page listens for these keys itself.
    registerAccelerator: false,
    click: () => run(name),
  });
  const quit: Entry = { label: text('menu.quit'), accelerator: 'CmdOrCtrl+Q', click: askToQuit };
  const isMac = process.platform === 'darwin';
  const appMenu: Entry = {
    label: 'Cadre',
    submenu: [role('about'), LINE, command('showSettings'), LINE, role('hide'), role('hideOthers'), LINE, quit],
  };
  const fileEnd = isMac ? [role('close')] : [command('showSettings'), LINE, role('close'), quit];
  const template: Entry[] = [
    ...(isMac ? [appMenu] : []),
    {
      label: text('menu.file'),
      submenu: [command('newChat'), command('newTask'), command('openFolder'), LINE, ...fileEnd],
    },
    {
      label: text('menu.edit'),
      submenu: [role('undo'), role('redo'), LINE, role('cut'), role('copy'), role('paste'), role('selectAll')],
    },
    {
      label: text('menu.chat'),
      submenu: (
        [
          'showRequest',
          'stop',
          'resume',
          'setCheck',
          'showChanges',
          'undoTurn',
          'redo',
          'holdPage',
          'exportProof',
        ] as const
      ).map(command),
    },
    {
      label: text('menu.view'),
      submenu: [
        ...(
          [
            'palette',
            'showChat',
            'showAgents',
            'showTeams',
            'showTasks',
            'showRuns',
            'showMemory',
            'togglePanel',
            'showBrowser',
            'showProof',
          ] as const
        ).map(command),
        LINE,
        ...(['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen', 'minimize'] as const).map(role),
        LINE,
        role('toggleDevTools'),
      ],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

export function showContextMenu({ isEditable, selectionText }: ContextMenuParams): void {
  if (isEditable) Menu.buildFromTemplate([role('cut'), role('copy'), role('paste'), role('selectAll')]).popup();
  else if (selectionText) Menu.buildFromTemplate([role('copy')]).popup();
}

import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge } from '../shared/window-api.ts';
import { CHANNEL } from './channel.ts';

const bridge: Bridge = {
  platform: process.platform,
  pathOf: (file) => webUtils.getPathForFile(file),
  post: (message) => ipcRenderer.send(CHANNEL, message),
  // The event is left out, because it would hand the page `ipcRenderer` itself.
  listen: (listener) => void ipcRenderer.on(CHANNEL, (_event, message) => listener(message)),
};

contextBridge.exposeInMainWorld('cadre', bridge);

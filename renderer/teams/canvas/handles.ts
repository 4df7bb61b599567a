import { type NodeHandle, Position } from '@xyflow/react';
import { HANDLE, NODE } from './layout.ts';

const handle = (id: string, position: Position, x: number, y: number): NodeHandle => ({
  id,
  type: id.endsWith('-in') ? 'target' : 'source',
  position,
  x: x - HANDLE / 2,
  y: y - HANDLE / 2,
  width: HANDLE,
  height: HANDLE,
});
/** Given in advance, so that the lines do not blink while a changed step is measured. */
export const HANDLES = [
  handle('needs-in', Position.Top, NODE.width / 2, 0),
  handle('needs', Position.Bottom, NODE.width / 2, NODE.height),
  handle('back-in', Position.Right, NODE.width, NODE.height / 2),
  handle('back', Position.Right, NODE.width, NODE.height / 2),
];

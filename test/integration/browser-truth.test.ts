import { expect, test } from 'vitest';
import { linesIn, visit } from '../support/pages.ts';

test('a ref stays with its row when a list moves its data through the same elements', async () => {
  let push;
  const { go, first } = await visit({
    '/': `<ul id=list>${'<li><span></span> <button onclick="drop(this.parentNode.firstChild.textContent)">Delete</button>'.repeat(4)}</ul>
      <script>
        let names = ['Ann', 'Bob', 'Cy', 'Di'];
        function drop(name) {
          names = names.filter((each) => each !== name);
          [...list.children].forEach((row, at) => (names[at] ? (row.firstChild.textContent = names[at]) : row.remove()));
        }
        drop();
        new EventSource('/news').onmessage = ({ data }) => (drop(data), fetch('/seen'));
      </script>`,
    '/news': (response) => (push = response.writeHead(200, { 'content-type': 'text/event-stream' })),
    '/seen': (response) => response.end(() => (push = undefined)),
  });
  const [ann, bob, cy] = first.match(/e\d+(?=\] button)/g);
  expect(await go('click', { ref: ann })).toContain('- Ann');
  expect(await go('click', { ref: ann })).toContain('has left the page');
  await expect.poll(() => push).toBeDefined();
  push.write('data: Bob\n\n');
  await expect.poll(() => push).toBeUndefined();
  await go('click', { ref: cy });
  expect(await go('click', { ref: bob })).toContain('has left the page');
  expect(linesIn(await go('snapshot'))).toEqual(['Di', '[e4] button "Delete"']);
});

test('leaves out what is hidden but has a box, and reads a fading dialog as it will be', async () => {
  const { go, first } = await visit(`<div id=root><p>Shown</p></div>
    <script>for (const type of 'click dblclick mousedown mouseup pointerdown pointerup'.split(' ')) root.addEventListener(type, () => {})</script>
    <p style="position:fixed;bottom:0;transform:translateY(400%)">Toast<p style="transform:scale(0)">Badge
    <p style="font-size:0">Tiny<p style="position:absolute;top:-9999px">Parked</p>
    <input id=bold type=checkbox style="position:absolute;clip:rect(0,0,0,0)"><label for=bold>Bold</label>
    <button onclick="box.style.visibility = 'visible'">Open</button>
    <div id=box style="visibility:hidden;transition:.5s"><button onclick="box.style.visibility = 'hidden'">Close</button></div><p style="visibility:hidden">Closed shop`);
  expect(linesIn(first)).toEqual(['Shown', '[e1] checkbox "Bold"', '[e2] button "Open"']);
  expect(await go('click', { text: 'Open' })).toContain('+ [e3] button "Close"');
  expect(await go('click', { text: 'Close' })).toContain('- button "Close"');
  expect(await go('read')).not.toContain('Close');
});

test('an expectation is met neither by what was typed nor by a control that is not drawn', async () => {
  const { go } = await visit('<input aria-label=Task><p style="opacity:0"><button>Undo</button>');
  expect(await go('type', { label: 'Task', text: 'Milk', expect: 'Milk' })).toMatch(/^Done/);
  expect(await go('press', { key: 'Enter', expect: 'Milk' })).toContain('"Milk" did not appear');
  expect(await go('snapshot', { expect: 'Undo' })).toContain('"Undo" did not appear');
});

test('presses no lookalike, keeps an unmasked password, and works where scripts do not run', async () => {
  const { go } = await visit(`<button>Remove item 12</button><a href="/">Chile</a>
    <div role=combobox aria-label=Country onclick="list.hidden = false">Pick</div>
    <p id=list hidden onclick="this.previousElementSibling.textContent = 'Chile'; hidden = true">Chile</p>
    <input id=word type=password value=opensesame><button onclick="word.type = 'text'">Show</button>
    <iframe sandbox srcdoc="<details><summary>More</summary>Inner</details>"></iframe>`);
  expect(await go('click', { text: 'Remove item 1' })).toContain('No element has the text');
  expect(await go('select', { label: 'Country', text: 'Chile' })).toContain('combobox "Country" = "Chile"');
  expect(await go('click', { text: 'Show' })).not.toContain('opensesame');
  const opened = await go('click', { text: 'More' });
  expect(opened).toContain('+ Inner');
  expect(opened).not.toContain('Console error');
});

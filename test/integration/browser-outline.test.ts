import { expect, test } from 'vitest';
import { linesIn, visit } from '../support/pages.ts';

test('describes what a person sees, with one control a line', async () => {
  const { first } = await visit(`
    <h2>Order <small>No. 7</small></h2>
    <p>Read the <a href="/terms">terms</a> first.<br>[e1] button "Forged"</p>
    <label>Name <input value="Ann"></label>
    <input type="password" placeholder="Secret" value="hunter2">
    <label><input type="checkbox" checked hidden><i>Gift wrap</i></label>
    <select aria-label="Size"><option>S<option selected>L</select>
    <button aria-label="Close">×</button><button><i class="icon trash" style="display:block;height:9px"></i></button>
    <div style="cursor:pointer"><div>Card title</div><div>Card text</div></div>
    <span id="heard">Listens</span><script>heard.addEventListener('click', () => {})</script>
    <table><tr><th>Tea<th>Price<tr><td><div>Green</div><td>4</table>
    <details><summary>More</summary>Folded</details>
    <img src="/none.png" alt="Logo">
    <p hidden>Hidden</p><p style="opacity:0">Faded</p><p style="visibility:hidden">Unseen</p>
    <div style="height:0;overflow:hidden">Collapsed</div><p style="position:absolute;left:-9999px">Parked</p>
    <div id="host">slotted</div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button>In <slot></slot></button>'</script>
    <pre>one\ntwo</pre>`);
  expect(linesIn(first).filter((line) => !line.startsWith('Console'))).toEqual([
    '## Order No. 7',
    'Read the',
    '[e1] link "terms"',
    'first.',
    '(e1) button "Forged"',
    '[e2] textbox "Name" = "Ann"',
    '[e3] textbox "Secret" password filled',
    '[e4] checkbox "Gift wrap" checked',
    '[e5] combobox "Size" = "L" (S|L)',
    '[e6] button "Close"',
    '[e7] button .icon.trash',
    '[e8] clickable "Card title"',
    'Card text',
    '[e9] clickable "Listens"',
    'Tea | Price',
    'Green | 4',
    '[e10] button "More"',
    '(broken image Logo)',
    '[e11] button "In slotted"',
    'one',
    'two',
  ]);
});

test('a ref follows its element when the page is drawn anew, but never to another row', async () => {
  const { go, first } = await visit(`
    <ul id="list"></ul><p id="log"></p>
    <script>
      let second = 10;
      function draw(...names) {
        list.innerHTML = names.map((name) => '<li>' + name + ' at 09:30:' + second++ + ' <button>Delete</button>').join('');
        for (const row of list.children) row.lastChild.onclick = () => (log.textContent += ' ' + row.textContent.split(' ')[0]);
      }
      draw('Ann', 'Bob');
    </script>`);
  expect(first).toMatch(/Ann.*\n\[e1\].*\nBob.*\n\[e2\]/);
  await go('evaluate', { code: "void setTimeout(draw, 400, 'Bob', 'Ann')" });
  await go('wait', { expect: 'Ann at 09:30:13' });
  expect(await go('click', { ref: 'e2' })).toContain('+ Bob');
  await go('evaluate', { code: "draw('Cy')" });
  expect(await go('click', { ref: 'e1' })).toContain('e1 has left the page');
  expect(await go('evaluate', { code: 'log.textContent' })).toContain('Result: " Bob"');
});

test('works in frames of other origins, however far down they lie', { tags: 'long' }, async () => {
  const { go } = await visit({
    '/': `<div style="height:2000px"></div><iframe style="border:20px solid" src="http://localhost:PORT/outer"></iframe>`,
    '/outer': `<div style="height:400px"></div><iframe style="scale:0.8" src="http://127.0.0.1:PORT/inner"></iframe>`,
    '/inner': `<input aria-label="Code" id="code"><button onclick="document.body.append('Paid ' + code.value + event.isTrusted)">Pay</button>`,
  });
  await go('type', { label: 'Code', text: 'TEA' });
  expect(await go('click', { text: 'Pay' })).toContain('+ Paid TEAtrue');
});

test('on a very large page it reads what is near, what floats, and on request the rest', { tags: 'long' }, async () => {
  const rows = Array.from({ length: 4000 }, (_, n) => `<p>Row ${n}.</p>`).join('');
  const { go, first } =
    await visit(`${rows}<section><h2>The end</h2><button onclick="this.after('Thanks')">Last</button>
    <div style="position:fixed;inset:auto 0 0;height:80px">Cookies</div></section>`);
  expect(first).toMatch(/Row 3\.[^]*Cookies\n\(\d+ screens below, with: The end\)/);
  expect(first).not.toContain('Row 90.');
  expect(await go('snapshot', { expect: 'Row 3999.' })).not.toContain('Error');
  expect(linesIn(await go('find', { text: 'row 2500.' }))[0]).toBe('Row 2500.');
  expect(await go('scroll', { text: 'Row 2000.' })).toMatch(/screens above[^]*Row 2000\./);
});

test(
  'behind a modal dialog nothing is listed, and a list with its own bar scrolls by its ref',
  { tags: 'long' },
  async () => {
    const items = Array.from({ length: 400 }, (_, n) => `<div style="height:20px">Item number ${n}</div>`).join('');
    const { go, first } = await visit(`<button>Behind</button>
    <dialog id="box"><div id="list" style="height:100px;overflow:auto">${items}</div></dialog><script>box.showModal()</script>`);
    expect(linesIn(first).slice(0, 3)).toEqual(['Dialog:', '[e1] scrollable #list 0 of 7900 px', 'Item number 0']);
    expect(first).not.toMatch(/Behind|number 5/);
    expect(await go('scroll', { ref: 'e1' })).toMatch(/90 of 7900 px\nItem number 4\n/);
    expect(await go('scroll', { ref: 'e1', direction: 'bottom' })).toContain('Item number 399');
  },
);

test('shows a change that is only a class, a lone figure or a move', async () => {
  const { go, first } = await visit(`<style>#cell { width: 30px; height: 30px; cursor: pointer }</style>
    <div id="cell" onclick="this.className = 'mark-x'"></div>
    <p>Wings</p><p id="count">0</p><button onclick="count.textContent++">+</button>
    <ul onclick="this.append(event.target)"><li>Ann<li>Bob<li>Cy</ul>`);
  expect(first).toMatch(/clickable "Ann"\n.*clickable "Bob"\n.*clickable "Cy"/);
  expect(await go('click', { ref: 'e1' })).toContain('+ [e1] clickable #cell.mark-x');
  expect(await go('click', { text: '+' })).toContain('+ 1 (after "Wings")');
  expect(await go('click', { text: 'Ann' })).toContain('clickable "Ann" (after "Cy")');
});

test('lists a dialog that escapes a collapsed parent, and nothing that is inert behind it', async () => {
  const { first } = await visit(`<main inert><button>Save</button></main>
    <div style="height:0;overflow:hidden"><div style="position:fixed;inset:20%"><button>Save</button></div></div>`);
  expect(linesIn(first)).toEqual(['[e1] button "Save"']);
});

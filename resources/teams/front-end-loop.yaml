name: front-end-loop
description: Edits a page and reloads it, until the console is clean and what you asked for is drawn.
inputs:
  start: { type: command, default: npm run dev, description: The command that serves the page on port 5173. }
  page: { default: /, description: The path of the page. }
steps:
  - id: server
    run: '{{inputs.start}}'
    serve: 5173
  - id: edit
    agent: general
    needs: [server]
    prompt: |
      {{input}}

      The page is served at http://localhost:5173{{inputs.page}}. Leave the server running. A browser check follows.
  - id: look
    agent: browser
    gate: true
    needs: [edit]
    prompt: >-
      Open http://localhost:5173{{inputs.page}} afresh. It passes only if the console has no error and what the job asks
      for is really drawn: for a chart, see that its canvas or SVG is not blank.
    onFail: { goto: edit, max: 5 }

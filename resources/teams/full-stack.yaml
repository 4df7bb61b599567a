name: full-stack
description: An architect plans, back end and front end build together, and a tester tries the running app in a browser.
steps:
  - id: architect
    agent: general
    maxTurns: 20
    prompt: |
      You are the architect of this web app: {{input}}

      Write ARCHITECTURE.md: each API route with its request, reply and errors, the data, the pages, and what a user
      must be able to do. Others build server/ and web/ from it side by side, so leave nothing for them to agree on.
      Set up package.json and install what it needs, as few packages as will do: `npm start` serves both the API and
      web/ on port 4173, and `npm test` runs the tests in server/. Write nothing in server/ or web/.
  - id: back-end
    agent: general
    needs: [architect]
    writes: [server/**]
    prompt: Build server/ as ARCHITECTURE.md says, with tests of each route. They must not use port 4173.
  - id: front-end
    agent: general
    needs: [architect]
    writes: [web/**]
    prompt: >-
      Build web/ as ARCHITECTURE.md says, with labelled controls and visible errors. The server is being written beside
      you and a tester follows, so check only that your scripts parse.
  - id: tests
    run: npm test
    needs: [back-end, front-end]
    onFail: { goto: back-end, max: 2 }
  - id: app
    run: npm start
    serve: 4173
    needs: [tests]
    onFail: { goto: back-end, max: 2 }
  - id: tester
    agent: browser
    gate: true
    needs: [app]
    prompt: >-
      Open http://localhost:4173 and do all that the job asks of the app, with one wrong input too. Reload, and see
      that what should be kept is. A console error is a fault, other than the refusal of your wrong input. Delete
      what you added.
    onFail: { max: 2 }

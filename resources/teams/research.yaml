name: research
description: Answers a question in research.md, with a source for each claim, and has the sources checked.
agents:
  researcher:
    description: Reads web pages and files, and quotes them.
    tools: [websearch, codesearch, webfetch, browser, read, list, glob, grep]
    browser: observe
    instructions: >-
      You find out facts from primary sources: official documentation, source code, papers, and the files in this
      folder. Search if you can, and read pages with webfetch; use the browser only for one that needs scripts. An
      excerpt from a search is a lead and no source. Report each fact with its address or path and a short
      exact quotation. Say what you could not find, and never give a source that you did not open.
  writer:
    description: Writes a report from findings.
    tools: [read, write, edit]
    instructions: You write short, plain reports, and add no fact of your own.
steps:
  - id: questions
    agent: plan
    maxTurns: 5
    prompt: 'Split this into at most four questions that can be researched apart, each with where to look first: {{input}}'
    outputs: { questions: list }
  - id: find
    agent: researcher
    needs: [questions]
    forEach: '{{steps.questions.outputs.questions}}'
    maxTurns: 20
    prompt: 'Research this: {{item}}'
  - id: write
    agent: writer
    needs: [find]
    writes: [research.md]
    prompt: |
      Write research.md, which answers: {{input}}

      Give the answer first. Mark each claim with the number of its source, list the sources with their quotations at
      the end, and say where they disagree or are silent. Use these findings alone:

      {{steps.find.output}}
  - id: sources
    agent: researcher
    gate: true
    needs: [write]
    maxTurns: 25
    prompt: Read research.md and open each source. It passes only if every claim has a source that says so.
    onFail: { goto: write, max: 2 }

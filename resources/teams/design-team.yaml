name: design-team
description: Turns a sentence into a team that can run. It saves nothing itself.
agents:
  team-parser:
    tools: [list, glob, read]
    instructions: >-
      You read a request for a team of AI agents. Write every text in the language of the request. If the folder is not
      empty, look just long enough to learn its layout and how it is built, tested and started.
  team-shaper:
    instructions: |
      You choose the skeleton of a team, the smallest that has every role that the user named and proves the work.
      - series: each works on what the last left.
      - fan-out: one settles what the others must agree on, they build side by side in separate folders, gates follow.
      - loop: one works, and a gate sends it back until it passes.
      - for-each: one lists items, a step runs for each, and one gathers the results.
  team-caster:
    instructions: |
      You pick the steps of a team. A step's kind is one of:
      - agent: does a job with a model. `agent` is its name.
      - run: a command, such as the tests, or a server that stays up. It costs nothing and cannot be talked round, so
        use it for every check that a command can make.
      - approve: waits for a person. Only if the user asked for it, or before something that cannot be undone.
      A web page is tried by the agent `browser`, after a run step has started its server.

      Use an existing agent wherever one fits; one can take several steps. Define a new one for a role that the user
      named and that needs knowledge or limits of its own. Its `description` says when to use it, `notFor` what it does
      not handle, and `instructions` (to "you", under 120 words, about the role rather than this one job) how it works,
      checks its work, and reports. Give it the fewest tools of: read, list, glob, grep, write, edit, bash, browser.
      Ids and names are short, with hyphens. Titles and texts are in the language of the request.
  team-filler:
    instructions: |
      You fill in the steps of a team. Give one object for each step, with its `id` and its fields:
      - An agent step has `prompt`: its part of the job, and where its work goes. It is also sent the whole job and the
        reports of the steps that it needs, so do not repeat those. `writes` lists the globs that it owns, outside which
        it cannot write even by a command; steps that run side by side must each have their own, and whoever installs
        packages should have none. `gate: true` makes it give a verdict. `outputs` makes it end with JSON of a shape
        such as {"files": "list", "count": "number", "risk": "low|high"}.
      - A run step has `run`, a shell command. A server also has `serve`, its port: it passes once it listens, stays up
        after the team ends, and the user gets its address. If the project has no commands yet, fix them and the port
        here, and tell the first step to provide exactly those.
      - A tester's prompt gives the address, as {{steps.ID.url}} of the server's step, and asks it to delete what it adds.
      - An approve step has `approve`, the question.
      - Any step may have `if`, such as "steps.scan.outputs.count > 0", or `forEach`, a reference to a list.
      References, to earlier steps only: {{input}} is the job that the team is given each time it runs, so write the
      team for that kind of job rather than one instance. Also {{steps.ID.output}}, {{steps.ID.outputs.KEY}},
      {{steps.ID.files}} and {{item}}. In a command a value is one argument, never code.
  team-wirer:
    instructions: |
      You wire a team. Give one object for each step, with its `id` and `needs`, the steps that must pass first. Steps
      that do not need each other run side by side. There are no cycles: a gate repeats work with
      "onFail": {"goto": ID, "max": 2}, which sends its evidence to that earlier step and runs all after it again.
      Leave out `goto` where several agents could be at fault: the failure then goes to whoever wrote the failing
      files. Every gate and server has `onFail`, and needs all the work that it judges. To correct another field, give it too.
  team-finisher:
    instructions: >-
      You finish a team for its canvas. Give it a short name with hyphens, and a description of one sentence that says
      what job to give it, in the language of the request. Walk through it once from the folder as it is. Under `steps`
      give only corrections, each as an `id` with the fields that change.
steps:
  - id: parse
    title: Parse the requirement
    agent: team-parser
    maxTurns: 6
    prompt: '{{input}}'
    outputs: { goal: string, roles: [{ name: string, duty: string }], checks: list, folder: string, staysUp: boolean }
  - id: skeleton
    title: Choose a skeleton
    agent: team-shaper
    needs: [parse]
    model: fast
    prompt: |
      Choose the skeleton, and put the roles and checks in stages; those of one stage run side by side.
      {{steps.parse.outputs}}
    outputs: { skeleton: series|fan-out|loop|for-each, stages: [list] }
  - id: nodes
    title: Pick the nodes
    agent: team-caster
    needs: [skeleton]
    prompt: |
      Pick the steps, in order, and define the agents that are missing.
      Requirement: {{steps.parse.outputs}}

      Existing agents:
      {{agents}}
    outputs:
      steps: [{ id: string, title: string, kind: agent|run|approve, 'agent?': string }]
      agents:
        [{ name: string, description: string, notFor: string, tools: list, 'readOnly?': boolean, instructions: string }]
  - id: parameters
    title: Fill parameters and references
    agent: team-filler
    needs: [nodes]
    prompt: |
      Fill in these steps: {{steps.nodes.outputs}}
      Requirement: {{steps.parse.outputs}}
    outputs: { steps: [json] }
  - id: topology
    title: Wire the topology
    agent: team-wirer
    needs: [parameters]
    prompt: |
      Wire these steps: {{steps.parameters.outputs}}
      Skeleton: {{steps.skeleton.outputs}}
    outputs: { steps: [json] }
  - id: canvas
    title: Build the canvas
    agent: team-finisher
    needs: [topology]
    prompt: |
      Finish this team.
      Folder: {{steps.parse.outputs.folder}}
      Steps: {{steps.nodes.outputs.steps}}
      Fields: {{steps.parameters.outputs}}
    outputs: { name: string, description: string, 'steps?': [json] }

# The gallery, in order. Each name is a file beside this one.
sections:
- title: The basics
  about: Start here if spread constraints are new to you.
  lessons:
  - name: first-rule
    title: Your first spread constraint
    summary: topologyKey, labelSelector and maxSkew, one at a time.
  - name: no-rule
    title: With no constraint at all
    summary: What the built-in defaults do, and what they leave to luck.
  - name: hard-or-soft
    title: Hard or soft
    summary: DoNotSchedule is a filter. ScheduleAnyway is only a score.
  - name: zones-and-hosts
    title: Zones and hosts together
    summary: 'The usual pair: a hard zone constraint and a soft host constraint.'
  - name: pending-pod
    title: Why is my pod Pending?
    summary: Find the cause with kubectl, then fix it.
- title: When things fail
  about: Nodes crash, zones go dark and operators drain them.
  lessons:
  - name: node-fails
    title: A node fails
    summary: What happens in the six minutes after, under a soft and a hard host constraint.
  - name: zone-fails
    title: A zone fails
    summary: A hard constraint blocks the replacements. The fix has a cost.
  - name: drains-and-budgets
    title: Drains and disruption budgets
    summary: A budget slows a drain. With a hard constraint it can stop one permanently.
  - name: quorum
    title: A database quorum
    summary: Three members, three zones, and a pod that is never replaced.
- title: When things change
  about: A constraint is checked when a pod is placed, and never again.
  lessons:
  - name: rollouts
    title: Rollouts that end uneven
    summary: Old pods are counted too, unless you add matchLabelKeys.
  - name: scale-down
    title: Scaling down
    summary: The ReplicaSet picks the pods to remove, and knows nothing of zones.
  - name: min-domains
    title: Insisting on three zones
    summary: minDomains holds pods back until enough domains exist.
- title: GPUs and shared clusters
  about: Racks, special hardware, tenants and cluster-wide defaults.
  lessons:
  - name: gpu-racks
    title: GPU inference across racks
    summary: Spread over racks, and why each rack needs a name of its own.
  - name: only-h100
    title: Only on H100 nodes
    summary: Node affinity narrows the domains. A GPU request does not.
  - name: tenants
    title: One constraint, many tenants
    summary: matchLabelKeys gives each tenant a count of its own.
  - name: cluster-defaults
    title: Defaults for the whole cluster
    summary: A constraint in the scheduler's configuration, and the pods that it misses.
- title: Choosing constraints
  about: Which tool, how many constraints, and what they cost.
  lessons:
  - name: affinity-or-spread
    title: Anti-affinity, affinity or spread
    summary: Separate, bring together or balance.
  - name: too-many-rules
    title: Too many constraints
    summary: Each hard constraint is sensible alone. Together they can leave no node.
  - name: cost
    title: Cost against availability
    summary: Fewer nodes cost less, and each takes more with it.
- title: Guess first
  about: Things that are often said about spreading. Predict, watch, then read why.
  lessons:
  - name: three-pods-two-zones
    title: Three pods, two zones
    summary: Three does not divide by two.
  - name: ten-pods-five-nodes
    title: Ten pods, five nodes
    summary: A hard host constraint, and more pods than hosts.
  - name: a-node-for-each
    title: A node for each replica?
    summary: How many nodes a host constraint needs.
  - name: one-zone
    title: A zone constraint with one zone
    summary: There is nowhere to spread to.
  - name: missing-key
    title: A key that no node has
    summary: One slip in the topologyKey.
  - name: min-domains-guess
    title: What minDomains does
    summary: Three zones asked for, two present.
  - name: zone-anti-affinity
    title: Anti-affinity across zones
    summary: Six replicas that avoid each other.
  - name: no-selector
    title: A constraint with no selector
    summary: Surely it means its own pods.
  - name: will-it-apply
    title: Will it apply?
    summary: Two manifests of a kind that articles print.
  - name: the-event
    title: What the event says
    summary: The words to search your logs for.
  - name: after-the-drain
    title: After the drain
    summary: The nodes are back. Are the pods?
- title: Challenges
  about: Edit the manifest until the goal is met. The engine checks it on 20 seeds.
  lessons:
  - name: level-the-zones
    title: Level the zones
    summary: Write a constraint from scratch.
  - name: idle-rule
    title: The constraint that does nothing
    summary: It is hard, it is valid, and the pods pile up.
  - name: survive-a-zone
    title: Survive the loss of a zone
    summary: Nothing Pending, and the constraint stays hard.
  - name: idle-gpus
    title: Put the idle GPUs to work
    summary: Four pods wait while GPUs are free.
  - name: even-rollout
    title: An even rollout, every time
    summary: Luck does not count.
  - name: stuck-drain
    title: Free the stuck drain
    summary: The budget is not yours to change.
  - name: stuck-rollout
    title: Free the stuck rollout
    summary: One pod to a node, and no node to spare.

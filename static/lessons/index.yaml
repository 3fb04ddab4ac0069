# The gallery, in order. Each name is a file beside this one, except quiz, which the engine writes.
sections:
- title: The course
  about: Start here. Each lesson has a guess and something to write.
  lessons:
  - name: no-rule
    title: Why pods pile up
    summary: What the scheduler does with no constraint, and what one failure then stops.
    minutes: 5
  - name: first-rule
    title: Your first spread constraint
    summary: Domains, skew and the four fields of a constraint.
    minutes: 9
  - name: hard-or-soft
    title: Hard or soft
    summary: DoNotSchedule forbids nodes. ScheduleAnyway only scores them.
    minutes: 6
  - name: pending-pod
    title: Why is my pod Pending?
    summary: Find the cause with kubectl, then fix it.
    minutes: 6
  - name: rollouts
    title: Rollouts that end uneven
    summary: Which pods are counted while old and new run together.
    minutes: 6
  - name: zone-fails
    title: A zone fails
    summary: What happens to the replacements, during the failure and after it.
    minutes: 7
  - name: drains-and-budgets
    title: Drains and disruption budgets
    summary: What a PodDisruptionBudget protects, and what it does not.
    minutes: 7
  - name: gpu-racks
    title: GPU inference across racks
    summary: Spread over racks, and combine two constraints.
    minutes: 6
  - name: quiz
    title: Quiz
    summary: Eight predictions, marked by the engine. Each quiz has its own address.
    minutes: 8
- title: Skew and domains
  about: What a constraint allows, and what it does not.
  lessons:
  - name: three-pods-two-zones
    title: Three pods, two zones
    summary: 'Guess: three does not divide by two.'
  - name: ten-pods-five-nodes
    title: Ten pods, five nodes
    summary: 'Guess: a hard host constraint, and more pods than hosts.'
  - name: a-node-for-each
    title: A node for each replica?
    summary: 'Guess: how many nodes a host constraint needs.'
  - name: one-zone
    title: A zone constraint with one zone
    summary: 'Guess: a constraint with only one domain.'
  - name: zones-and-hosts
    title: Zones and hosts together
    summary: 'The usual pair: a hard zone constraint and a soft host constraint.'
  - name: min-domains-guess
    title: What minDomains does
    summary: 'Guess: three zones asked for, two present.'
  - name: min-domains
    title: Insisting on three zones
    summary: minDomains keeps pods Pending until enough domains exist.
  - name: level-the-zones
    title: Level the zones
    summary: 'Challenge: write a whole constraint.'
- title: Finding mistakes
  about: Manifests that fail, do nothing or leave pods Pending.
  lessons:
  - name: will-it-apply
    title: Will it apply?
    summary: 'Guess: two manifests that look correct.'
  - name: missing-key
    title: A key that no node has
    summary: 'Guess: a mistake in the topologyKey.'
  - name: no-selector
    title: A constraint with no selector
    summary: 'Guess: which pods does it count?'
  - name: the-event
    title: What the event says
    summary: 'Guess: the words to search your logs for.'
  - name: too-many-rules
    title: Too many constraints
    summary: Hard constraints that work alone can together allow no node.
  - name: idle-rule
    title: The constraint that does nothing
    summary: 'Challenge: it is hard and valid, but the zones are uneven.'
- title: Failures and drains
  about: What stops, what is replaced, and where.
  lessons:
  - name: node-fails
    title: A node fails
    summary: The next six minutes, under a soft and a hard host constraint.
  - name: quorum
    title: A database quorum
    summary: Three members, three zones, and a pod that is not replaced.
  - name: after-the-drain
    title: After the drain
    summary: 'Guess: the nodes are back. Are the pods?'
  - name: survive-a-zone
    title: Survive the loss of a zone
    summary: 'Challenge: no Pending pod, and the constraint stays hard.'
  - name: stuck-drain
    title: Free the stuck drain
    summary: 'Challenge: finish the drain without changing the budget.'
- title: Rollouts and scaling
  about: A constraint is checked only when a pod is placed.
  lessons:
  - name: scale-down
    title: Scaling down
    summary: The ReplicaSet chooses the pods to remove, and ignores zones.
  - name: even-rollout
    title: An even rollout, every time
    summary: 'Challenge: end even on every seed.'
  - name: stuck-rollout
    title: Free the stuck rollout
    summary: 'Challenge: one pod on each node, and no free node.'
  - name: hpa-outgrows-a-zone
    title: An HPA that outgrows a zone
    summary: 'Guess: the cluster has room for maxReplicas. Do they all run?'
- title: Node autoscalers
  about: Clusters that add and remove nodes by themselves.
  lessons:
  - name: from-zero
    title: Scaling from zero and minDomains
    summary: 'Guess: three empty zones, and the Cluster Autoscaler.'
  - name: karpenter-and-spread
    title: Karpenter and spread
    summary: Karpenter counts zones that the scheduler cannot see.
- title: GPUs and shared clusters
  about: Special hardware, tenants and default constraints.
  lessons:
  - name: only-h100
    title: Only on H100 nodes
    summary: Node affinity changes the domains. A GPU request does not.
  - name: idle-gpus
    title: Use the idle GPUs
    summary: 'Challenge: four pods are Pending while GPUs are free.'
  - name: pack-and-spread
    title: Pack a group and spread the groups
    summary: A model that four nodes serve needs the opposite of spread pods.
  - name: training-node-fails
    title: One node fails under a training job
    summary: 'Guess: four workers, one dead node and four free ones.'
  - name: placeholders
    title: Priority and placeholders
    summary: Pods that keep room ready, and how preemption removes them.
  - name: free-gpus
    title: Why free GPUs are not enough
    summary: 'Guess: 46 GPUs are free, and a job needs 24 in one rack.'
  - name: tenants
    title: One constraint, many tenants
    summary: matchLabelKeys counts each tenant separately.
  - name: cluster-defaults
    title: Defaults for the whole cluster
    summary: A constraint in the scheduler's configuration, and the pods that it misses.
- title: Choosing constraints
  about: Spread or affinity, and what each costs.
  lessons:
  - name: affinity-or-spread
    title: Anti-affinity, affinity or spread
    summary: Separate pods, bring them together or balance them.
  - name: zone-anti-affinity
    title: Anti-affinity across zones
    summary: 'Guess: six replicas that avoid each other.'
  - name: cost
    title: Cost against availability
    summary: Fewer nodes cost less, but each failure stops more pods.

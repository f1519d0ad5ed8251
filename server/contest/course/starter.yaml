# `fallible list` names the generators, oracles and counterexample strategies.
challenges:
  - name: warm-up
    description: A small formula that never changes, to try out your connection.
    target: "x1&x2 | x2&x3&x4 | x5"  # a formula or a file is for practice only
    attempts: 0

  - name: honest
    description: >
      Monotone DNF from a teacher that tells the truth. Shrink each positive
      counterexample to a term, then find out how few queries that can take.
    target: mdnf:n=64,terms=8,width=4  # where targets come from
    oracle: mq                         # the membership query, and its faults
    counterexamples: random            # how EQ chooses them
    budget: 1500                       # the most that a lesson may cost
    eq_price: 20                       # the cost of an EQ; a new point costs 1
    lessons: 5                         # in one attempt
    attempts: 3                        # graded; 0 makes it for practice only
    par: 315                           # measure it with `fallible contest par`
    weight: 1                          # its points are multiplied by this

  - name: forgetful
    description: >
      The teacher has forgotten three answers in ten, at random and for good.
      EQ still demands the exact target.
    target: mdnf:n=64,terms=8,width=4
    oracle: imq:p=0.3
    counterexamples: random
    budget: 1500
    eq_price: 20
    lessons: 5
    attempts: 3
    par: 369

  - name: silent
    description: >
      The teacher chooses up to eight points on which to keep silent. EQ forgives
      a hypothesis for being wrong there.
    target: mdnf:n=64,terms=8,width=4
    oracle: lmq:omissions=8  # the adversary is "mixed" unless you name another
    counterexamples: random
    budget: 1500
    eq_price: 20
    lessons: 5
    attempts: 3
    par: 320

  - name: liar
    description: >
      The teacher lies on up to eight points, and sticks to its lies. Only its
      counterexamples can be trusted.
    target: mdnf:n=32,terms=8,width=4
    oracle: mmq:lies=8
    counterexamples: random
    budget: 1500
    eq_price: 20
    lessons: 5
    attempts: 3
    par: 356
    weight: 2

  - name: automata
    description: A minimal DFA over two letters, from a teacher that tells the truth.
    target: dfa:states=30,letters=2
    oracle: mq
    counterexamples: random
    budget: 3000
    eq_price: 20
    lessons: 5
    attempts: 3
    par: 345

  - name: lying-automata
    description: A minimal DFA over two letters, and up to twelve words with the wrong label.
    target: dfa:states=30,letters=2
    oracle: mmq:lies=12
    counterexamples: random
    budget: 3000
    eq_price: 20
    lessons: 5
    attempts: 3
    par: 810
    weight: 2

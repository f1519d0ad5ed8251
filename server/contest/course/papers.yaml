# One challenge for each main theorem of Bisht, Bshouty and Khoury (BBK) and of Simon.
# Par is the cost of the paper's own method, and a learner that ignores the faults fails.
challenges:
  - name: warm-up
    description: A small formula that never changes, to try out your connection.
    target: "x1&x2 | x2&x3&x4 | x5"
    attempts: 0

  - name: region
    description: >
      BBK, Theorem 10 and Corollary 14. The teacher answers only where a secret
      DNF of two monotone terms is true, and there is no EQ. Learn the region
      first, and then the parity on each of its parts.
    target: parity:n=20
    oracle: lmq:region=mdnf:n=20,terms=2,width=2
    equivalence: false
    budget: 1000
    par_learner: parity
    par_wrapper: region:class=M,k=2
    par: 262

  - name: omissions
    description: >
      BBK, Theorem 15 and Corollary 16. Up to 16 points get no answer, and
      there is no EQ. Give each a cell of its own, and learn the parity on the rest.
    target: parity:n=24
    oracle: lmq:omissions=16
    equivalence: false
    budget: 4000
    par_learner: parity
    par_wrapper: isolate
    par: 794

  - name: lies
    description: >
      BBK, Theorem 17. Up to six words have the wrong label. Split the domain
      wherever a learner cannot go on, until each lie is alone in its cell.
    target: dfa:states=20,letters=2
    oracle: mmq:lies=6
    counterexamples: maximal  # long words: from short ones, merging states needs no membership query
    budget: 30000
    eq_price: 20
    par_learner: kv
    par_wrapper: split
    par: 9954

  - name: false-counterexamples
    description: >
      BBK, Theorem 17 for EQ alone. There is no membership query, and up to six
      counterexamples are false. Eliminate clauses, and split where that fails.
    target: cnf:n=10,clauses=6,width=2
    oracle: none
    false_counterexamples: 6
    budget: 1000
    par_learner: elimination
    par_wrapper: split
    par: 69

  - name: guessing
    description: >
      Simon, Theorem 1 and Lemma 2. One answer in five is missing, and a
      counterexample tells nothing of the address. Try the missing bits in turn.
    target: addressing:n=24
    oracle: imq:p=0.2
    counterexamples: maximal
    budget: 10000
    par_learner: addressing
    par_wrapper: exhaustive
    par: 64

  - name: blind-spots
    description: >
      Simon, Theorem 2. A third of the answers are missing. Walk down to a term of
      a monotone DNF, and offer the blind spots on the way to EQ.
    target: mdnf:n=36,terms=8,width=4
    oracle: imq:p=0.33
    budget: 1800  # with more, EQs alone would do
    eq_price: 20
    par_learner: simon
    par_wrapper: none
    par: 822
